import type { Handlers, World } from "./context.ts";
import type { Picture } from "./surface.ts";

/** Mono sound, as signed 16-bit samples. */
export interface Sound {
  samples: Int16Array;
  /** Samples a second. */
  rate: number;
}

/** What the sensors have reported since the producer was last told. Secrets are masked in it. */
export interface Sensed {
  /** One reading each, as `[mouse] click @40,80`, with whatever comes from outside quoted. */
  lines: string[];
  /** The newest frame, if the screen sensor sends images and the screen has changed. */
  picture?: Picture;
  /** The microphone, in `S voice mode audio`. */
  sound?: Sound;
}

export interface ListenOptions {
  /**
   * Readings are wanted as they come, by iterating, so the screen is sampled at its rate. Otherwise it is sampled
   * once in each `take`, and costs nothing in between.
   */
  live?: boolean;
  /** Also run the sensors that are on by default. Without it, only those that `S` turns on. */
  defaults?: boolean;
  /** The producer gets the listing's changes from `bus.observe`, so the screen sensor leaves those out. */
  observes?: boolean;
  /** The most tokens of text in one `take`, or in each second of iterating. Default 400. */
  budget?: number;
}

/** One producer's readings. However slowly it reads, only a bounded amount waits for it. */
export interface Readings extends AsyncIterable<Sensed> {
  /** What has come since the last time. */
  take(signal?: AbortSignal): Promise<Sensed>;
  /** Ends the iteration, and the default sensors if nobody else listens. */
  close(): void;
}

/** A bus's sensors. */
export interface Senses {
  /** `S` and `?`. */
  handlers: Handlers;
  listen(options?: ListenOptions): Readings;
  /** The screen with its secrets painted over, where there is one. `size` is the most pixels on the longer side. */
  picture(size: number): Promise<Picture | undefined>;
  isOn(sensor: string): boolean;
  close(): Promise<void>;
}

export type SensesFactory = (world: World) => Senses;
