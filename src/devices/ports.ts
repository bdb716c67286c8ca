export const PAD_BUTTONS = ["a", "b", "x", "y", "lb", "rb", "back", "start", "guide", "ls", "rs"] as const;
export const DPAD = ["up", "down", "left", "right"] as const;
const AXES = ["lx", "ly", "rx", "ry", "lt", "rt"] as const;

/** Programs take a moment to learn of a new pad, and miss what it sends before they have opened it. */
export const PLUG_MS = 500;

export type PadControl = (typeof PAD_BUTTONS | typeof DPAD | typeof AXES)[number];

/** Buttons are 0 or 1, triggers run from 0 to 1, and sticks from -1 to 1 with right and forward positive. */
export type PadState = Record<PadControl, number>;

export function padAtRest(): PadState {
  return Object.fromEntries([...PAD_BUTTONS, ...DPAD, ...AXES].map((control) => [control, 0])) as PadState;
}

/** A stick's position as the signed 16-bit number that an Xbox pad reports. */
export function toInt16(position: number): number {
  return Math.round(position * (position < 0 ? 32768 : 32767));
}

/** An open device. */
export interface Port<Message> {
  /** What the producer should know when a statement has had to open it. */
  news?: string;
  /** Resolves once the message has left. It may give a remark, such as that nothing listens. */
  send(message: Message): Promise<string | undefined> | undefined;
  close(): unknown;
}

export interface DeviceSpec {
  kind: "pad" | "midi";
  name: string;
  /** Part of the name of one of the system's MIDI ports, to send to in place of a port of our own. */
  target?: string;
}

/** Where devices are plugged in: the system, or a web page. */
export interface Backend {
  pad(spec: DeviceSpec): Promise<Port<PadState>>;
  midi(spec: DeviceSpec): Promise<Port<number[]>>;
}

/** Tells `changed` each state of each pad that is not ours, first as it is now and last as absent, until `signal`. */
export type PadWatcher = (
  changed: (id: string, state: PadState | undefined) => void,
  signal: AbortSignal,
) => Promise<void>;

/** Tells `heard` each MIDI message that is not ours, until `signal`. */
export type MidiWatcher = (heard: (message: number[]) => void, signal: AbortSignal) => Promise<void>;
