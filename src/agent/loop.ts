import type { Bus } from "../runtime/bus.ts";
import { onAbort, systemClock, unlessAborted } from "../runtime/clock.ts";
import { SetupError } from "../runtime/errors.ts";
import type { BusEvent } from "../runtime/events.ts";
import type { Readings } from "../runtime/senses.ts";
import { type AgentMessage, Conversation } from "./conversation.ts";
import { Feedback, observeOrSayWhy, oneLine } from "./feedback.ts";
import { MAX_FRUITLESS, type Outcome, outOfTurns, Started, supervise } from "./lifetime.ts";
import { ModelError } from "./model.ts";
import type { AgentEvent, AgentResult, LoopOptions, Usage } from "./options.ts";
import { systemPrompt } from "./prompt.ts";
import { Reply } from "./reply.ts";
import { estimateTokens, messageTokens } from "./tokens.ts";
import { countUsage, shortfall } from "./usage.ts";
import { judge, type Turn } from "./verdict.ts";

export const DEFAULT_MAX_TURNS: number = 30;
export const DEFAULT_CONTEXT_TOKENS: number = 32_000;
const REPLY_TOKENS = 4000;
const LEAST_ROOM = 300;
const RESULT_TOKENS = 6000;
/** With less room than this, listings are made shorter than they are by default. */
const AMPLE_ROOM = 4500;
/** In one turn. A clock that ticks would otherwise fill the context. */
const BACKGROUND_LOOKS = 3;

class Loop {
  readonly usage: Usage = { turns: 0, inputTokens: 0, outputTokens: 0, cachedTokens: 0, estimated: false, ms: 0 };
  readonly conversation: Conversation;
  readonly started: Started;
  readonly #options: LoopOptions<unknown>;
  readonly #bus: Bus;
  readonly #signal: AbortSignal;
  readonly #system: string;
  readonly #room: number;
  readonly #readings: Readings | undefined;
  #feedback: Feedback;
  /** The last reply that acted went wrong, and none has put that right. */
  #unresolved = false;
  #fruitless = 0;
  #backgroundLooks = 0;
  #observed: Promise<void> = Promise.resolve();
  #warned = false;

  constructor(options: LoopOptions<unknown>, signal: AbortSignal) {
    const { bus, raw, system, contextTokens = DEFAULT_CONTEXT_TOKENS, responseTokens } = options;
    this.#options = options;
    this.#bus = bus;
    this.#signal = signal;
    this.#system = system ?? systemPrompt(bus.offer(), { raw });
    const reserved = responseTokens ?? Math.min(REPLY_TOKENS, Math.floor(contextTokens / 4));
    this.#room = contextTokens - reserved - estimateTokens(this.#system);
    if (!(this.#room >= LEAST_ROOM))
      throw new SetupError(
        `a context of ${contextTokens} tokens leaves no room beside the prompt and the reply; raise it`,
      );
    this.conversation = new Conversation(options.messages ?? [], this.#room);
    this.started = new Started(bus);
    this.#feedback = this.#newFeedback();
    this.#readings = bus.senses?.listen({ defaults: true, observes: true });
    onAbort(signal, () => this.#readings?.close());
  }

  get messages(): AgentMessage[] {
    return this.conversation.messages;
  }

  take(event: BusEvent): void {
    this.#feedback.take(event);
    if (event.type === "surface" && event.kind === "change") this.#watchBackground(event.text);
    this.#emit(event);
  }

  async run(): Promise<Outcome> {
    const { task, schema, maxTurns = DEFAULT_MAX_TURNS } = this.#options;
    const content = this.#bus.mask([task, schema?.instruction].filter(Boolean).join("\n"));
    await this.#observe(true);
    await this.#sense();
    const { screen, readings } = this.#feedback;
    const seen = [screen.text, ...readings].join("\n");
    this.conversation.add({ role: "user", content, screen: seen, ...this.#images() }, true);
    this.#feedback = this.#newFeedback();
    while (this.usage.turns < maxTurns) {
      const outcome = await this.#conclude(await this.#takeTurn());
      if (outcome) return outcome;
    }
    return outOfTurns(maxTurns);
  }

  /** Keeps what the last reply did, for a run that goes on from these messages. */
  keepResults(remarks: string[] = []): void {
    const content = [...this.#feedback.lines, ...remarks].join("\n");
    if (content) this.conversation.add({ role: "user", content, feedback: true });
  }

  #emit(event: AgentEvent): void {
    this.#options.onEvent?.(event);
  }

  #newFeedback(): Feedback {
    return new Feedback(Math.min(RESULT_TOKENS, Math.floor(this.#room / 3)));
  }

  async #takeTurn(): Promise<Turn> {
    const { model, raw = false, responseTokens, clock = systemClock } = this.#options;
    const { startsInReasoning = model.startsInReasoning ?? false } = this.#options;
    const signal = this.#signal;
    const request = { system: this.#system, ...this.conversation.toSend(), maxTokens: responseTokens, signal };
    const promptTokens = request.messages.reduce(
      (sum, each) => sum + messageTokens(each),
      estimateTokens(this.#system),
    );
    signal.throwIfAborted();
    this.#emit({ type: "turn", turn: ++this.usage.turns, promptTokens });
    const reply = new Reply(model, request, { raw, startsInReasoning, clock, emit: this.#emit.bind(this) });
    let prose = "";
    const onEvent = (event: BusEvent): void => {
      if (event.type === "prose") prose += event.text;
    };
    this.#backgroundLooks = BACKGROUND_LOOKS;
    const report = await this.#bus.stream(reply, { raw, startsInReasoning, signal, observeWaits: true, onEvent });
    this.#backgroundLooks = 0;
    this.#options.onReport?.(report);
    if (report.error?.code !== "stopped") await unlessAborted(reply.finish(), signal).catch(() => {});
    const error = reply.broke?.error;
    const unanswered = reply.broke && !reply.text && !(error instanceof ModelError && error.kind === "limit");
    if (!unanswered) countUsage(this.usage, reply, promptTokens);
    if (reply.said) this.conversation.add({ role: "assistant", content: this.#bus.mask(reply.said) });
    signal.throwIfAborted();
    if (report.error?.code === "stopped") throw report.error;
    if (unanswered) throw error;
    const warning = !this.#warned && shortfall(request, reply.usage.inputTokens);
    if (warning) this.#emit({ type: "warning", text: warning });
    this.#warned ||= !!warning;
    // The last input's request may still be on its way, and a host may close the surface as soon as it has an answer.
    if (report.ending) await this.#bus.surface.settle("requests", signal);
    const verbs = this.#bus.offer().custom.map(({ verb }) => verb);
    return { reply, report, feedback: this.#feedback, prose, raw, verbs };
  }

  /** Gives the outcome if the turn ends the task. Otherwise it tells the model how the turn went. */
  async #conclude(turn: Turn): Promise<Outcome | undefined> {
    const { ending, results } = turn.report;
    const { remarks, clean, acted } = judge(turn);
    const prose = this.#bus.mask(turn.prose.trim());
    if (ending?.verb === "fail") return { status: "failed", answer: ending.text };
    if (ending?.verb === "ask") return this.#ask(ending.text, remarks);
    if (!acted && clean && this.#unresolved) return { status: "failed", answer: prose };
    if (acted) this.#unresolved = !clean;
    if (clean && (ending || !acted)) {
      const checked = await this.started.check(ending?.text || prose, this.#options.schema);
      if ("value" in checked) return { status: "done", answer: checked.value };
      remarks.push(checked.problem);
    } else if (ending) remarks.push("So done did not count.");
    this.#fruitless = results.some(({ command }) => command && command.type !== "done") ? 0 : this.#fruitless + 1;
    if (this.#fruitless < MAX_FRUITLESS) return void (await this.#tell(remarks, clean && !remarks.length));
    const last = oneLine(remarks[0] ?? turn.report.error?.message ?? "The action block was empty.", 400);
    return { status: "failed", answer: `${MAX_FRUITLESS} replies in a row led nowhere. The last: ${last}` };
  }

  async #ask(question: string, remarks: string[]): Promise<Outcome | undefined> {
    const answer = await unlessAborted(this.#options.ask?.(question, this.#signal), this.#signal);
    if (answer === undefined) {
      this.keepResults(remarks);
      return { status: "needs_input", answer: question };
    }
    await this.#tell(remarks, false, `The user answers: ${this.#bus.mask(answer)}`);
    return undefined;
  }

  /** What comes and goes while the model writes is in no later listing. Each change is still told only once. */
  #watchBackground(mark: string): void {
    if (this.#backgroundLooks-- > 0) this.#observe(false, ` ${mark}`).catch(() => {});
  }

  /** Observations take turns, so that each counts from the one before it. */
  #observe(whole: boolean, when?: string): Promise<void> {
    const budget = this.#room < AMPLE_ROOM ? Math.floor(this.#room / 3) : undefined;
    this.#observed = this.#observed
      .then(() => observeOrSayWhy(this.#bus, { whole, budget, signal: this.#signal }))
      .then((seen) => this.#feedback.see(seen, when));
    return this.#observed;
  }

  async #sense(): Promise<void> {
    this.#feedback.sense(await this.#readings?.take(this.#signal));
  }

  #images(): Pick<AgentMessage, "images"> {
    const { images } = this.#feedback;
    return images.length ? { images: images.map(({ mediaType, data }) => ({ mediaType, data })) } : {};
  }

  async #tell(remarks: string[], allRan: boolean, userSays?: string): Promise<void> {
    const feedback = this.#feedback;
    const compose = (): AgentMessage => {
      const lines = [
        ...feedback.account({ allRan, counts: !userSays, remarks, active: this.started.active }),
        userSays,
      ];
      return {
        role: "user",
        content: lines.filter(Boolean).join("\n"),
        ...(feedback.screen.text && { screen: feedback.screen.text }),
        ...this.#images(),
        ...(!userSays && { feedback: true }),
      };
    };
    await this.#observe(feedback.needsWhole);
    await this.#sense();
    if (!feedback.screen.whole && this.conversation.wouldOverflow(compose())) await this.#observe(true);
    const message = compose();
    this.#feedback = this.#newFeedback();
    this.#feedback.dialog = feedback.dialog && "told";
    this.conversation.add(message, feedback.screen.whole);
    this.#emit({ type: "feedback", text: [message.content, message.screen].filter(Boolean).join("\n\n") });
  }
}

/**
 * Lets a model work on a task, turn by turn, running each statement as it is written. It rejects only if the model
 * cannot be reached or the options are bad; the error's `result` then holds the messages and usage so far.
 */
export function runLoop<Answer = string>(options: LoopOptions<Answer>): Promise<AgentResult<Answer>> {
  return supervise(options, (signal) => new Loop(options, signal));
}
