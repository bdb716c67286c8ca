import { createBus } from "../../src/runtime/bus.ts";
import type { Surface } from "../../src/runtime/surface.ts";
import type { App, AppOptions } from "./scene.ts";

/** The bus's half of an `App`, for a surface in this process. */
export function localBus(surface: Surface, { confirms, ...options }: AppOptions = {}): Pick<App, "run" | "observe"> {
  const bus = createBus({ ...options, surface, confirm: confirms === undefined ? undefined : () => confirms });
  return {
    run: async (text) => (await bus.run(text).catch((error) => error.report ?? Promise.reject(error))).results,
    observe: async () => (await bus.observe()).text,
  };
}
