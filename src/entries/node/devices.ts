import { readDeclarations } from "../../devices/declarations.ts";
import { createDevices, type Devices } from "../../devices/devices.ts";
import type { Backend, MidiWatcher } from "../../devices/ports.ts";
import { midiSource, padSource } from "../../devices/sensors.ts";
import { systemBackend, watchSystemMidi, watchSystemPads } from "../../devices/system/system.ts";
import type { Resolved } from "../../language/commands.ts";
import type { Context } from "../../runtime/context.ts";
import type { Sources } from "../../senses/source.ts";

/** Where a surface's devices are, if not in the system. */
export interface DeviceSite {
  backend: Backend;
  watchMidi: MidiWatcher;
}

export interface MachineDevices extends Devices {
  sources: Sources;
  /** The verbs of the devices that were not declared. They work, but would only lengthen most prompts. */
  unoffered: string[];
}

/** `p`, `M`, `v` and `!`, and the pad and MIDI sensors. Nothing is loaded or opened until it is used or plugged in. */
export function machineDevices(declared: string[] | undefined, site?: DeviceSite): MachineDevices {
  const { specs, verbs } = readDeclarations(declared);
  const devices = createDevices(site?.backend ?? systemBackend, specs);
  return {
    ...devices,
    handlers: {
      ...devices.handlers,
      async v({ text }: Resolved<"v">, { signal }: Context): Promise<void> {
        await (await import("../../devices/system/speech.ts")).speak(text, signal);
      },
      "!": async (command: Resolved<"!">, context: Context) =>
        (await import("../../devices/system/shell.ts")).shell(command, context),
    },
    sources: { pad: padSource(watchSystemPads), midi: midiSource(site?.watchMidi ?? watchSystemMidi) },
    unoffered: ["p", "M", "v"].filter((verb) => !verbs.includes(verb)),
  };
}
