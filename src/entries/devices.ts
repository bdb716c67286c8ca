import { emptySurface } from "../devices/empty-surface.ts";
import type { Bus } from "../runtime/bus.ts";
import { type OpenOptions, openBus } from "./node/open-bus.ts";

export type { OpenOptions as OpenDevicesOptions };

/** A bus with no screen, for this machine's pads, MIDI, voice and shell. Rejects with a `SetupError`. */
export function openDevices(options: OpenOptions = {}): Promise<Bus> {
  return openBus(emptySurface(), options);
}
