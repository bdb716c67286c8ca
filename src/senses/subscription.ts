import { CHARS_PER_TOKEN } from "../elements/listing.ts";
import type { World } from "../runtime/context.ts";
import type { ListenOptions, Readings, Sensed } from "../runtime/senses.ts";
import type { Inbox } from "./inbox.ts";
import type { Reading } from "./source.ts";

const DEFAULT_BUDGET = 400;
/** A burst of events makes one batch, after its first. */
const LEAST_GAP_MS = 50;

export interface Publisher {
  /** Has the sensors that must be asked report now. */
  sample(signal?: AbortSignal): Promise<void>;
  leave(): void;
}

/** One producer's readings. */
export class Subscription implements Readings {
  readonly options: ListenOptions;
  readonly inbox: Inbox;
  readonly #world: World;
  readonly #publisher: Publisher;
  readonly #budget: number;
  #wake: (() => void) | undefined;
  #closed = false;

  constructor(world: World, options: ListenOptions, inbox: Inbox, publisher: Publisher) {
    this.options = options;
    this.inbox = inbox;
    this.#world = world;
    this.#publisher = publisher;
    this.#budget = options.budget ?? DEFAULT_BUDGET;
  }

  add(sensor: string, reading: Reading): void {
    // Old sound is of no use to a producer that takes turns.
    this.inbox.add(sensor, this.options.live ? reading : { ...reading, sound: undefined });
    this.#wake?.();
  }

  async take(signal?: AbortSignal): Promise<Sensed> {
    await this.#publisher.sample(signal);
    return this.#handOver(true);
  }

  /** Text is held back, and so coalesced, until the last batch has been paid for. Frames and sound never are. */
  async *[Symbol.asyncIterator](): AsyncGenerator<Sensed> {
    const { clock } = this.#world;
    try {
      for (let quietUntil = -Infinity; !this.#closed || this.inbox.hasText; ) {
        const speaks = this.inbox.hasText && (this.#closed || clock.now() >= quietUntil);
        if (speaks || this.inbox.hasMedia) {
          const sensed = this.#handOver(speaks);
          const tokens = sensed.lines.join("\n").length / CHARS_PER_TOKEN;
          if (speaks) quietUntil = clock.now() + Math.max(LEAST_GAP_MS, (1000 * tokens) / this.#budget);
          yield sensed;
          continue;
        }
        let cancel: (() => void) | undefined;
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
          if (this.inbox.hasText) cancel = clock.at(quietUntil, resolve);
        });
        cancel?.();
      }
    } finally {
      this.close();
    }
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#publisher.leave();
    this.#wake?.();
  }

  #handOver(withText: boolean): Sensed {
    const media = this.inbox.takeMedia();
    // `m @img` is read off the last image that the producer was given.
    if (media.picture) this.#world.picture = media.picture;
    return { lines: withText ? this.inbox.takeLines(this.#budget) : [], ...media };
  }
}
