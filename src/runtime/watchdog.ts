const ROUND_MS = 250;

export interface Watched {
  /** How long the peer may be silent while it owes an answer. */
  limitMs: number;
  owes(): boolean;
  /** Asks what a healthy peer answers at once, where it may rightly take long over other things. */
  nudge?(): void;
  /** Fails all that is owed. */
  giveUp(): void;
}

/**
 * Notices a peer that is still connected, but has stopped answering. Until it is heard from again, each later call gets
 * only a moment. Rounds are counted, not time, so that a stall of this process is not taken for the peer's.
 */
export class Watchdog {
  readonly #peer: Watched;
  #silentMs = 0;
  #timer: ReturnType<typeof setInterval> | undefined;

  constructor(peer: Watched) {
    this.#peer = peer;
  }

  /** Call it with each question. */
  asked(): void {
    this.#timer ??= setInterval(() => this.#round(), ROUND_MS);
  }

  /** Call it with each message from the peer. */
  heard(): void {
    this.#silentMs = 0;
  }

  /** The connection has ended. */
  stop(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  #round(): void {
    if (!this.#peer.owes()) {
      this.stop();
      return;
    }
    this.#silentMs += ROUND_MS;
    if (this.#silentMs >= this.#peer.limitMs) this.#peer.giveUp();
    else if (this.#silentMs === ROUND_MS * 4) this.#peer.nudge?.();
  }
}
