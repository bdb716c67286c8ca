import type { Check, Target } from "../language/commands.ts";
import type { Box, Point } from "./geometry.ts";
import type { Facts } from "./tree.ts";

/** One element for good, and what it must still be. */
export interface Pin {
  view: string;
  key: number;
  role?: string;
  name?: string;
  /** The text of the row or group around it. It must hold if the name is `shared`, or has become so. */
  group?: string;
  shared?: boolean;
}

/** A target with its variables and `@last` replaced. With nothing set, it is the whole screen. */
export interface Selector {
  role?: string;
  name?: string;
  pin?: Pin;
  focused?: true;
  in?: Selector;
  nth?: number;
}

/**
 * What an action needs of its element. All need it visible. `hover` adds still and uncovered, `click` enabled too,
 * and `fill` a value that can be changed. `upload` takes a file input even if it is hidden, as most are.
 */
export type Need = "show" | "hover" | "click" | "fill" | "upload";

export interface Expectation {
  selector: Selector;
  not?: boolean;
  op?: Check;
  value?: string;
}

/** One question to one tree. */
export interface Query {
  /** Absent in a question about changes alone. */
  selector?: Selector;
  /** Present for an action, which may scroll. Absent for a condition, which also matches parts of names. */
  need?: Need;
  op?: Check;
  value?: string;
  read?: "text" | "rows";
  /** The point that must reach the element, where any will not do. */
  at?: Point;
  /** Matches in earlier trees, which `nth` counts first. */
  skip?: number;
  /** In place of each match, the column, card or group that it is or is in. */
  holder?: boolean;
  /** Also work out a durable target. */
  durable?: boolean;
  /** Also say why nothing matched. */
  explain?: boolean;
  /** Only say what matches: do not scroll to it or check that it is ready. */
  glance?: boolean;
  /** The action follows at once, if this is the only tree, so the surface may prepare for it. */
  acting?: boolean;
  /** Answer only once the tree is past this version, or the time for a poll has come. */
  after?: number;
}

/** An element as one line of a listing shows it. */
export interface Described {
  key: number;
  /** Its id, if that picks it alone. */
  id?: string;
  role: string;
  name: string;
  facts: Facts;
  group?: string;
}

export interface Match extends Described {
  box?: Box;
  /** Where input reaches it. */
  point?: Point;
  /** It has been scrolled out of the screen. */
  offScreen?: boolean;
  /** Why it is not ready for the action. */
  blocker?: string;
  /** Whether the query's check holds, and what was seen in place of the value. */
  holds?: boolean;
  content?: unknown;
  durable?: Target<number>;
}

export interface Answer {
  version: number;
  /** Whether the tree has changed since input last began. */
  changed: boolean;
  /** How the matches were found: lower is stronger, and hides the weaker matches of other trees. */
  tier: number;
  count: number;
  /** The first few. Those for which the check holds come first. */
  matches: Match[];
  /** For how many the check holds. */
  holding?: number;
  /** What became of a pinned element. */
  stale?: string;
  hint?: string;
  origin: string;
  viewport: Box;
}

export interface LookOptions {
  /** A part to list. If it is a bare name that is no id, ref or role, the words to search for. */
  selector?: Selector;
  /** Off screen too. */
  all?: boolean;
  /** About how many tokens the listing may take. */
  budget?: number;
}

export interface ListQuery {
  pin?: Pin;
  words?: string;
  all?: boolean;
  /** The part of an embedded document that is on screen. */
  clip?: Box;
  budget: number;
}

/** A control, a run of text (`txt`), a landmark, or a `note` of ours on what was left out. */
export interface Line extends Partial<Described> {
  role: string;
  name: string;
  /** The id or ref by which a statement can name it. */
  handle?: string;
  box?: Box;
}

export interface Listing {
  url: string;
  title: string;
  lines: Line[];
  /** Every id in the tree, which no ref may spell. */
  ids: string[];
  /** Controls left out. `over` counts lines past the budget. */
  left: { above: number; below: number; behind: number; over: number };
}

/** One tree, which may be in another process: only JSON crosses. */
export interface View {
  /** Never used for another document. */
  id: string;
  /** The element that embeds it. */
  owner?: Pin;
  ask(query: Query): Promise<Answer>;
  list(query: ListQuery): Promise<Listing>;
}

/** An element that was found. `box` and `point` are in the surface's pixels. */
export interface Found extends Match {
  pin: Pin;
  origin: string;
}

export interface Problem {
  code: "missing" | "ambiguous" | "stale" | "blocked" | "unmet";
  problem: string;
}

/** A condition that holds with no element to show for it. */
export type Met = { met: true };

/** Each call tries at least once, and then until the signal aborts, when it gives what it last saw. */
export interface Inspector {
  find(selector: Selector, need: Need, signal: AbortSignal, extras?: Query): Promise<Found | Problem>;
  until(expectation: Expectation | "change", signal: AbortSignal): Promise<Found | Met | Problem>;
  /** The first line is the page's: its role is `page`, its name the title and its value the URL. */
  list(options: LookOptions): Promise<Line[] | Problem>;
  /** Whether a listing has given this word as a ref. */
  isRef?(word: string): boolean;
}
