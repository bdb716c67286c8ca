import type { Box } from "../../elements/geometry.ts";
import type { Mark } from "../../elements/marks.ts";
import type { Frame } from "../../runtime/drawing.ts";
import type { Picture } from "../../runtime/surface.ts";

/** A line of text or an object that was recognised. */
export interface Sighting extends Mark {
  role: "txt" | "img";
  /** From 0 to 1. */
  score: number;
}

/** Reads pixels, off the executor's thread. Nothing is loaded before its first use. */
export interface Vision {
  /** Why a recogniser cannot be used, with the fix. Nothing if it can. */
  lack(recogniser: "ocr" | "yolo"): string | undefined;
  /** The lines of text, in reading order. Of a region that was read before, only what has changed is read again. */
  read(frame: Frame): Promise<Sighting[]>;
  detect(frame: Frame): Promise<Sighting[]>;
  /** The names of what the detector can find. */
  classes(): Promise<string[]>;
  /** `size` is the most pixels on the longer side. The `covered` boxes are painted over. */
  picture(frame: Frame, size: number, covered: Box[]): Promise<Picture>;
  close(): Promise<void>;
}
