import type { Parsed } from "../language/parser.ts";
import type { CommandError } from "./errors.ts";
import type { BusEvent } from "./events.ts";

/** What a producer queues. `event` is for prose and block marks, which keep their place among the statements. */
export type Item =
  Parsed | { kind: "event"; event: BusEvent } | { kind: "failure"; source: string; error: CommandError };

const TRIM_AFTER = 1000;

/** A run's items in order, and the place that it has reached among them, which jumps move. */
export class Backlog {
  /** The label that a jump is waiting for. */
  seeking: string | undefined;
  readonly #labels = new Map<string, number>();
  #items: Item[] = [];
  #next = 0;
  /** Items before this one have been taken, and only the statements among them count again after a jump back. */
  #fresh = 0;

  /** Gives how many items are kept. */
  push(item: Item): number {
    return this.#items.push(item);
  }

  /** The next item to act on, if it has arrived. */
  take(): Item | undefined {
    // With no label behind it, nothing can return to what has run.
    if (!this.#labels.size && this.#next > TRIM_AFTER && this.#next * 2 > this.#items.length) {
      this.#items.splice(0, this.#next);
      this.#next = this.#fresh = 0;
    }
    while (this.#next < this.#items.length) {
      const item = this.#items[this.#next] as Item;
      const again = this.#next++ < this.#fresh;
      if (!again) this.#fresh = this.#next;
      if (item.kind !== "statement") {
        if (!again && !(this.seeking && item.kind === "malformed")) return item;
      } else if (item.command.type === "label") {
        this.#labels.set(item.command.name, this.#next);
        if (this.seeking === item.command.name) this.seeking = undefined;
      } else if (!this.seeking) return item;
    }
    return undefined;
  }

  jump(label: string): void {
    if (this.#labels.has(label)) this.#next = this.#labels.get(label) as number;
    else this.seeking = label;
  }

  /** Empties it, and gives what had yet to be taken. */
  clear(): Item[] {
    return this.#items.splice(0).slice(this.#next);
  }
}
