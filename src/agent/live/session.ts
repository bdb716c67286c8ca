import type { Bus } from "../../runtime/bus.ts";
import { abortWith, type Clock, onAbort, systemClock, unlessAborted, within } from "../../runtime/clock.ts";
import type { BusEvent } from "../../runtime/events.ts";
import type { AgentMessage } from "../conversation.ts";
import { observeOrSayWhy } from "../feedback.ts";
import { MAX_FRUITLESS, type Outcome, outOfTurns, Started, supervise } from "../lifetime.ts";
import type { AgentEvent, AgentResult, LoopOptions, Usage } from "../options.ts";
import { estimateTokens } from "../tokens.ts";
import { Media } from "./media.ts";
import { Meter } from "./meter.ts";
import type { LiveLink, LiveModel, LivePart, SpeechEvent } from "./model.ts";
import { News } from "./news.ts";
import { livePrompts } from "./prompt.ts";
import { type Ran, Replies } from "./replies.ts";
import { WrittenReply } from "./written-reply.ts";

export type LiveEvent = AgentEvent | SpeechEvent;

export interface SessionOptions<Answer = string>
  extends Pick<LoopOptions<Answer>, "bus" | "task" | "system" | "schema" | "signal" | "ask" | "clock"> {
  model: LiveModel;
  /** The most messages to the model, each of which it replies to. Default 200. */
  maxTurns?: number;
  onEvent?: (event: LiveEvent) => void;
}

export const DEFAULT_LIVE_TURNS: number = 200;
/** How soon the model hears of a change or of a reply's progress. It doubles while the model finds nothing to do. */
const LOOK_MS = 500;
const SLOWEST_LOOK_MS = 8000;
/** Text breaks a reply off, so none is sent during one, unless the model has been silent for this long. */
const STALLED_MS = 1500;
const THINKING_MS = 30_000;
const IDLE_MS = 10_000;
const RECAP_MESSAGES = 12;
const NUDGE = "Nothing is happening. Go on, or end with done, fail or ask.";

/** Decides what a live model is told and when, and when its task is over. */
class Session {
  readonly messages: AgentMessage[] = [];
  readonly started: Started;
  readonly #options: SessionOptions<unknown>;
  readonly #bus: Bus;
  readonly #clock: Clock;
  readonly #stop = new AbortController();
  readonly #replies: Replies;
  readonly #meter = new Meter();
  #outcome: Outcome | undefined;
  #news = new News();
  #written: WrittenReply | undefined;
  #calls: string[] = [];
  /** Until then the model is taken to be giving a reply. */
  #busyUntil = 0;
  /** It has been sent text, and has not begun to reply. */
  #asked = false;
  #away = false;
  #forgot = false;
  /** When the model last replied or was told something. */
  #stirredAt = 0;
  #lookMs = LOOK_MS;
  #fruitless = 0;
  #wake: (() => void) | undefined;

  constructor(options: SessionOptions<unknown>, signal: AbortSignal) {
    this.#options = options;
    this.#bus = options.bus;
    this.#clock = options.clock ?? systemClock;
    this.started = new Started(options.bus);
    this.#replies = new Replies(options.bus, this.#stop.signal);
    abortWith(this.#stop, signal);
  }

  get usage(): Usage {
    return this.#meter.usage;
  }

  take(event: BusEvent): void {
    this.#news.take(event);
    this.#options.onEvent?.(event);
  }

  keepResults(remarks: string[] = []): void {
    const content = [...this.#news.account(this.started.active), ...remarks].join("\n");
    if (content) this.messages.push({ role: "user", content, feedback: true });
  }

  async run(): Promise<Outcome> {
    const { model, system, task, schema } = this.#options;
    const { signal } = this.#stop;
    const onPart = (part: LivePart): void => {
      try {
        if (!signal.aborted) this.#takePart(part);
      } catch (error) {
        this.#stop.abort(error);
      }
      this.#wake?.();
    };
    const request = { system: livePrompts(this.#bus.offer(), system), onPart, signal, clock: this.#clock };
    this.#meter.context = estimateTokens(request.system.writing);
    try {
      const [link] = await Promise.all([model(request), this.#observe(true)]);
      const media = new Media(link, this.#clock, signal);
      const content = this.#bus.mask([task, schema?.instruction].filter(Boolean).join("\n"));
      this.#send(link, { role: "user", content, screen: this.#news.feedback.screen.text });
      this.#relaySenses(media).catch((error) => this.#stop.abort(error));
      for (;;) await this.#tellWhenDue(link, media);
    } catch (error) {
      this.#endReply("the session is over");
      if (this.#outcome) return this.#outcome;
      throw error;
    }
  }

  #finish(outcome: Outcome): void {
    if (!this.#stop.signal.aborted) this.#outcome = outcome;
    this.#stop.abort();
  }

  async #relaySenses(media: Media): Promise<void> {
    const readings = this.#bus.senses?.listen({ live: true, defaults: true, observes: true });
    onAbort(this.#stop.signal, () => readings?.close());
    for await (const { lines, picture, sound } of readings ?? []) {
      if (this.#stop.signal.aborted) return;
      if (picture) media.show(picture);
      if (sound) media.hear(sound);
      if (!lines.length) continue;
      this.#news.readings.push(...lines);
      this.#news.urgent ||= !this.#replies.pending;
      this.#wake?.();
    }
  }

  #takePart(part: LivePart): unknown {
    const { onEvent } = this.#options;
    switch (part.type) {
      case "text":
        this.#replying(STALLED_MS);
        if (!this.#written) this.#run(this.#beginReply());
        this.#written?.push(part.text);
        this.#meter.wrote(part.text);
        return onEvent?.(part);
      case "call":
        this.#replying(THINKING_MS);
        this.#calls.push(part.id);
        this.messages.push({ role: "assistant", content: this.#bus.mask(part.script) });
        this.#run(part.script);
        this.#meter.wrote(part.script);
        return onEvent?.({ type: "text", text: part.script });
      case "said":
      case "sound":
      case "reasoning":
        // A transcript may trail the end of its reply.
        if (part.type !== "said") this.#replying(THINKING_MS);
        return onEvent?.(part);
      case "end":
        this.#replying(0);
        // With no text to cut, as after a malformed call, only this tells the model why nothing came of its reply.
        if (part.cut && !this.#written) this.#run(this.#beginReply());
        this.#endReply(part.cut);
        return onEvent?.({ type: "written" });
      case "interrupted":
        // Unless our own text did it, the person wants something else, and what is left of the reply must not run.
        if (!this.#asked) this.#interrupt();
        this.#endReply("it was interrupted");
        return onEvent?.(part);
      case "cancel":
        if (this.#calls.some((id) => part.ids.includes(id))) this.#interrupt();
        this.#calls = this.#calls.filter((id) => !part.ids.includes(id));
        return;
      case "away":
        this.#away = true;
        this.#calls = [];
        this.#replying(0);
        return this.#endReply("the connection was lost");
      case "back":
        this.#away = false;
        this.#forgot ||= !part.remembers;
        // It might otherwise do again what it has forgotten doing.
        if (this.#forgot) this.#replies.distrust();
        return;
      case "usage":
        return this.#meter.counted(part);
      case "failed":
        throw part.error;
      case "heard":
      case "retry":
        return onEvent?.(part);
    }
  }

  #replying(forMs: number): void {
    this.#asked = false;
    this.#stirredAt = this.#clock.now();
    this.#busyUntil = this.#stirredAt + forMs;
  }

  #interrupt(): void {
    this.#replying(0);
    if (!this.#replies.pending) return;
    this.#news.remarks.push("You were interrupted.");
    this.#replies.halt();
  }

  #beginReply(): WrittenReply {
    this.#written = new WrittenReply();
    return this.#written;
  }

  #endReply(cut?: string): void {
    if (this.#written?.text) this.messages.push({ role: "assistant", content: this.#bus.mask(this.#written.text) });
    this.#written?.end(cut);
    this.#written = undefined;
  }

  #run(reply: WrittenReply | string): void {
    this.#replies
      .add(reply, (ran) => this.#conclude(ran))
      .then(
        () => this.#wake?.(),
        (error) => this.#stop.abort(error),
      );
  }

  async #conclude({ ok, ending, remarks, acted, fruitful }: Ran): Promise<void> {
    const { ask, schema } = this.#options;
    const { signal } = this.#stop;
    if (fruitful) this.#lookMs = LOOK_MS;
    if (acted) this.#fruitless = fruitful ? 0 : this.#fruitless + 1;
    if (ending) await this.#bus.surface.settle("requests", signal);
    if (ending?.verb === "fail") return this.#finish({ status: "failed", answer: ending.text });
    if (ending?.verb === "ask") {
      const answer = await unlessAborted(ask?.(ending.text, signal), signal);
      if (answer === undefined && !this.#hearsPerson)
        return this.#finish({ status: "needs_input", answer: ending.text });
      remarks.push(answer === undefined ? "Wait for the answer." : `The user answers: ${this.#bus.mask(answer)}`);
    } else if (ending) {
      const { failed, dialog } = this.#news.feedback;
      if (dialog) remarks.push("A dialog is waiting for its answer.");
      const clean = ok && !failed && !remarks.length;
      const checked = clean ? await this.started.check(ending.text, schema) : { problem: "So done did not count." };
      if ("value" in checked) return this.#finish({ status: "done", answer: checked.value });
      remarks.push(checked.problem);
    }
    this.#news.remarks.push(...(acted && ok && !remarks.length ? ["All ran."] : remarks));
    this.#news.urgent ||= acted;
  }

  get #hearsPerson(): boolean {
    return !!this.#bus.senses?.isOn("voice");
  }

  get #mayTell(): boolean {
    const { pending, halting } = this.#replies;
    if (this.#away || halting || (this.#calls.length && pending)) return false;
    return this.#calls.length > 0 || this.#clock.now() >= this.#busyUntil;
  }

  get #mustTell(): boolean {
    return this.#forgot || (!this.#replies.pending && (this.#news.urgent || this.#calls.length > 0));
  }

  async #observe(whole: boolean): Promise<void> {
    const after = this.#mustTell || whole ? "quiet" : "navigation";
    const seen = await observeOrSayWhy(this.#bus, { whole, after, signal: this.#stop.signal });
    this.#news.feedback.see(seen);
  }

  /** Waits until there is reason to look, looks, and tells the model if there is anything to tell. */
  async #tellWhenDue(link: LiveLink, media: Media): Promise<void> {
    const clock = this.#clock;
    const { signal } = this.#stop;
    for (const lookAt = clock.now() + this.#lookMs; ; ) {
      const dueAt = this.#mustTell ? 0 : Math.max(lookAt, this.#stirredAt + LOOK_MS);
      if (this.#mayTell && clock.now() >= dueAt) break;
      const next = [dueAt, this.#busyUntil].filter((time) => time > clock.now());
      await within(clock, Math.min(...next), signal, (limit) => {
        return new Promise<void>((resolve) => {
          this.#wake = resolve;
          onAbort(limit, resolve);
        });
      });
    }
    const [forgot, settled] = [this.#forgot, this.#mustTell];
    await this.#observe(forgot || this.#news.feedback.needsWhole);
    signal.throwIfAborted();
    // If a reply has ended meanwhile, the screen is looked at again once that has come to rest.
    if (!this.#mayTell || forgot !== this.#forgot || settled !== this.#mustTell) return;
    const waits = this.#replies.pending || this.started.active.channels.length || this.#hearsPerson;
    if (!settled && !this.#news.any) {
      if (waits || clock.now() < this.#stirredAt + IDLE_MS) return;
      this.#fruitless++;
      this.#news.remarks.push(NUDGE);
    }
    if (!settled) this.#lookMs = Math.min(this.#lookMs * 2, SLOWEST_LOOK_MS);
    const { maxTurns = DEFAULT_LIVE_TURNS } = this.#options;
    if (this.usage.turns >= maxTurns) this.#finish(outOfTurns(maxTurns));
    else if (this.#fruitless < MAX_FRUITLESS) this.#tell(link, media);
    else if (this.#asked) this.#finish({ status: "failed", answer: "the model has stopped answering" });
    else this.#finish({ status: "failed", answer: `${MAX_FRUITLESS} replies in a row led nowhere` });
  }

  #tell(link: LiveLink, media: Media): void {
    const { feedback, screen } = this.#news;
    const lines = this.#news.account(this.started.active);
    if (this.#replies.pending) lines.push("Your statements are still running. New ones will follow them.");
    const picture = feedback.images.at(-1);
    if (picture) media.showNow(picture);
    const content = lines.join("\n") || (screen ? "" : "Nothing ran.");
    this.#options.onEvent?.({ type: "feedback", text: [content, screen].filter(Boolean).join("\n") });
    this.#send(link, { role: "user", content, screen, feedback: true });
  }

  #send(link: LiveLink, message: AgentMessage): void {
    const text = [this.#forgot && this.#recap(), message.content, message.screen].filter(Boolean).join("\n");
    const { dialog } = this.#news.feedback;
    this.#news = new News();
    this.#news.feedback.dialog = dialog && "told";
    this.messages.push(message);
    this.#replies.resume();
    this.#replying(THINKING_MS);
    [this.#asked, this.#forgot] = [true, false];
    const promptTokens = this.#meter.sent(text);
    this.#options.onEvent?.({ type: "turn", turn: this.usage.turns, promptTokens });
    const calls = this.#calls.splice(0);
    for (const id of calls) link.answer(id, id === calls.at(-1) ? text : "See the answer to your last call.");
    if (!calls.length) link.tell(text);
  }

  /** The task, and the last of what the model was told, without the listings. */
  #recap(): string {
    const [task, ...told] = this.messages.filter(({ role, content }) => role === "user" && content);
    const history = told.slice(-RECAP_MESSAGES).map(({ content }) => content);
    return `The connection was renewed. The task is still: ${task?.content}\nThis has happened already; do not repeat it:\n${history.join("\n")}`.trimEnd();
  }
}

/** Lets a live model work on a task. It rejects as `runLoop` does. */
export function runSession<Answer = string>(options: SessionOptions<Answer>): Promise<AgentResult<Answer>> {
  return supervise(options, (signal) => new Session(options, signal));
}
