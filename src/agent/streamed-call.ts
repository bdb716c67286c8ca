import { describeFault } from "../language/errors.ts";
import { type Parsed, Parser } from "../language/parser.ts";
import type { InTurn } from "../runtime/in-turn.ts";
import type { CallOutcome, ToolAnswer, ToolCalls } from "./tool-calls.ts";

const OPENING = /^\s*\{\s*"script"\s*:\s*"/;
/** The part of a JSON string's body that can be decoded now: it ends before a quote, or inside no escape. */
const DECODABLE = /^(?:[^"\\]|\\[^u]|\\u[\da-fA-F]{4})*/;

/**
 * One tool call whose input, `{"script":"…"}`, is still arriving. Each statement runs when its terminator has come.
 * Nothing is told when a call breaks off, so it never keeps the bus waiting, and its unfinished statement never runs.
 */
export class StreamedCall {
  readonly #calls: ToolCalls;
  readonly #inTurn: InTurn;
  readonly #signal: AbortSignal;
  readonly #parser: Parser;
  readonly #outcome: CallOutcome = { ok: true, skipped: [] };
  #json = "";
  #script: string | undefined;
  #answer: Promise<ToolAnswer> | undefined;

  constructor(calls: ToolCalls, inTurn: InTurn, signal: AbortSignal = new AbortController().signal) {
    this.#calls = calls;
    this.#inTurn = inTurn;
    this.#signal = signal;
    const verbs = calls.bus.offer().custom.map(({ verb }) => verb);
    this.#parser = new Parser((parsed) => void inTurn(() => this.#run(parsed)), { verbs });
  }

  /** Takes the next piece of the input's JSON. */
  push(piece: string): void {
    if (this.#answer) return;
    this.#json += piece;
    if (this.#script === undefined) {
      if (!OPENING.test(this.#json)) return;
      this.#json = this.#json.replace(OPENING, "");
      this.#script = "";
    }
    const [body = ""] = DECODABLE.exec(this.#json) ?? [];
    let text: string;
    try {
      text = JSON.parse(`"${body}"`);
    } catch {
      // The SDK will refuse this input, and tell the model why.
      return;
    }
    this.#json = this.#json.slice(body.length);
    this.#script += text;
    this.#parser.push(text);
    if (this.#json.startsWith('"')) this.#end();
  }

  /** Takes the whole script, runs what of it has not come in pieces, and gives the answer. */
  async finish(script: string): Promise<ToolAnswer> {
    const streamed = this.#script ?? "";
    const agrees = this.#answer ? script === streamed : script.startsWith(streamed);
    if (!this.#answer && agrees) this.#parser.push(script.slice(streamed.length));
    else if (!this.#answer) this.#parser.abandon();
    const answer = await (this.#answer ?? this.#end());
    const warning = "The input changed after its first statements had run. Only these ran:";
    return agrees ? answer : { ...answer, ok: false, text: `${warning}\n${answer.text}` };
  }

  #end(): Promise<ToolAnswer> {
    this.#parser.end();
    this.#answer = this.#inTurn(() => this.#calls.answer(this.#outcome, this.#signal));
    this.#answer.catch(() => {});
    return this.#answer;
  }

  async #run(parsed: Parsed): Promise<void> {
    const outcome = this.#outcome;
    if (parsed.kind === "options") return;
    if (!outcome.ok || outcome.ending) outcome.skipped.push(this.#calls.bus.redact(parsed.source));
    else if (parsed.kind === "malformed")
      Object.assign(outcome, { ok: false, faults: this.#calls.bus.redact(describeFault(parsed.fault)) });
    else {
      const { ok, faults, ending } = await this.#calls.run(parsed.source, { signal: this.#signal });
      Object.assign(outcome, { ok, faults, ending });
    }
  }
}
