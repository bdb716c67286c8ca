import type { Box, Point } from "../elements/geometry.ts";
import type { Found, Inspector, Selector } from "../elements/queries.ts";
import type { Direction, MouseButton } from "../language/commands.ts";
import type { Handlers } from "./context.ts";
import type { Drawing } from "./drawing.ts";

export type Action =
  | { kind: "click"; button: MouseButton; count: number }
  | { kind: "hover" | "focus" | "submit" }
  /**
   * Sets whatever the control is, and reads it back. With `choose`, the control must be a list of options.
   * `next` is the field to be filled after it, which the surface may find meanwhile.
   */
  | { kind: "fill"; value: string; choose?: boolean; next?: Selector }
  | { kind: "upload"; files: string[] }
  /** With no direction, brings the element into view. */
  | { kind: "scroll"; direction?: Direction; pages: number };

export type RawInput =
  /** `key` is one character, or a name from `NAMED_KEYS`. A character that needs Shift gets it from the surface. */
  | { kind: "key"; key: string; down: boolean }
  /** Typed exactly, whatever the layout. A line break is Return. */
  | { kind: "text"; text: string }
  | ({ kind: "move"; relative?: boolean } & Point)
  /** `count` is 2 for the second press of a double click. */
  | { kind: "button"; button: MouseButton; down: boolean; count: number }
  /** In notches; positive is down and right. */
  | ({ kind: "wheel" } & Point);

/** What one delivery of input may do, and how. The surface enforces it where the input lands. */
export interface Permit {
  /** The dangerous elements that the host has confirmed for this delivery, or `all` under `--allow danger`. */
  danger: Found[] | "all";
  /** Aborts when the run is stopped. Absent on releases, which always go through. */
  signal?: AbortSignal;
  /** The speed of any animation that shows the input to a person. Absent when the run is silent. */
  speed?: number;
  /** It only ends the input before it, as a tap's release does, so `wf change` still counts from that one's start. */
  trailing?: boolean;
}

/** Input that did not have its effect is never an outcome: the surface throws a `CommandError`. */
export interface Outcome {
  /** What the producer should know, such as the form in which a masked field took the value. */
  note?: string;
  /** Typed text, or a key's character, went into a password field. */
  secret?: boolean;
  /** False if the system's drag and drop began, and true if something took the drop. */
  dropped?: boolean;
  /** The `next` of a fill, if it was found ready and nothing has begun that could change it. */
  next?: Found;
}

export type LogName = "console" | "net";

/** What pages have written to their console and asked of the network. */
export interface Logs {
  /** The logs whose every line is also an event. */
  watched: Set<LogName>;
  /** The lines since the last reading. */
  read(name: LogName): string[];
}

export interface SurfaceEvent {
  /**
   * At `stop` a person has asked for everything to stop, and the bus does so. At `change` the screen may have changed
   * by itself, and `observe` gives how.
   */
  kind: "dialog" | "tab" | "navigation" | "download" | "error" | "closed" | "stop" | "change" | LogName;
  /** One line, with whatever comes from the page quoted. */
  text: string;
}

/** An image of the screen. `region` is the part of the surface that it shows. */
export interface Picture {
  mediaType: string;
  /** Base64. */
  data: string;
  width: number;
  height: number;
  region: Box;
  /** What was recognised in it, a line for each thing, with whatever comes from the screen quoted. */
  caption?: string;
}

export interface CaptureOptions {
  /** The most pixels on the image's longer side. */
  size: number;
  region?: Box;
}

/** What of the last input's doing to wait for: a navigation, its requests too, or also the screen's coming to rest. */
export type Settling = "navigation" | "requests" | "quiet";

/** All that the executor sees of a page, a browser or a desktop. */
export interface Surface extends Inspector {
  kind: "page" | "browser" | "desktop" | "devices" | "memory";
  /** What secrets are bound to unless they name their own: the start page's origin. */
  home?: string;
  /** Listings give each control's position. */
  positions?: boolean;
  /** The verbs that only some surfaces have: `navigate`, `back`, `reload`, `tab`, `dialog`, `launch`, `eval`. */
  handlers: Handlers;
  /** Actions and verbs of the runtime's own that it cannot do, and that its prompt leaves out. */
  lacks?: string[];
  act(on: Found, action: Action, permit: Permit): Promise<Outcome>;
  input(events: RawInput[], permit: Permit): Promise<Outcome>;
  pointer(): Point | Promise<Point>;
  /** Returns in bounded time, and at once if the last input began nothing. */
  settle(what: Settling, signal: AbortSignal): Promise<void>;
  /** Before a script ends or `done` counts: throws if the app has undone the last fill a moment after it. */
  recheck?(signal: AbortSignal): Promise<void>;
  /** Absent where there are no pixels to read. */
  capture?(options: CaptureOptions): Promise<Picture>;
  drawing?: Drawing;
  /** A region's pixels as RGB bytes, for `wf px`. */
  pixels?(region: Box): Promise<Uint8Array>;
  /** The path of the oldest finished download that has not been given yet, or nothing if the signal aborts first. */
  nextDownload?(signal: AbortSignal): Promise<string | undefined>;
  logs?: Logs;
  onEvent(listener: (event: SurfaceEvent) => void): () => void;
  close(): Promise<void>;
}

export function isPicture(value: unknown): value is Picture {
  return typeof value === "object" && !!value && "mediaType" in value && typeof (value as Picture).region === "object";
}
