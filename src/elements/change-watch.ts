/** Changes that raise no event are found by asking again this often. */
const POLL_MS = 100;

/** Counts a tree's changes. It listens only from when it is asked until the next change, so that idling costs nothing. */
export class ChangeWatch {
  version: number = 0;
  /** A new tree is itself a change. */
  #marked = -1;
  #stop: (() => void) | undefined;
  readonly #waiting = new Set<() => void>();
  readonly #subscribe: (wake: () => void) => () => void;

  constructor(subscribe: (wake: () => void) => () => void) {
    this.#subscribe = subscribe;
  }

  get changedSinceMark(): boolean {
    return this.version !== this.#marked;
  }

  listen(): void {
    this.#stop ??= this.#subscribe(() => {
      this.close();
      this.version++;
      for (const wake of this.#waiting) wake();
    });
  }

  /** Input begins. */
  mark(): void {
    this.close();
    this.#marked = ++this.version;
    this.listen();
  }

  /** Resolves once the tree is past this version, or after `ms`. Says whether it is. */
  async passed(version: number, ms: number = POLL_MS): Promise<boolean> {
    if (version === this.version) {
      this.listen();
      await new Promise<void>((resolve) => {
        const wake = (): void => {
          clearTimeout(timer);
          this.#waiting.delete(wake);
          resolve();
        };
        const timer = setTimeout(wake, ms);
        this.#waiting.add(wake);
      });
    }
    return version !== this.version;
  }

  /** Resolves once nothing has changed for `ms`, or after `limit`. */
  async quiet(ms: number, limit: number): Promise<void> {
    const end = performance.now() + limit;
    while ((await this.passed(this.version, ms)) && performance.now() < end);
  }

  close(): void {
    this.#stop?.();
    this.#stop = undefined;
  }
}
