import type { Point } from "../../elements/geometry.ts";
import type { MouseButton } from "../../language/commands.ts";
import type { Modifier } from "../../language/keys.ts";

/** A key of the person's going down or up. */
export interface Keystroke {
  /** Tells the physical keys apart. */
  code: string;
  down: boolean;
  /** One of the language's named keys. */
  name?: string;
  /** Otherwise what it types, or would type without the modifiers. */
  text?: string;
  /** Not those that only pick the character, such as AltGr. */
  modifiers: Modifier[];
  /** It goes to a password field. */
  secret?: boolean;
}

/** Something that the person does with the mouse, at a point of the surface. */
export type Pointing = Point &
  (
    | { kind: "move"; by: Point }
    | { kind: "button"; button: MouseButton; down: boolean }
    | { kind: "wheel"; way: "up" | "down" | "left" | "right" }
  );

/** Tells what the person does, in order, until the signal aborts. It never tells of our own input. */
export type Observer<Deed> = (tell: (deed: Deed) => void, signal: AbortSignal) => void | Promise<void>;
