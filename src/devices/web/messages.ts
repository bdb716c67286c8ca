import type { PadState } from "../ports.ts";

/** The event, on a window, that carries a `PageMessage` as JSON. The page cancels it if something there listens. */
export const DEVICE_EVENT = "clx-device";
/** The event that says, this often, that our process is still there. */
export const PULSE_EVENT = "clx-pulse";
export const PULSE_MS = 1000;
/** The function that, if it exists, is given each message that the page sends to the virtual MIDI output, as JSON. */
export const MIDI_OUT = "clxMidiOut";

/** A device with nothing to say is only plugged in, and one that is `gone` is unplugged. */
export type PageMessage = { name: string; gone?: true } & (
  | { kind: "pad"; state?: PadState }
  | { kind: "midi"; bytes?: number[] }
);

/** The way to the pages that a bus operates. */
export interface PageLink {
  /** Dispatches an event on the window of each frame, and says whether one was cancelled. */
  announce(type: string, detail: string): Promise<boolean>;
  /** Calls back for each document that appears from now on, with the way to dispatch on it alone. */
  onDocument?(greet: (announce: (type: string, detail: string) => void) => void): () => void;
}
