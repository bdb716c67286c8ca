import type { Command } from "../language/commands.ts";
import type { ReplyOptions } from "../language/reply-reader.ts";
import type { CommandError } from "./errors.ts";
import type { BusEvent } from "./events.ts";

/** A statement that has just failed. */
export interface Broken {
  command: Command;
  /** As it may be shown. */
  source: string;
  error: CommandError;
  /** The script that it is in. */
  file?: string;
  signal: AbortSignal;
}

export interface Recovered {
  /** The value to show for the statement. */
  value?: unknown;
}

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
  /**
   * Is given a statement that has failed on the main queue, outside `try` and `|`. It may run others on the bus in its
   * place. If it gives anything, the statement counts as done.
   */
  recover?: (broken: Broken) => Promise<Recovered | undefined>;
  /** Stops this run. */
  signal?: AbortSignal;
  /** This run's events, and those of the channels that it starts. */
  onEvent?: (event: BusEvent) => void;
}

export interface StreamOptions extends RunOptions, ReplyOptions {
  /** Every line is a statement. By default only action blocks run. */
  raw?: boolean;
}
