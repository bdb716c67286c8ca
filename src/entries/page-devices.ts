import { readDeclarations } from "../devices/declarations.ts";
import { createDevices } from "../devices/devices.ts";
import { midiSource, padSource } from "../devices/sensors.ts";
import { installDevices } from "../devices/web/install.ts";
import { speakInPage } from "../devices/web/page-speech.ts";
import { thisWindow, watchWindowMidi, watchWindowPads } from "../devices/web/this-window.ts";
import { firstPorts, webBackend } from "../devices/web/web-backend.ts";
import type { Bus } from "../runtime/bus.ts";
import { SetupError } from "../runtime/errors.ts";
import type { Sources } from "../senses/source.ts";

/**
 * Gives a page's bus `p`, `M` and `v`. Call it before the app asks for MIDI access. `declared` names devices, as
 * `--device` does. Returns what stops the bus, so that nothing stays held, and takes them away again.
 */
export function addDevices(bus: Pick<Bus, "provide" | "stop">, declared: string[] = []): () => Promise<unknown> {
  const { specs } = readDeclarations(declared);
  if (specs.some(({ target }) => target)) throw new SetupError("a page cannot send to one of the system's MIDI ports");
  const present = firstPorts(specs);
  const devices = createDevices(webBackend(thisWindow, present), specs);
  const withdraw = bus.provide({ ...devices.handlers, v: speakInPage });
  // A server that renders the app has no window.
  if (globalThis.document) {
    installDevices(present);
    void devices.plugIn();
  }
  return async (): Promise<unknown> => {
    withdraw();
    await bus.stop();
    return devices.close();
  };
}

/** The pad and MIDI sensors of a page that has had `addDevices`, as sources for its senses. */
export function deviceSources(): Sources {
  return { pad: padSource(watchWindowPads), midi: midiSource(watchWindowMidi) };
}
