import type { Resolved } from "../language/commands.ts";
import type { Context, Handlers } from "../runtime/context.ts";
import { Instrument } from "./instrument.ts";
import { Pad } from "./pad.ts";
import type { Backend, DeviceSpec } from "./ports.ts";
import { Rack } from "./rack.ts";

export interface Devices {
  /** `p` and `M`. */
  handlers: Handlers;
  /** Opens the devices that were declared. Rejects with a `SetupError`. */
  plugIn(): Promise<void>;
  close(): Promise<unknown>;
}

/** The pads and MIDI ports of one bus. */
export function createDevices(backend: Backend, declared: DeviceSpec[] = []): Devices {
  const pads = new Rack("pad", declared, async (spec) => new Pad(spec.name, await backend.pad(spec)));
  const instruments = new Rack("midi", declared, async (spec) => new Instrument(spec.name, await backend.midi(spec)));
  return {
    handlers: {
      p: async (command: Resolved<"p">, context: Context) => (await pads.select(context)).run(command, context),
      M: async (command: Resolved<"M">, context: Context) => (await instruments.select(context)).run(command, context),
    },
    async plugIn(): Promise<void> {
      await Promise.all([pads.plugIn(), instruments.plugIn()]);
    },
    close: () => Promise.all([pads.close(), instruments.close()]),
  };
}
