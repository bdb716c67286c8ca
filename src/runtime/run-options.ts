import type { ReplyOptions } from "../language/reply-reader.ts";
import type { BusEvent } from "./events.ts";

export interface RunOptions {
  /**
   * Run as a script, not as a turn: it ends when its channels have, has no time limit, stops them all at any failure,
   * and lets go of everything at its end.
   */
  script?: boolean;
  /** The script's id, as the bus's loader would give it: errors name it, and its includes are found from it. */
  file?: string;
  /** Go on after a failure. */
  keepGoing?: boolean;
  /** Show no cursor or other animation. */
  silent?: boolean;
  /** The speed of animations, unless the script has a `# speed:` header. Default 1. */
  speed?: number;
  /** How long a turn may go on once all its text has arrived. Default 120,000; 0 is no limit. */
  timeLimitMs?: number;
  /** Give each `wf` and `wait_for` result what changed on screen up to then. */
  observeWaits?: boolean;
  /** Stops this run. */
  signal?: AbortSignal;
  /** This run's events, and those of the channels that it starts. */
  onEvent?: (event: BusEvent) => void;
}

export interface StreamOptions extends RunOptions, ReplyOptions {
  /** Every line is a statement. By default only action blocks run. */
  raw?: boolean;
}
