import { DEVICE_EVENT, type PageMessage } from "./messages.ts";
import { virtualGamepads } from "./virtual-gamepads.ts";
import { virtualMidi } from "./virtual-midi.ts";

const INSTALLED = Symbol.for(DEVICE_EVENT);

/** Lets this window be given pads and MIDI ports. These MIDI ports are there from the start. */
export function installDevices(midiNames: string[]): void {
  if (INSTALLED in navigator) return;
  Object.defineProperty(navigator, INSTALLED, {});
  const [pad, midi] = [virtualGamepads(), virtualMidi(midiNames)];
  addEventListener(DEVICE_EVENT, (event) => {
    const message: PageMessage = JSON.parse((event as CustomEvent).detail);
    if (message.kind === "pad" ? pad(message) : midi(message)) event.preventDefault();
  });
}
