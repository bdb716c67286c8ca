import type { Queue, Schedule } from "./queue.ts";

interface Hold {
  queue: Queue;
  side: Schedule;
  order: number;
  release: () => unknown;
}

/** The keys, buttons, sticks and notes that are down, each with the way to let it go. */
export class Held {
  /** How many presses there have been: a moment that `forget` and `release` can be given. */
  presses: number = 0;
  readonly #holds = new Map<string, Hold>();
  readonly #releasing = new Set<Promise<unknown>>();

  /**
   * `id` names the device and the input, as `key shift` does. Call it before the press is sent. `side` is the
   * context's schedule, which tells the sides of `|` apart.
   */
  hold(id: string, queue: Queue, release: () => unknown, side: Schedule = queue): void {
    this.#holds.set(id, { queue, side, release, order: ++this.presses });
  }

  /** Its release has been sent. A press made after `moment` is another one, and stays. */
  forget(id: string, moment: number = this.presses): void {
    if ((this.#holds.get(id)?.order ?? 0) <= moment) this.#holds.delete(id);
  }

  has(id: string): boolean {
    return this.#holds.has(id);
  }

  heldBy(queue: Queue): boolean {
    return [...this.#holds.values()].some((hold) => hold.queue === queue);
  }

  get ids(): string[] {
    return [...this.#holds.keys()];
  }

  /**
   * Lets go of everything, or of what one queue (or one side of `|` on it) pressed after a moment, the latest first.
   * One that fails does not keep the others.
   */
  async release(queue?: Queue, after: number = 0, side: Schedule | undefined = queue): Promise<void> {
    const own = (hold: Hold): boolean => hold.order > after && (side === queue ? hold.queue : hold.side) === side;
    const holds = [...this.#holds].filter(([, hold]) => !queue || own(hold)).reverse();
    for (const [id] of holds) this.#holds.delete(id);
    const sent = Promise.allSettled(holds.map(async ([, { release }]) => release()));
    this.#releasing.add(sent);
    // Releases that another caller began may still be on their way, and the surface may be closed after this.
    await (queue ? sent : Promise.all(this.#releasing));
    this.#releasing.delete(sent);
  }
}
