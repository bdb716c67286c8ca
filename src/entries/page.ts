import { type PageOptions, PageSurface } from "../page/page-surface.ts";
import { type Bus, type BusOptions, createBus } from "../runtime/bus.ts";

export type PageBusOptions = Omit<BusOptions, "surface"> & PageOptions;

/** A bus that operates the page that it runs in. */
export function createPageBus(options: PageBusOptions = {}): Bus {
  return createBus({ ...options, surface: new PageSurface(options) });
}

export const commandBus: Bus = createPageBus();
