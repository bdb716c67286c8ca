/** A `$name` that stands where a number goes, or a count of frames (`"16f"`) where a duration goes. */
export type Deferred = string;

export interface TargetParts<N = number | Deferred> {
  role?: string;
  /** With a role, a name. Without one, an id, a ref or a name. */
  name?: string;
  in?: Target<N>;
  /** Picks among the matches, from 1. */
  nth?: N;
  /** `@last`: what this queue's last wait matched. */
  last?: true;
}
export type Target<N = number | Deferred> = string | TargetParts<N>;

export type Check =
  "to_contain" | "to_have_value" | "to_have_count" | "to_be_visible" | "to_be_checked" | "to_be_enabled";

export interface Condition<N = number | Deferred> {
  target: Target<N>;
  not?: true;
  op?: Check;
  value?: string;
}

export interface Field<N = number | Deferred> {
  target: Target<N>;
  value: string;
}

export type MouseButton = "left" | "right" | "middle";
export type Direction = "up" | "down" | "left" | "right" | "top" | "bottom";
type Hold = "down" | "up";

/** What any statement may carry besides its verb's own fields. */
export interface Modifiers {
  /** The variable that takes the result. */
  as?: string;
  channel?: string;
  try?: true;
  /** The file that the result is appended to. */
  out?: string;
}

type Timed<N> = { timeout?: N };

type DeviceCommand<N> =
  | { type: "k"; key?: string; action?: Hold; text?: string; duration?: N }
  | {
      type: "m";
      x?: N;
      y?: N;
      relative?: true;
      image?: true;
      last?: true;
      duration?: N;
      action?: "click" | Hold;
      button?: MouseButton;
      count?: N;
      /** Notches: up is positive. */
      scroll?: N;
      /** Notches: right is positive. */
      sideways?: N;
    }
  | {
      type: "p";
      stick?: "ls" | "rs";
      x?: N;
      y?: N;
      trigger?: "lt" | "rt";
      amount?: N;
      button?: string;
      dpad?: string;
      action?: Hold;
      duration?: N;
    }
  | {
      type: "M";
      action: "on" | "off" | "cc" | "pb" | "pc";
      note?: N;
      velocity?: N;
      controller?: N;
      amount?: N;
      program?: N;
      ch?: N;
      duration?: N;
    }
  | {
      type: "S";
      sensor: string;
      state?: "on" | "off" | "low" | "high";
      mode?: string;
      rate?: N;
      fps?: N;
      res?: N;
      region?: N[];
    }
  | { type: "?"; sensor: string; mode?: string }
  | { type: "v"; text: string }
  | ({ type: "!"; text: string } & Timed<N>);

type WaitCommand<N> =
  | { type: "w"; ms: N }
  | { type: "wait"; ms: N }
  | ({
      type: "wf";
      event?: "change" | "download";
      region?: N[];
      pixels?: "dark" | "light" | "change";
    } & Partial<Condition<N>> &
      Timed<N>)
  | ({ type: "wait_for" } & Condition<N> & Timed<N>)
  | ({ type: "expect" } & Condition<N> & Timed<N>);

type ElementCommand<N> = Timed<N> &
  (
    | { type: "click"; target: Target<N>; button?: MouseButton; count?: N }
    | ({ type: "fill" } & (Field<N> | { fields: Field<N>[] }))
    | ({ type: "select" } & Field<N>)
    | { type: "submit"; target: Target<N> }
    | { type: "hover"; target: Target<N> }
    | { type: "focus"; target: Target<N> }
    | { type: "drag"; target: Target<N>; to: Target<N> }
    | { type: "upload"; target: Target<N>; files: string[] }
    | { type: "scroll"; target?: Target<N>; direction?: Direction; pages?: N }
    | { type: "read"; target?: Target<N>; format?: "rows"; page?: N }
    | { type: "look"; target?: Target<N>; scope?: "all" }
  );

type WindowCommand<N> =
  | ({ type: "navigate"; path: string } & Timed<N>)
  | { type: "back" }
  | { type: "reload" }
  | { type: "tab"; action?: "new" | "close"; index?: N; path?: string }
  | { type: "dialog"; action: "accept" | "dismiss"; text?: string }
  | ({ type: "launch"; app: string } & Timed<N>)
  | ({ type: "eval"; code: string } & Timed<N>);

type FlowCommand<N> =
  | { type: "r"; count: N; body: Command[] }
  | ({ type: "if"; body: Command[] } & Condition<N>)
  | ({ type: "while"; body: Command[] } & Condition<N>)
  | { type: "block"; body: Command[] }
  | { type: "parallel"; commands: Command[] }
  | { type: "label"; name: string }
  | { type: "j"; label: string }
  | { type: "set"; name: string; value: unknown }
  | { type: "run"; script: string }
  | { type: "stop"; name?: string }
  | { type: "done"; text?: string }
  | { type: "fail"; text: string }
  | { type: "ask"; text: string };

/** A statement as JSON. `N` is `number` once variables and frames have been replaced. */
export type Command<N = number | Deferred> = Modifiers &
  (DeviceCommand<N> | WaitCommand<N> | ElementCommand<N> | WindowCommand<N> | FlowCommand<N>);

export type Verb = Command["type"];

/** One verb's command as its handler gets it: every variable replaced, every duration in milliseconds. */
export type Resolved<V extends Verb = Verb> = Extract<Command<number>, { type: V }>;

/** A command for a handler that the host registered. In text, its arguments are `target`, `value`, then `args`. */
export interface CustomCommand extends Modifiers {
  type: string;
  [field: string]: unknown;
}

/** The `# speed:` and `# fps:` headers of a script. */
export interface ScriptOptions {
  speed?: number;
  fps?: number;
}

/** A command seen as plain data, by code that works from the verb table. */
export type Fields = Record<string, unknown>;

/** The statements that a command holds. */
export function nestedCommands(command: Command): Command[] {
  // A custom command may have a `body` of its own kind.
  if (/^(r|if|while|block)$/.test(command.type)) return (command as { body: Command[] }).body;
  return command.type === "parallel" ? command.commands : [];
}
