import { onAbort } from "../runtime/clock.ts";
import type { Settling } from "../runtime/surface.ts";

/** The longest that one request is waited for. */
export const REQUEST_MS = 3000;
/** What starts this soon after our input, or after something that our input began, is taken to be its doing. */
export const CAUSE_MS = 50;
/** Chains of requests end this long after the input or the page's arrival, so that polling does not hold us. */
const CHAIN_MS = 4000;
/** After a response, how long the page must be still to have shown it, and the most that this may take. */
const SHOWN = [12, 150] as const;
const QUIET = [40, 400] as const;

/** The navigations and requests that our last input began, each of which is waited for until its own deadline. */
export class Activity {
  /** How many inputs there have been. */
  inputs: number = 0;
  readonly #pending = new Map<unknown, { deadline: number; navigation: boolean }>();
  readonly #waiting = new Set<() => void>();
  readonly #rest: (ms: number, limit: number) => Promise<void>;
  #causedUntil = 0;
  #chainEnd = 0;
  /** Something has finished, and the page may not have shown it yet. */
  #unshown = false;
  #inputSinceQuiet = false;

  constructor(rest: (ms: number, limit: number) => Promise<void>) {
    this.#rest = rest;
  }

  /** Whether what starts now is our input's doing. */
  get caused(): boolean {
    return performance.now() < this.#causedUntil;
  }

  /** Whether there is nothing to wait for. */
  get idle(): boolean {
    return !this.#deadline(false) && !this.#unshown;
  }

  get navigating(): boolean {
    return this.#deadline(true) > performance.now();
  }

  inputBegins(): void {
    this.inputs++;
    this.#causedUntil = Infinity;
    this.#inputSinceQuiet = true;
  }

  inputEnds(): void {
    this.#causedUntil = performance.now() + CAUSE_MS;
    this.#chainEnd = performance.now() + CHAIN_MS;
  }

  /** The page has something to show that it will draw in a moment, such as a scroll. */
  expectDrawing(): void {
    this.#unshown = true;
  }

  has(id: unknown): boolean {
    return this.#pending.has(id);
  }

  /** Also moves the deadline of something that has begun. */
  begin(id: unknown, ms: number, navigation: boolean = false): void {
    this.#pending.set(id, { deadline: performance.now() + ms, navigation });
    this.wake();
  }

  end(id: unknown): void {
    const now = performance.now();
    const ended = this.#pending.get(id);
    this.#pending.delete(id);
    if (!ended || ended.deadline < now) return;
    if (ended.navigation) this.#chainEnd = now + CHAIN_MS;
    if (now < this.#chainEnd) this.#causedUntil = Math.max(this.#causedUntil, now + CAUSE_MS);
    this.#unshown = true;
    this.wake();
  }

  /** Stops waiting for requests, or for everything: their page has gone, or cannot go on. */
  forget(navigationsToo: boolean): void {
    for (const [id, { navigation }] of this.#pending) if (navigationsToo || !navigation) this.#pending.delete(id);
    this.wake();
  }

  async settle(what: Settling, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const left = this.#deadline(what === "navigation") - performance.now();
      const quiet = what === "quiet" && this.#inputSinceQuiet;
      if (left > 0) await this.#wait(left, signal);
      else if (what === "navigation" || !(this.#unshown || quiet)) return;
      else {
        this.#unshown = false;
        this.#inputSinceQuiet &&= !quiet;
        const [ms, limit] = quiet ? QUIET : SHOWN;
        await this.#rest(ms, limit);
      }
    }
  }

  wake(): void {
    for (const wake of this.#waiting) wake();
  }

  #deadline(navigationsOnly: boolean): number {
    let latest = 0;
    for (const [id, { deadline, navigation }] of this.#pending) {
      if (deadline < performance.now()) this.#pending.delete(id);
      else if (navigation || !navigationsOnly) latest = Math.max(latest, deadline);
    }
    return latest;
  }

  #wait(ms: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        unlink();
        this.#waiting.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      const unlink = onAbort(signal, wake);
      this.#waiting.add(wake);
    });
  }
}
