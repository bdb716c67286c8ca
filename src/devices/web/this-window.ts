import { onAbort } from "../../runtime/clock.ts";
import { pollPads } from "../poll-pads.ts";
import type { MidiWatcher, PadState, PadWatcher } from "../ports.ts";
import { MIDI_OUT, type PageLink } from "./messages.ts";
import { fromStandard } from "./standard-gamepad.ts";
import { VIRTUAL_PAD_ID } from "./virtual-gamepads.ts";
import { VIRTUAL_MIDI_MAKER } from "./virtual-midi.ts";

/** The way to the devices of the window that the bus itself runs in. */
export const thisWindow: PageLink = {
  announce: async (type, detail) => !dispatchEvent(new CustomEvent(type, { detail, cancelable: true })),
};

export const watchWindowPads: PadWatcher = async (changed, signal): Promise<void> => {
  const read = (): [string, PadState][] =>
    navigator
      .getGamepads()
      .flatMap((pad) => (pad && pad.id !== VIRTUAL_PAD_ID ? [[`${pad.index}`, fromStandard(pad)]] : []));
  pollPads(read, changed, signal);
};

/** What the app sends to the virtual output, and what the person's own instruments send. */
export const watchWindowMidi: MidiWatcher = async (heard, signal): Promise<void> => {
  Reflect.set(globalThis, MIDI_OUT, (json: string) => heard(JSON.parse(json)));
  onAbort(signal, () => Reflect.deleteProperty(globalThis, MIDI_OUT));
  const access = await navigator.requestMIDIAccess();
  const take = ({ data }: MIDIMessageEvent): void => heard([...(data ?? [])]);
  const listen = (): void => {
    for (const input of access.inputs.values())
      if (input.manufacturer !== VIRTUAL_MIDI_MAKER) input.addEventListener("midimessage", take, { signal });
  };
  access.addEventListener("statechange", listen, { signal });
  listen();
};
