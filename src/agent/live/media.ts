import { type Clock, onAbort } from "../../runtime/clock.ts";
import type { Sound } from "../../runtime/senses.ts";
import type { Picture } from "../../runtime/surface.ts";
import type { LiveLink } from "./model.ts";

/** The Live API takes one frame a second at most. */
const FRAME_MS = 1000;
/** After this long with no sound the model is told so, or it would wait for the rest of a sentence. */
const SILENCE_MS = 1000;

/** Sends frames and sound as they come. A frame that cannot go yet waits, until a newer one takes its place. */
export class Media {
  readonly #link: LiveLink;
  readonly #clock: Clock;
  #waiting: Picture | undefined;
  #cancelFrame: (() => void) | undefined;
  #cancelSilence: (() => void) | undefined;

  constructor(link: LiveLink, clock: Clock, signal: AbortSignal) {
    this.#link = link;
    this.#clock = clock;
    onAbort(signal, () => {
      this.#cancelFrame?.();
      this.#cancelSilence?.();
    });
  }

  show(picture: Picture): void {
    this.#waiting = picture;
    if (!this.#cancelFrame) this.#sendFrame();
  }

  /** For a picture that the model asked for, which must come before the text that speaks of it. */
  showNow(picture: Picture): void {
    this.#cancelFrame?.();
    this.#waiting = picture;
    this.#sendFrame();
  }

  hear(sound: Sound): void {
    this.#link.hear(sound);
    this.#cancelSilence?.();
    this.#cancelSilence = this.#clock.at(this.#clock.now() + SILENCE_MS, () => this.#link.hear());
  }

  #sendFrame(): void {
    this.#cancelFrame = undefined;
    if (!this.#waiting) return;
    if (this.#link.show(this.#waiting)) this.#waiting = undefined;
    this.#cancelFrame = this.#clock.at(this.#clock.now() + FRAME_MS, () => this.#sendFrame());
  }
}
