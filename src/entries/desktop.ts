import { type DesktopSettings, DesktopSurface } from "../desktop/desktop-surface.ts";
import type { Bus } from "../runtime/bus.ts";
import type { Sources } from "../senses/source.ts";
import { type OpenOptions, openBus } from "./node/open-bus.ts";

export type DesktopOptions = OpenOptions & DesktopSettings;

/** A bus over this machine's desktop. Rejects with a `SetupError` that says what is missing. */
export async function openDesktop(options: DesktopOptions = {}): Promise<Bus> {
  const surface = await DesktopSurface.open(options);
  const sources: Sources = { ...surface.sources };
  return openBus(surface, options, sources);
}
