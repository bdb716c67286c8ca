import { MAX_CHANNELS, MAX_WAITING } from "../language/limits.ts";
import { abortWith } from "./clock.ts";
import { CommandError } from "./errors.ts";
import type { Held } from "./held.ts";
import type { Queue } from "./queue.ts";

interface Channel {
  queue: Queue;
  tail: Promise<unknown>;
  waiting: number;
  stop: AbortController;
  /** Ends its latest `r 0`. */
  endless?: AbortController;
}

/** The `@name:` queues. Each runs its statements in order, beside the main queue and across turns. */
export class Channels {
  readonly #channels = new Map<string, Channel>();
  readonly #held: Held;

  constructor(held: Held) {
    this.#held = held;
  }

  /** The channels that have work. */
  get busy(): string[] {
    return [...this.#channels].flatMap(([name, channel]) => (channel.waiting ? [name] : []));
  }

  /**
   * Queues work, which `cancel` can end. Resolves when it has ended or been dropped, and says whether it began. A
   * failure ends the channel, and then rejects.
   */
  hand(
    name: string,
    endless: boolean,
    work: (queue: Queue, signal: AbortSignal) => Promise<unknown>,
    cancel?: AbortSignal,
  ): Promise<boolean> {
    const channel = this.#channels.get(name) ?? {
      queue: { channel: name },
      tail: Promise.resolve(),
      waiting: 0,
      stop: new AbortController(),
    };
    if (!channel.waiting && this.busy.length >= MAX_CHANNELS)
      throw new CommandError("failed", `more than ${MAX_CHANNELS} channels are running`);
    if (channel.waiting >= MAX_WAITING)
      throw new CommandError("failed", `more than ${MAX_WAITING} statements are waiting on @${name}`);
    this.#channels.set(name, channel);
    const own = new AbortController();
    if (endless) {
      channel.endless?.abort(new CommandError("stopped", "replaced by a new r 0"));
      channel.endless = own;
    }
    if (!channel.waiting++) channel.queue.due = undefined;
    const done = channel.tail.then(async () => {
      const unlink = abortWith(own, channel.stop.signal, cancel);
      try {
        if (own.signal.aborted) return false;
        await work(channel.queue, own.signal);
      } catch (error) {
        const failed = !own.signal.aborted;
        await (failed ? this.stop(name) : this.#held.release(channel.queue));
        if (failed) throw error;
      } finally {
        unlink();
        // An idle channel is kept only for what it remembers or holds.
        const { queue } = channel;
        const spent = !--channel.waiting && !queue.last && !queue.tap && !this.#held.heldBy(queue);
        if (spent && this.#channels.get(name) === channel) this.#channels.delete(name);
      }
      return true;
    });
    channel.tail = done.catch(() => {});
    return done;
  }

  /** Ends one channel or all, drops what waits on them, and lets go of what they hold. Says whether there was any. */
  async stop(name?: string): Promise<boolean> {
    const ended = [...this.#channels].filter(([own]) => name === undefined || own === name);
    for (const [own, channel] of ended) {
      this.#channels.delete(own);
      channel.stop.abort(new CommandError("stopped", "stopped"));
    }
    await Promise.all(ended.map(([, channel]) => this.#held.release(channel.queue)));
    return ended.length > 0;
  }
}
