import type { Box } from "../elements/geometry.ts";
import type { Facts, Layout } from "../elements/tree.ts";

/** How many of a combo box's choices are read. Each costs a call to the app. */
export const MAX_OPTIONS = 1000;

/** What an app lets us do to one of its elements without input. Each says whether the app took the request. */
export interface Remote {
  focus(): Promise<boolean>;
  /** Asks the app now, whatever was last read. */
  hasFocus(): Promise<boolean>;
  /** Its default action. */
  press(): Promise<boolean>;
  reveal(): Promise<boolean>;
  setText(text: string): Promise<boolean>;
  /** Puts text in at the caret. If it says no, nothing has changed. */
  insert(text: string): Promise<boolean>;
  setNumber(value: number): Promise<boolean>;
  /** Picks one of `facts.options`. */
  choose(index: number): Promise<boolean>;
  /** Scrolls the pane that it is, or is in. `pages` is negative for up or left, and infinite for the end. */
  scroll(axis: "x" | "y", pages: number): Promise<boolean>;
  /** Has the next reading take nothing about it on trust. */
  doubt(): void;
}

/** One element of an app. The object stays the same for as long as the element does. */
export interface Widget {
  /** One of the language's roles, or "" for plain layout. */
  role: string;
  name: string;
  /** Its tooltip, which names a field only if no label does. */
  tip?: string;
  id?: string;
  facts: Facts;
  /** In the app's own coordinates. Absent where it is scrolled out of view and the app does not say how far. */
  box?: Box;
  layout: Layout;
  /** It blocks the rest of its window. */
  modal?: boolean;
  /** It is drawn somewhere else than its box says, with all that is in it, as a popover of GTK 4 is. */
  adrift?: boolean;
  multiline?: boolean;
  /** How many characters a password field holds. */
  length?: number;
  /** Later ones lie over earlier ones. */
  children: Widget[];
  /** The order of its children is already the order in which a person reads them. */
  ordered?: boolean;
  remote?: Remote;
}

export interface WindowContent {
  /** The window itself, whose box is the measure of the others. */
  root: Widget;
  /** Some of what is scrolled out of view was not read. */
  partial: boolean;
  url?: string;
}

/** A top-level window as its app describes it. The object stays the same for as long as the window does. */
export interface AppWindow {
  title: string;
  app: string;
  pid?: number;
  box?: Box;
  kind: "window" | "dialog" | "popup";
  active: boolean;
  modal: boolean;
  /** Its app does not answer, so what is known of it is old. */
  hung: boolean;
  /**
   * Reads what is in view, and up to `reach` elements that are not. A reading that is at most `maxAge` ms old will
   * do, unless the app has reported a change since.
   */
  read(reach: number, maxAge: number): Promise<WindowContent>;
  /** Raises and focuses it, where the app can do that itself. */
  activate(): Promise<boolean>;
}

/** The elements of all apps. */
export interface Accessibility {
  /** With `fresh`, no app is trusted to have reported its new windows. */
  windows(fresh: boolean): Promise<AppWindow[]>;
  close(): Promise<void>;
}
