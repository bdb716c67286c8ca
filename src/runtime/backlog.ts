import { MAX_SCRIPT_CHARS, MAX_STATEMENTS } from "../language/limits.ts";
import type { Parsed } from "../language/parser.ts";
import type { CommandError } from "./errors.ts";
import type { BusEvent } from "./events.ts";

/** What a producer queues. `event` is for prose and block marks, which keep their place among the statements. */
export type Item =
  Parsed | { kind: "event"; event: BusEvent } | { kind: "failure"; source: string; error: CommandError };

function sizeOf(item: Item): number {
  return "source" in item ? item.source.length : 0;
}

/** A run's items in order, and the place that it has reached among them, which jumps move. */
export class Backlog {
  /** The label that a jump is waiting for. */
  seeking: string | undefined;
  readonly #labels = new Map<string, number>();
  #items: (Item | undefined)[] = [];
  /** The first item that is still kept. */
  #start = 0;
  #next = 0;
  /** Items before this one have been taken, and only the statements among them count again after a jump back. */
  #fresh = 0;
  /** The size of what has yet to be taken, and of what a jump could return to. */
  #chars = 0;

  /** Gives the limit that the queue has gone past, if it has. */
  push(item: Item): string | undefined {
    this.#chars += sizeOf(item);
    if (this.#items.push(item) - this.#start > MAX_STATEMENTS) return `${MAX_STATEMENTS} statements`;
    return this.#chars > MAX_SCRIPT_CHARS ? `${MAX_SCRIPT_CHARS} characters` : undefined;
  }

  /** The next item to act on, if it has arrived. */
  take(): Item | undefined {
    // With no label behind it, nothing can return to what has run.
    for (; !this.#labels.size && this.#start < this.#next; this.#start++) {
      this.#chars -= sizeOf(this.#items[this.#start] as Item);
      this.#items[this.#start] = undefined;
    }
    if (!this.#labels.size && this.#next * 2 > this.#items.length) {
      this.#items.splice(0, this.#next);
      this.#next = this.#fresh = this.#start = 0;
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
    return this.#items.splice(0).slice(this.#next) as Item[];
  }
}
