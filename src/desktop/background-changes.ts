const PERIOD_MS = 500;

/** Tells, at most twice a second, that the screen has changed by itself: not as the prompt answer to input of ours. */
export class BackgroundChanges {
  readonly #tell: () => void;
  #inputAt = -Infinity;
  #timer: NodeJS.Timeout | undefined;

  constructor(tell: () => void) {
    this.#tell = tell;
  }

  /** The end of the turn reports what follows input, and what came just before it. */
  sawInput(): void {
    this.#inputAt = performance.now();
    this.cancel();
  }

  sawChange(): void {
    if (performance.now() - this.#inputAt < PERIOD_MS) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#tell();
    }, PERIOD_MS).unref();
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
