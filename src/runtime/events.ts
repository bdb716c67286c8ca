import type { Command } from "../language/commands.ts";
import type { CommandError, FailureCode } from "./errors.ts";
import type { SurfaceEvent } from "./surface.ts";

/** A statement at the moment that it runs. Secrets and passwords are masked in everything here. */
export interface Started {
  source: string;
  /** Since the bus was created. */
  atMs: number;
  /** 0 for a statement of the script or reply itself; more inside blocks and includes. */
  depth: number;
  channel?: string;
}

export interface Result extends Started {
  /** Absent if the statement was malformed. */
  command?: Command;
  ok: boolean;
  value?: unknown;
  error?: string;
  code?: FailureCode;
  /** It failed under `try`, so the run went on. */
  tried?: boolean;
  tookMs: number;
  /** What the producer should know beside the value. */
  notes?: string[];
  /** With `observeWaits`: what changed on screen up to the end of this wait. */
  seen?: Observation;
  /** With the bus's `durable` option: the command, or the part of it that was done, with lasting targets. */
  durable?: Command;
}

/** The screen as the model is told it: whole, or as the changes since it was last told. */
export interface Observation {
  text: string;
  /** A whole listing, which supersedes all earlier observations. */
  whole: boolean;
}

export type BusEvent =
  | ({ type: "start" } & Started)
  | ({ type: "result" } & Result)
  | ({ type: "surface" } & SurfaceEvent)
  /** A reply's text outside its action blocks. What follows a block comes only once that has succeeded. */
  | { type: "prose"; text: string }
  /** An action block begins or ends, in its place among the prose and the statements. */
  | { type: "block"; open: boolean };

export interface Ending {
  verb: "done" | "fail" | "ask";
  text: string;
}

export interface Report {
  /** Nothing failed (outside `try`), was malformed or was cut off. */
  ok: boolean;
  /** The top-level statements that finished, in that order. Of a very long run, the last few thousand. */
  results: Result[];
  /** The statements that did not run because of a failure or an ending; of very many, the first hundred. */
  skipped: string[];
  /** How many action blocks the reply had. */
  blocks: number;
  /** A `done` counts only if all before it succeeded. */
  ending?: Ending;
  /** The first failure. */
  error?: CommandError;
  /** What the stream threw, if it did not end cleanly. */
  streamError?: unknown;
}

/** A set of listeners. */
export class Listeners<Listener> extends Set<Listener> {
  /** Returns what removes the listener. */
  on(listener: Listener): () => void {
    this.add(listener);
    return (): void => void this.delete(listener);
  }
}
