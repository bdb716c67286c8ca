import type { Line } from "./queries.ts";
import { CONTROLS } from "./roles.ts";
import { fold } from "./text.ts";

/** How many lines on each side of a match may come with it. */
const CONTEXT_LINES = 4;

/**
 * Picks the lines for `look "words"`. A match comes with its paragraph, which links cut into several lines, and a
 * matching text with the controls that follow it, which are likely to be its own.
 */
export class WordSearch {
  readonly #words: string;
  #before: Line[] = [];
  #following = 0;
  #inParagraph = false;

  constructor(words: string) {
    this.#words = words;
  }

  take(line: Line): Line[] {
    const control = CONTROLS.has(line.role);
    if (fold(`${line.id ?? ""} ${line.name} ${line.facts?.value ?? ""}`).includes(this.#words)) {
      // A bar of buttons is no paragraph.
      const prose = !control || this.#before.some(({ role }) => role === "txt");
      const before = this.#before.splice(0);
      this.#following = prose ? CONTEXT_LINES : this.#following - 1;
      this.#inParagraph = prose;
      return prose ? [...before, line] : [line];
    }
    this.#following = control || this.#inParagraph ? this.#following - 1 : -1;
    if (this.#following >= 0 || line.role === "frame") return [line];
    this.#before = [...this.#before.slice(1 - CONTEXT_LINES), line];
    return [];
  }

  endParagraph(): void {
    this.#before = [];
    this.#inParagraph = false;
  }
}
