import type { Tokens } from "../model.ts";
import type { Usage } from "../options.ts";
import { estimateTokens } from "../tokens.ts";

/** A session's tokens. The server counts a reply when it is over, so the last one is often our estimate. */
export class Meter {
  /** The size of the session so far, all of which is read again for each reply. */
  context: number = 0;
  readonly #counted = { turns: 0, inputTokens: 0, outputTokens: 0, cachedTokens: 0 };
  #uncounted = { input: 0, output: 0 };

  get usage(): Usage {
    const { input, output } = this.#uncounted;
    const { inputTokens, outputTokens } = this.#counted;
    const totals = { inputTokens: inputTokens + input, outputTokens: outputTokens + output };
    return { ...this.#counted, ...totals, estimated: input + output > 0, ms: 0 };
  }

  /** Gives the size of the prompt that the text completes. */
  sent(text: string): number {
    this.#counted.turns++;
    this.context += estimateTokens(text);
    this.#uncounted.input += this.context;
    return this.context;
  }

  wrote(text: string): void {
    this.#uncounted.output += estimateTokens(text);
  }

  counted(tokens: Tokens): void {
    for (const kind of ["inputTokens", "outputTokens", "cachedTokens"] as const) this.#counted[kind] += tokens[kind];
    this.context = tokens.inputTokens + tokens.outputTokens;
    this.#uncounted = { input: 0, output: 0 };
  }
}
