import { ScriptError } from "../../language/errors.ts";
import type { Bus } from "../../runtime/bus.ts";
import { abortWith } from "../../runtime/clock.ts";
import type { CommandError } from "../../runtime/errors.ts";
import type { Report } from "../../runtime/events.ts";
import { oneLine } from "../feedback.ts";
import { notRun } from "../verdict.ts";
import type { WrittenReply } from "./written-reply.ts";

/** What came of one reply. */
export interface Ran extends Pick<Report, "ok" | "ending"> {
  /** What the model must know beside the results. */
  remarks: string[];
  /** It held more than comments. */
  acted: boolean;
  /** Some statement of it, other than `done`, was well formed. */
  fruitful: boolean;
}

function nothingRan(why: string): Ran {
  return { ok: false, remarks: [why], acted: true, fruitful: false };
}

/**
 * Runs a live model's replies in order. They overlap, so one may have been written before an earlier one went wrong:
 * from a failure until the model has been told of it, none runs.
 */
export class Replies {
  /** How many are running or waiting to. */
  pending: number = 0;
  readonly #bus: Bus;
  readonly #signal: AbortSignal;
  #tail: Promise<unknown> = Promise.resolve();
  #halt = new AbortController();
  #distrusted = false;

  constructor(bus: Bus, signal: AbortSignal) {
    this.#bus = bus;
    this.#signal = signal;
  }

  /** They are coming to a halt, and what there will be to tell is not yet known. */
  get halting(): boolean {
    return this.pending > 0 && this.#halt.signal.aborted;
  }

  /** Resolves when the reply has run and `conclude` has finished with it. */
  add(reply: WrittenReply | string, conclude: (ran: Ran) => Promise<void>): Promise<void> {
    const halted = this.#distrusted ? AbortSignal.abort() : this.#halt.signal;
    this.pending++;
    const done = this.#tail.then(async () => {
      const ran = await this.#run(reply, halted);
      if (!halted.aborted && (!ran.ok || ran.ending)) this.halt();
      await conclude(ran);
      this.pending--;
    });
    this.#tail = done.catch(() => {});
    return done;
  }

  /** Stops the statement that is running, and all that wait. Channels go on. */
  halt(): void {
    this.#halt.abort();
  }

  /** Lets those that have come go on, but runs no new one. */
  distrust(): void {
    this.#distrusted = true;
  }

  /** The model is being told all that has happened. */
  resume(): void {
    this.#distrusted = false;
    if (this.#halt.signal.aborted) this.#halt = new AbortController();
  }

  async #run(reply: WrittenReply | string, halted: AbortSignal): Promise<Ran> {
    const text = typeof reply === "string" ? reply : reply.text;
    if (halted.aborted)
      return nothingRan(`Not run, since you wrote it before you knew this: ${oneLine(this.#bus.redact(text), 80)}`);
    const stop = new AbortController();
    const unlink = abortWith(stop, halted, this.#signal);
    const options = { signal: stop.signal, observeWaits: true };
    try {
      if (typeof reply === "string") return summarise(await this.#bus.run(reply, options), false);
      const report = await this.#bus.stream(reply, { ...options, raw: true });
      return summarise(report, reply.open && !report.ending);
    } catch (error) {
      if (error instanceof ScriptError) return nothingRan(`Nothing ran.\n${error.message}`);
      const { report } = error as CommandError;
      if (!report) throw error;
      return summarise(report, false);
    } finally {
      unlink();
    }
  }
}

function summarise({ ok, ending, results, skipped, error, streamError }: Report, leftEarly: boolean): Ran {
  const remarks = [
    // A turn's time limit fails no statement of its own.
    error?.code === "timeout" && !results.some(({ code }) => code === "timeout") && error.message,
    skipped.length > 0 && notRun(skipped),
    leftEarly && "The rest of that reply did not run.",
    streamError instanceof Error && `Your reply was cut off: ${streamError.message}. Do not repeat what ran.`,
  ].filter((remark) => typeof remark === "string");
  return {
    // What comes after a cut is written by a model that knows where it stopped.
    ok: ok || (error?.code === "cut" && results.every((result) => result.ok || result.code === "cut")),
    ending,
    remarks,
    acted: results.length > 0 || remarks.length > 0,
    fruitful: results.some(({ command }) => command && command.type !== "done"),
  };
}
