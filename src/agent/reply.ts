import { REASONING_END } from "../language/reply-reader.ts";
import { type Clock, sleepUntil } from "../runtime/clock.ts";
import { boundedReply } from "./bounded-reply.ts";
import { ModelError, type ModelRequest, type StreamModel, type Tokens } from "./model.ts";

export type ReplyEvent =
  /** The reply as the model writes it, before any of it has run. Nothing in it is masked. */
  | { type: "text"; text: string }
  | { type: "reasoning"; text: string }
  /** The reply has arrived whole. Its statements may still be running. */
  | { type: "written" }
  | { type: "retry"; inMs: number; reason: string };

export interface ReplyOptions {
  raw: boolean;
  startsInReasoning: boolean;
  clock: Clock;
  emit(event: ReplyEvent): void;
}

export const BACKOFF_MS: number[] = [500, 2000, 5000, 15_000, 30_000];
const LONGEST_WAIT_MS = 120_000;
const REASONING_START = /^\s*<(think|thinking|thought|reasoning)>/;

/** One reply of a model: its text for the bus to read, and afterwards what it came to. */
export class Reply implements AsyncIterable<string> {
  usage: Partial<Tokens> = {};
  /** Why it did not end cleanly. */
  broke: { error: unknown } | undefined;
  #text = "";
  /** The text may begin in reasoning. It does not once the server has sent some apart. */
  #held: boolean;
  readonly #options: ReplyOptions;
  readonly #pieces: AsyncGenerator<string>;

  constructor(model: StreamModel, request: ModelRequest, options: ReplyOptions) {
    this.#options = options;
    this.#held = options.startsInReasoning;
    const pieces = this.#read(model, request);
    this.#pieces = options.raw ? this.#pastReasoning(pieces) : pieces;
  }

  /** All that the model wrote. */
  get text(): string {
    return this.#text;
  }

  /** What is worth sending back to it: the text without the reasoning at its start. */
  get said(): string {
    const reasons = this.#held || REASONING_START.test(this.#text);
    const end = reasons ? REASONING_END.exec(this.#text) : null;
    return (end ? this.#text.slice(end.index + end[0].length) : this.#text).trim();
  }

  /** A reader that leaves early does not end the reply, since the usage comes last. */
  [Symbol.asyncIterator](): AsyncIterator<string> {
    return { next: this.#pieces.next.bind(this.#pieces) };
  }

  /** Reads whatever the bus did not. */
  async finish(): Promise<void> {
    try {
      while (!(await this.#pieces.next()).done);
    } catch {
      // It is in `broke`.
    }
  }

  async *#read(model: StreamModel, request: ModelRequest): AsyncGenerator<string> {
    const { clock, emit } = this.#options;
    for (let attempt = 0; ; attempt++) {
      try {
        for await (const part of boundedReply(model, request, clock)) {
          if (typeof part === "string") {
            this.#text += part;
            emit({ type: "text", text: part });
            yield part;
          } else if (part.type === "usage") this.usage = part;
          else {
            emit(part);
            // The server sorts reasoning from the reply itself, so the reply need not be held back.
            if (!this.#held || this.#text) continue;
            this.#held = false;
            yield "</think>";
          }
        }
        emit({ type: "written" });
        return;
      } catch (error) {
        const inMs = this.#retryIn(error, attempt);
        if (inMs === undefined || request.signal.aborted) {
          this.broke = { error };
          // The bus drops the unfinished statement of a stream that throws. With no text, there is none.
          if (this.#text) throw error;
          return;
        }
        emit({ type: "retry", inMs, reason: (error as Error).message });
        await sleepUntil(clock, clock.now() + inMs, request.signal);
      }
    }
  }

  /** Once any text has come, some of it may have run, and asking again could run it twice. */
  #retryIn(error: unknown, attempt: number): number | undefined {
    if (this.#text || !(error instanceof ModelError) || error.kind !== "busy" || attempt >= BACKOFF_MS.length)
      return undefined;
    const wait = error.retryAfterMs ?? (BACKOFF_MS[attempt] as number);
    return wait <= LONGEST_WAIT_MS ? wait : undefined;
  }

  /** Raw mode has no fences to keep reasoning from running. No statement begins with `<`, so none is delayed. */
  async *#pastReasoning(pieces: AsyncIterable<string>): AsyncGenerator<string> {
    let held: string | undefined = "";
    for await (const piece of pieces) {
      if (held === undefined) {
        yield piece;
        continue;
      }
      held += piece;
      const reasons: boolean = this.#options.startsInReasoning || /^\s*(<|$)/.test(held);
      const end = reasons && piece.includes(">") ? REASONING_END.exec(held) : null;
      if (reasons && !end) continue;
      yield held.slice(end ? end.index + end[0].length : 0);
      held = undefined;
    }
    if (held && !REASONING_START.test(held)) yield held;
  }
}
