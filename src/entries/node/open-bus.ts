import { type Bus, type BusOptions, createBus } from "../../runtime/bus.ts";
import type { Surface } from "../../runtime/surface.ts";
import { createSenses } from "../../senses/senses.ts";
import type { Sources } from "../../senses/source.ts";
import { fileAppender, scriptLoader } from "./files.ts";
import { machineSources } from "./sources.ts";

/** What `openBrowser` and `openDesktop` both take. */
export interface OpenOptions extends Omit<BusOptions, "surface" | "append" | "loadScript" | "senses"> {
  /** The folder that `run NAME` reads from, outside script files. Without one, only script files can include. */
  scripts?: string;
  /** The folder that `>> FILE` and downloads write to. */
  out?: string;
  /** Sensor sources, beside or in place of the built-in ones. */
  sources?: Sources;
}

/**
 * A bus over a surface of this machine, with its files and senses. `own` are the surface's sensor sources. The surface
 * is closed if the options are bad.
 */
export async function openBus(surface: Surface, options: OpenOptions, own: Sources = {}): Promise<Bus> {
  try {
    return createBus({
      ...options,
      surface,
      senses: createSenses({ ...machineSources(options), ...own, ...options.sources }),
      unoffered: [...(options.scripts === undefined ? ["run"] : []), ...(options.unoffered ?? [])],
      loadScript: scriptLoader(options.scripts),
      append: options.out === undefined ? undefined : fileAppender(options.out),
    });
  } catch (error) {
    await surface.close();
    throw error;
  }
}
