import { setImmediate as nextTask } from "node:timers/promises";
import type { Clock } from "../../src/runtime/clock.ts";

/** How long `run` lets work stand still, in real time and with no timer to fire, before it calls that a hang. */
const HANG_MS = 20_000;

/** Time that passes only when a test says so. Before each timer fires, all pending promise callbacks have run. */
export class FakeClock implements Clock {
  /** How late every timer fires, as on a busy machine. */
  lateness = 0;
  #now = 0;
  #timers: { time: number; wake: () => void }[] = [];

  now(): number {
    return this.#now;
  }

  at(time: number, wake: () => void): () => void {
    const timer = { time: Math.max(time, this.#now) + this.lateness, wake };
    this.#timers.splice(this.#timers.findLastIndex((other) => other.time <= timer.time) + 1, 0, timer);
    return () => {
      this.#timers = this.#timers.filter((other) => other !== timer);
    };
  }

  /** How many timers are set. */
  get pending(): number {
    return this.#timers.length;
  }

  sleep(ms: number): Promise<void> {
    return new Promise((resolve) => this.at(this.#now + ms, resolve));
  }

  /** Time that synchronous work takes: no timer fires during it. */
  spend(ms: number): void {
    this.#now += ms;
  }

  /** Lets `ms` pass, firing the timers on the way. */
  async advance(ms: number): Promise<void> {
    const end = this.#now + ms;
    do await nextTask();
    while (this.#fire(end));
    this.#now = Math.max(this.#now, end);
  }

  /** Lets time pass until the work settles, and gives its result. Work that waits on real I/O would be outrun. */
  async run<T>(work: Promise<T>): Promise<T> {
    let settled = false;
    const settle = () => {
      settled = true;
    };
    work.then(settle, settle);
    for (let stirred = Date.now(); ; ) {
      await nextTask();
      if (settled) return work;
      if (this.#fire(Infinity)) stirred = Date.now();
      else if (Date.now() - stirred > HANG_MS) throw new Error(`The work hangs at ${this.#now}ms, with no timer set`);
    }
  }

  #fire(until: number): boolean {
    const [timer] = this.#timers;
    if (!timer || timer.time > until) return false;
    this.#timers.shift();
    this.#now = Math.max(this.#now, timer.time);
    timer.wake();
    return true;
  }
}
