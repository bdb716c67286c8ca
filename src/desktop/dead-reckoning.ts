import type { Box, Point } from "../elements/geometry.ts";
import { CommandError } from "../runtime/errors.ts";
import { extentOf } from "./screens.ts";

export const NO_POINTER = "the pointer's position is known only once it has been moved to one, with m X Y";
export const NO_ESCAPE =
  "a person's Esc is not seen, since other programs' keys cannot be watched; Ctrl+C stops everything";

/** The pointer's position where the system does not tell it: wherever we last put it. */
export class DeadReckoning {
  #at: Point | undefined;

  get at(): Point {
    if (!this.#at) throw new CommandError("unsupported", NO_POINTER);
    return this.#at;
  }

  follow({ x, y, relative }: Point & { relative?: boolean }, screens: Box[]): void {
    const { width, height } = extentOf(screens);
    const clamp = (value: number, size: number): number => Math.max(0, Math.min(size - 1, value));
    this.#at = relative ? this.#at && { x: clamp(this.#at.x + x, width), y: clamp(this.#at.y + y, height) } : { x, y };
  }
}
