import type { Result } from "../../src/runtime/events.ts";
import type { Permission } from "../../src/runtime/policy.ts";

/** A control or a text, as any toolkit can build it. Widgets are laid out top to bottom. */
export interface Widget {
  /** How the app's log and state name it. The product never sees it. */
  key: string;
  kind: "button" | "field" | "password" | "checkbox" | "select" | "text" | "row";
  /** Its label or text. A row has `cells` instead, and then its `children`. */
  name?: string;
  cells?: string[];
  children?: Widget[];
  id?: string;
  testId?: string;
  value?: string;
  options?: string[];
  hidden?: boolean;
  disabled?: boolean;
  readonly?: boolean;
  danger?: boolean;
  /** A field that the app keeps to digits, dropping whatever else is typed. */
  digits?: boolean;
  /** What the app does when it is clicked. */
  onClick?: Change[];
}

export interface Change {
  key: string;
  name?: string;
  cells?: string[];
  hidden?: boolean;
  disabled?: boolean;
  remove?: boolean;
  /** Covers it with a banner that has this text, or with "" takes the banner away. */
  cover?: string;
  afterMs?: number;
}

export interface AppOptions {
  allow?: Permission[];
  secrets?: Record<string, string>;
  /** The host's answer to each confirmation. Absent: there is nobody to ask. */
  confirms?: boolean;
}

/** A scene that is on screen, with a new bus on it. */
export interface App {
  /** Runs text as one turn. Gives its results, the failed one last. */
  run(text: string): Promise<Result[]>;
  /** The text of `bus.observe()`. */
  observe(): Promise<string>;
  /** The keys of the buttons that the app saw clicked, in order. */
  clicks(): Promise<string[]>;
  /** The app's own value of a field or select, or "on" or "off" for a checkbox. */
  value(key: string): Promise<string>;
  /** Resolves once the app has made the changes. */
  change(...changes: Change[]): Promise<void>;
}

/** What a scene may need that some surfaces have no way to express. */
export type Feature = "ids" | "danger" | "cover" | "rows" | "secrets";

export interface Rig {
  lacks?: Feature[];
  open(scene: Widget[], options?: AppOptions): Promise<App>;
}
