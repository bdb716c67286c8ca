import { ScriptError } from "../language/errors.ts";
import type { Bus } from "../runtime/bus.ts";
import { CommandError } from "../runtime/errors.ts";
import type { Report } from "../runtime/events.ts";
import type { RunOptions } from "../runtime/run-options.ts";
import type { Readings } from "../runtime/senses.ts";
import { Feedback, observeOrSayWhy } from "./feedback.ts";
import type { Message } from "./tokens.ts";
import { notRun } from "./verdict.ts";

/** What a model is told of one call. */
export interface ToolAnswer {
  ok: boolean;
  /** The results, and then what changed on screen. */
  text: string;
  images: NonNullable<Message["images"]>;
}

/** How a call's statements went. */
export interface CallOutcome {
  ok: boolean;
  /** The text did not parse. */
  faults?: string;
  ending?: Report["ending"];
  skipped: string[];
}

const RESULT_TOKENS = 6000;

/** The calls that someone else's agent makes on a bus. What happens between two calls is told with the second. */
export class ToolCalls {
  readonly bus: Bus;
  readonly #readings: Readings | undefined;
  #feedback = new Feedback(RESULT_TOKENS);

  constructor(bus: Bus) {
    this.bus = bus;
    this.#readings = bus.senses?.listen({ defaults: true, observes: true });
    bus.on((event) => this.#feedback.take(event));
  }

  /** Checks statements whole, and runs them as a turn. */
  async run(text: string, options: Pick<RunOptions, "signal" | "onEvent">): Promise<CallOutcome> {
    try {
      return await this.bus.run(text, { ...options, observeWaits: true });
    } catch (error) {
      if (error instanceof ScriptError) return { ok: false, faults: error.message, skipped: [] };
      if (!(error instanceof CommandError && error.report)) throw error;
      // A turn's time limit fails no statement of its own.
      const untold = !this.#feedback.failed && !error.report.ending;
      return { ...error.report, faults: untold ? error.message : undefined };
    }
  }

  /** The caller has not seen the last listing, so the next answer has a whole one. */
  forgetScreen(): void {
    this.#feedback.needsWhole = true;
  }

  /** Says how a call went, and what changed since the last answer. */
  async answer(outcome: CallOutcome, signal: AbortSignal, notes: string[] = []): Promise<ToolAnswer> {
    const { ok, faults, ending, skipped } = outcome;
    const feedback = this.#feedback;
    // What has shown at once is told at once. "Nothing changed" is said only of a screen that has come to rest.
    const seen = await observeOrSayWhy(this.bus, { whole: feedback.needsWhole, after: "requests", signal });
    feedback.see(seen.text ? seen : await observeOrSayWhy(this.bus, { signal }));
    feedback.sense(await this.#readings?.take(signal));
    this.#feedback = new Feedback(RESULT_TOKENS);
    const remarks = [faults, ending?.text && `${ending.verb}: ${ending.text}`, skipped.length > 0 && notRun(skipped)];
    const lines = feedback.account({
      allRan: ok && !skipped.length,
      remarks: [...remarks.filter((remark): remark is string => !!remark), ...notes],
      active: this.bus.active,
    });
    return {
      ok,
      text: [...(faults && !feedback.ran && !feedback.failed ? ["Nothing ran."] : []), ...lines, feedback.screen.text]
        .join("\n")
        .trimEnd(),
      images: feedback.images.map(({ mediaType, data }) => ({ mediaType, data })),
    };
  }
}
