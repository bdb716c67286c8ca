import { SetupError } from "../../runtime/errors.ts";
import type { Backend, MidiWatcher, PadState, PadWatcher, Port } from "../ports.ts";

/** This machine's own devices. Each part loads when it is first used. */
export const systemBackend: Backend = {
  async pad(): Promise<Port<PadState>> {
    if (process.platform === "linux") return (await import("./uinput.ts")).uinputPad();
    if (process.platform !== "win32")
      throw new SetupError("this system has no virtual pads. A web page can still be given one: use --url");
    const [{ openDriver, vigemPad }, { loadKoffi }] = await Promise.all([import("./vigem.ts"), import("./koffi.ts")]);
    return vigemPad(openDriver(await loadKoffi()));
  },
  midi: async (spec) => (await import("./system-midi.ts")).systemMidi(spec),
};

export const watchSystemPads: PadWatcher = async (...args): Promise<void> => {
  if (process.platform === "linux") return (await import("./evdev.ts")).watchEvdev(...args);
  if (process.platform === "win32") return (await import("./xinput.ts")).watchXinput(...args);
  throw new SetupError("the pad sensor works on Linux and Windows only");
};

export const watchSystemMidi: MidiWatcher = async (...args): Promise<void> =>
  (await import("./system-midi.ts")).watchMidiPorts(...args);
