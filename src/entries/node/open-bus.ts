import type { VisionOptions } from "../../recognisers/vision/local-vision.ts";
import { type Bus, type BusOptions, createBus } from "../../runtime/bus.ts";
import type { Surface } from "../../runtime/surface.ts";
import { createSenses } from "../../senses/senses.ts";
import type { Sources } from "../../senses/source.ts";
import { type DeviceSite, machineDevices } from "./devices.ts";
import { fileAppender, scriptLoader } from "./files.ts";
import type { HearingOptions } from "./hearing.ts";
import { machineSources } from "./sources.ts";

/** What `openBrowser` and `openDesktop` both take. */
export interface OpenOptions
  extends Omit<BusOptions, "surface" | "append" | "loadScript" | "senses" | "onClose">,
    HearingOptions,
    VisionOptions {
  /** The folder that `run NAME` reads from, outside script files. Without one, only script files can include. */
  scripts?: string;
  /** The folder that `>> FILE` and downloads write to. */
  out?: string;
  /** Sensor sources, beside or in place of the built-in ones. */
  sources?: Sources;
  /** Devices to plug in at the start and offer to a model, each as `--device` takes it: `pad`, `synth=midi:FLUID`, `voice`. */
  devices?: string[];
}

/**
 * A bus over a surface of this machine, with its files and senses. `own` are the surface's sensor sources. The surface
 * is closed if the options are bad.
 */
export async function openBus(
  surface: Surface,
  options: OpenOptions,
  own: Sources = {},
  site?: DeviceSite,
): Promise<Bus> {
  let bus: Bus | undefined;
  try {
    const devices = machineDevices(options.devices, site);
    bus = createBus({
      ...options,
      surface,
      handlers: { ...devices.handlers, ...options.handlers },
      onClose: devices.close,
      senses: createSenses({ ...machineSources(options), ...devices.sources, ...own, ...options.sources }),
      unoffered: [
        ...devices.unoffered.filter((verb) => !(verb in (options.handlers ?? {}))),
        ...(options.scripts === undefined ? ["run"] : []),
        ...(options.unoffered ?? []),
      ],
      loadScript: scriptLoader(options.scripts),
      append: options.out === undefined ? undefined : fileAppender(options.out),
    });
    await devices.plugIn();
    return bus;
  } catch (error) {
    await (bus ?? surface).close();
    throw error;
  }
}
