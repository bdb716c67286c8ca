import deviceScript from "#device-script";
import { MainWorld } from "../../browser/main-world.ts";
import { readDeclarations } from "../../devices/declarations.ts";
import type { DeviceSpec } from "../../devices/ports.ts";
import { systemBackend, watchSystemMidi } from "../../devices/system/system.ts";
import { MIDI_OUT } from "../../devices/web/messages.ts";
import { firstPorts, webBackend } from "../../devices/web/web-backend.ts";
import type { DeviceSite } from "./devices.ts";

/** A page can call the binding itself, with anything. */
function readMessage(payload: string): number[] {
  const bytes = /^\[(\d{1,3}(?:,\d{1,3}){0,2})\]$/.exec(payload)?.[1]?.split(",").map(Number) ?? [];
  return bytes.every((byte, index) => byte < (index ? 128 : 256)) ? bytes : [];
}

/** The browser's devices are its pages' alone, except for a MIDI port of the system's that the host has named. */
export function browserDevices(
  declared: string[] | undefined,
  attached: boolean,
): DeviceSite & { mainWorld: MainWorld } {
  const present = firstPorts(readDeclarations(declared).specs);
  const mainWorld = new MainWorld(`{const clxDevices=${JSON.stringify({ present, attached })};${deviceScript}}`);
  const web = webBackend(mainWorld, present, attached);
  return {
    mainWorld,
    backend: { pad: web.pad, midi: (spec: DeviceSpec) => (spec.target ? systemBackend : web).midi(spec) },
    async watchMidi(heard: (message: number[]) => void, signal: AbortSignal): Promise<void> {
      await mainWorld.bind(MIDI_OUT, (payload) => heard(readMessage(payload)), signal);
      // A machine with no MIDI of its own still has the page's.
      await watchSystemMidi(heard, signal).catch(() => {});
    },
  };
}
