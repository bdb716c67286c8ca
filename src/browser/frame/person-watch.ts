import { watchKeys, watchPointer } from "../../dom/person.ts";
import type { Keystroke, Pointing } from "../../senses/sources/person.ts";

export interface Deeds {
  keys: Keystroke;
  pointer: Pointing;
}

/** How many of our deliveries are remembered. A wheel's event may come after several later ones have ended. */
const SPANS = 32;

/** Tells the driver what a person does in one document, for the sensors. An event is ours if it was made during a delivery. */
export class PersonWatch {
  readonly #secretFields: string | undefined;
  readonly #push: (told: Partial<Deeds>) => void;
  readonly #spans: { from: number; to: number }[] = [];
  readonly #watching = new Map<keyof Deeds, AbortController>();

  constructor(secretFields: string | undefined, push: (told: Partial<Deeds>) => void) {
    this.#secretFields = secretFields;
    this.#push = push;
  }

  deliveryBegins(): void {
    this.deliveryEnds();
    // Both clocks are coarsened, so an event of ours may seem a little older than its delivery.
    if (this.#spans.push({ from: performance.now() - 1, to: Infinity }) > SPANS) this.#spans.shift();
  }

  deliveryEnds(): void {
    const last = this.#spans.at(-1);
    if (last) last.to = Math.min(last.to, performance.now());
  }

  watch(kinds: (keyof Deeds)[]): void {
    for (const kind of ["keys", "pointer"] as const) {
      if (kinds.includes(kind) === this.#watching.has(kind)) continue;
      this.#watching.get(kind)?.abort();
      if (this.#watching.delete(kind)) continue;
      const life = new AbortController();
      this.#watching.set(kind, life);
      const isOurs = (time: number): boolean => this.#spans.some(({ from, to }) => time >= from && time <= to);
      const vantage = { window, signal: life.signal, secretFields: this.#secretFields, isOurs };
      (kind === "keys" ? watchKeys : watchPointer)(vantage, (deed) => this.#push({ [kind]: deed }));
    }
  }
}
