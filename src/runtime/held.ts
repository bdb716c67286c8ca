import type { Queue } from "./queue.ts";

/** The keys, buttons, sticks and notes that are down, each with the way to let it go. */
export class Held {
  readonly #holds = new Map<string, { queue: Queue; release: () => unknown }>();

  /** `id` names the device and the input, as `key shift` does. Call it before the press is sent. */
  hold(id: string, queue: Queue, release: () => unknown): void {
    this.#holds.set(id, { queue, release });
  }

  /** Its release has been sent. */
  forget(id: string): void {
    this.#holds.delete(id);
  }

  has(id: string): boolean {
    return this.#holds.has(id);
  }

  get ids(): string[] {
    return [...this.#holds.keys()];
  }

  /** Lets go of what one queue holds, or of everything, the latest first. One that fails does not keep the others. */
  async release(queue?: Queue): Promise<void> {
    const holds = [...this.#holds].filter(([, hold]) => !queue || hold.queue === queue).reverse();
    for (const [id] of holds) this.#holds.delete(id);
    await Promise.allSettled(holds.map(async ([, { release }]) => release()));
  }
}
