import type { Bus } from "../../runtime/bus.ts";
import { echoLine } from "../../runtime/echo.ts";
import type { BusEvent } from "../../runtime/events.ts";
import { Feedback, oneLine } from "../feedback.ts";

const RESULT_TOKENS = 6000;
const MAX_LINES = 40;

/** The newest lines, and a count of the others. */
class Newest {
  readonly #lines: string[] = [];
  #leftOut = 0;

  get lines(): string[] {
    return this.#leftOut ? [`(${this.#leftOut} earlier lines are left out)`, ...this.#lines] : this.#lines;
  }

  push(...lines: string[]): void {
    this.#leftOut += this.#lines.splice(0, this.#lines.push(...lines) - MAX_LINES).length;
  }
}

/** What a live model has not been told yet. It stays bounded, however long the model is busy. */
export class News {
  readonly feedback: Feedback = new Feedback(RESULT_TOKENS);
  readonly readings: Newest = new Newest();
  readonly remarks: Newest = new Newest();
  readonly #echoes = new Newest();
  /** The model, or the person, is waiting for this. */
  urgent: boolean = false;

  get any(): boolean {
    return this.account({ channels: [], held: [] }).length > 0 || !!this.screen;
  }

  get screen(): string {
    const { text } = this.feedback.screen;
    return text && `[AX CHANGED]\n${text.replace(/^Changes:\n/, "")}`;
  }

  take(event: BusEvent): void {
    this.feedback.take(event);
    if (event.type === "start" && !event.depth) this.#echoes.push(echoLine(event));
    // Feedback leaves out what was stopped on purpose, but here the model did not mean it to be.
    if (event.type !== "result" || event.depth || event.channel || !event.source) return;
    const source = oneLine(event.source, 200);
    if (event.code === "stopped") this.remarks.push(`Stopped part way: ${source}`);
    if (event.code === "cut") this.remarks.push(`This unfinished statement did not run: ${source}`);
  }

  /** All but the screen. */
  account({ channels, held }: Bus["active"]): string[] {
    const lines = [...this.#echoes.lines, ...this.feedback.lines, ...this.remarks.lines, ...this.readings.lines];
    if (channels.length) lines.push(`Still running: ${channels.map((name) => `@${name}`).join(" ")}`);
    if (held.length) lines.push(`Still held: ${held.join(", ")}`);
    return lines;
  }
}
