/** What a run that takes turns and a live one have in common: how they are stopped, and how they may end. */
import type { Bus } from "../runtime/bus.ts";
import { onAbort, systemClock } from "../runtime/clock.ts";
import { messageOf, SetupError } from "../runtime/errors.ts";
import type { BusEvent } from "../runtime/events.ts";
import type { AgentMessage } from "./conversation.ts";
import { ModelError } from "./model.ts";
import type { AgentResult, AnswerCheck, LoopOptions, Status, Usage } from "./options.ts";

export type Outcome = { status: Status; answer: unknown; stopped?: true };

/** After this many replies in a row with no statement that could run, more turns would only cost more. */
export const MAX_FRUITLESS: number = 4;

export function checkTask(task: unknown): void {
  if (typeof task !== "string" || !task.trim()) throw new SetupError("the task is empty. Say what the model should do");
}

export function outOfTurns(turns: number): Outcome {
  return { status: "out_of_turns", answer: `the task was not finished in ${turns} turn${turns === 1 ? "" : "s"}` };
}

/** What a model has set going on a bus. */
export class Started {
  readonly #bus: Bus;
  readonly #before: Bus["active"];
  #toldOfChannels = false;

  constructor(bus: Bus) {
    this.#bus = bus;
    this.#before = bus.active;
  }

  /** The channels and held inputs that the model has started and not ended. */
  get active(): Bus["active"] {
    const { channels, held } = this.#bus.active;
    return {
      channels: channels.filter((name) => !this.#before.channels.includes(name)),
      held: held.filter((id) => !this.#before.held.includes(id)),
    };
  }

  /** Whether the run may end with this answer. */
  async check(answer: string, schema?: AnswerCheck<unknown>): Promise<{ value: unknown } | { problem: string }> {
    if (this.active.channels.length && !this.#toldOfChannels) {
      this.#toldOfChannels = true;
      return { problem: "Ending now would stop the channels that are still running. If that is right, say so again." };
    }
    return schema?.check(answer) ?? { value: answer };
  }
}

export interface Work {
  usage: Usage;
  messages: AgentMessage[];
  started: Started;
  take(event: BusEvent): void;
  run(): Promise<Outcome>;
  /** Adds what the model has not been told to the messages. */
  keepResults(remarks: string[]): void;
}

/** Runs a model's work until it ends or is stopped, and then stops what it left going. */
export async function supervise<Answer>(
  options: Pick<LoopOptions, "bus" | "clock" | "signal">,
  create: (signal: AbortSignal) => Work,
): Promise<AgentResult<Answer>> {
  const { bus, clock = systemClock } = options;
  const began = clock.now();
  const stop = new AbortController();
  const work = create(stop.signal);
  const unlink = [
    ...[options.signal, bus.stopSignal].map((signal) => onAbort(signal, () => stop.abort(new Error("stopped")))),
    bus.on((event) => {
      work.take(event);
      if (event.type === "surface" && event.kind === "closed") stop.abort(new Error(event.text));
    }),
  ];
  const resultOf = (outcome: Outcome): AgentResult<Answer> =>
    ({
      ...outcome,
      messages: work.messages,
      usage: { ...work.usage, ms: clock.now() - began },
    }) as AgentResult<Answer>;
  try {
    return resultOf(await work.run());
  } catch (error) {
    const stopped = stop.signal.aborted || (error as { code?: string } | undefined)?.code === "stopped";
    const answer = messageOf(stop.signal.aborted ? stop.signal.reason : error);
    if (!stopped)
      throw Object.assign(error instanceof Error ? error : new ModelError(answer), {
        result: resultOf({ status: "failed", answer }),
      });
    work.keepResults(["The run was stopped here. The rest of the reply did not run."]);
    return resultOf({ status: "failed", answer, stopped });
  } finally {
    for (const stopListening of unlink) stopListening();
    // This also closes a request that is still open.
    stop.abort();
    const { channels, held } = work.started.active;
    if (channels.length || held.length) await bus.stop();
  }
}
