import { setTimeout as sleep } from "node:timers/promises";
import { countTokens, decode, encode } from "gpt-tokenizer/encoding/o200k_base";

export const FIRST_TOKEN_MS: number = 400;
export const TOKENS_A_SECOND: number = 60;

/** A scripted model's pace and its bill. Every tool gets one of these for each task. */
export class PacedModel {
  turns = 0;
  /** Every request's tokens, as a provider bills them, and every reply's. */
  tokens = 0;
  written = 0;
  /** How long the last reply took to write. */
  lastMs = 0;

  /** Gives `reply` token by token, each at its own deadline. */
  async *write(context: string[], reply: string): AsyncGenerator<string> {
    const began = performance.now();
    const tokens = encode(reply);
    this.turns++;
    this.written += tokens.length;
    this.tokens += context.reduce((sum, text) => sum + countTokens(text), tokens.length);
    for (const [index, token] of tokens.entries()) {
      await sleep(Math.max(0, began + FIRST_TOKEN_MS + (index * 1000) / TOKENS_A_SECOND - performance.now()));
      yield decode([token]);
    }
    this.lastMs = performance.now() - began;
  }

  async writeWhole(context: string[], reply: string): Promise<string> {
    let text = "";
    for await (const piece of this.write(context, reply)) text += piece;
    return text;
  }
}
