import type { Box, Point } from "../elements/geometry.ts";
import type { RawInput } from "../runtime/surface.ts";
import type { Keystroke, Observer, Pointing } from "../senses/sources/person.ts";

export const SYSTEMS = ["x11", "wlroots", "gnome", "native"] as const;
export type SystemName = (typeof SYSTEMS)[number];

/** The variables that name a desktop session: `DISPLAY`, `WAYLAND_DISPLAY`, `DBUS_SESSION_BUS_ADDRESS` and the like. */
export type Environment = Record<string, string | undefined>;

/** An app that has not answered for this long is hung. */
export const HUNG_MS = 4000;

export const NO_POSITIONS =
  "this compositor does not tell where windows are, so unless one fills the screen its elements have no positions, and take only a plain click";

export const NO_PERSON = "the key and mouse sensors need X11, since here other programs' input cannot be watched";

/** A top-level window as the window system knows it. */
export interface SystemWindow {
  id: number;
  title: string;
  /** The app's class or id. */
  app: string;
  pid?: number;
  /** What the app draws. Absent while it is minimised or on another workspace. */
  box?: Box;
  /** The same with the decorations that others draw around it. */
  frame?: Box;
  active: boolean;
}

/** Pixels, four bytes each, with no gaps between rows. A scaled display has more of them than its region's size. */
export interface Raster {
  data: Uint8Array;
  width: number;
  height: number;
  order: "bgrx" | "rgbx";
}

/** What a window system tells the surface. */
export interface SystemListener {
  /** A window came, went, moved or took the focus. */
  windowsChanged(): void;
  /** A person pressed Esc. */
  escaped(): void;
  /** For a system that cannot see the focus: the window that its app calls active. */
  activeWindow(): Promise<unknown>;
  /** The connection is gone. */
  lost(): void;
}

/** The input of everyone but us. */
export interface Person {
  keys: Observer<Keystroke>;
  pointer: Observer<Pointing>;
  /** The keys that are down now, ours too. */
  pressed(): Promise<Keystroke[]>;
}

/** Input, pixels and windows. All positions are surface pixels, with 0,0 at the top left of all monitors. */
export interface WindowSystem {
  name: SystemName;
  /** What it cannot do, each with the reason. */
  limits: string[];
  /** Apps are told where their windows are. On Wayland they are not. */
  appsKnowPositions: boolean;
  /** The apps' position of the surface's 0,0, where that is not their own. */
  origin?: Point;
  /** The monitors. `fresh` asks again rather than trust what is known. */
  screens(fresh?: boolean): Box[] | Promise<Box[]>;
  /** Resolves once the window system has the events. Absolute positions are whole numbers, on a screen. */
  send(events: RawInput[], signal?: AbortSignal): Promise<void>;
  /** Whether keys are a sure way to type this text. Absent where they always are. */
  hasKeysFor?(text: string): boolean;
  /** Resolves once all input so far has gone as far as can be known. Says whether that is into the app itself. */
  drain(): Promise<boolean>;
  /** For how long a new window is drawn, and takes clicks, somewhere else than it will be. */
  openingMs?: number;
  pointer(): Point | Promise<Point>;
  grab(region: Box): Promise<Raster>;
  /** The top one first. Absent where the system does not tell. */
  windows?(): Promise<SystemWindow[]>;
  /** Asks for a window to be raised and focused. */
  activate?(id: number): Promise<void>;
  /** Absent where other programs' input cannot be watched. */
  person?: Person;
  /** The clipboard's text. Absent where the system's own tool has to read it. */
  clipboard?(): Promise<string>;
  close(): Promise<void>;
}
