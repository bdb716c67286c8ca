import type { Point } from "../elements/geometry.ts";
import type { Pin } from "../elements/queries.ts";
import type { RawInput } from "./surface.ts";

/** A tapped key that has yet to come up. */
export interface Tap {
  /** Stops the timer, and gives the release for the caller to send. */
  cut(): RawInput[];
  released: Promise<void>;
}

/** The time that a line of execution keeps: a queue's, or that of one side of `|`. */
export interface Schedule {
  /** When the last timed statement was due to end. The next counts from there, so that errors do not add up. */
  due?: number;
}

/** What the main queue, or one channel, remembers from statement to statement. */
export interface Queue extends Schedule {
  /** Absent on the main queue. */
  channel?: string;
  /** `@last`. */
  last?: { pin?: Pin; point?: Point };
  tap?: Tap;
}
