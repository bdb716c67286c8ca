import type { Command } from "./commands.ts";
import type { Token } from "./lexer.ts";

/** When a role word makes one target with the next token: if that is a string, never, or also if it is a word. */
export type Pairing = "string" | "never" | "word";

/** A cursor over one command's arguments, which remembers the furthest point that any form reached. */
export class Arguments {
  index: number = 0;
  /** Characters of the current word that a prefix (`!`, `d:`, `~`) has taken. */
  skip: number = 0;
  pairing: Pairing = "string";
  furthest: number = -1;
  /** What would have been accepted at `furthest`, and the words that it may be a slip for. */
  expected: Set<string> = new Set();
  choices: string[] = [];
  readonly tokens: Token[];
  readonly body: Command[] | undefined;

  constructor(tokens: Token[], body: Command[] | undefined) {
    this.tokens = tokens;
    this.body = body;
  }

  get left(): number {
    return this.tokens.length - this.index;
  }

  /** The token's text if it is a bare word, and otherwise nothing. */
  word(ahead: number = 0): string {
    const token = this.tokens[this.index + ahead];
    return token?.kind === "word" ? token.text.slice(ahead ? 0 : this.skip) : "";
  }

  isString(ahead: number = 0): boolean {
    return this.tokens[this.index + ahead]?.kind === "string";
  }

  take(): string {
    const text = this.tokens[this.index++]?.text.slice(this.skip) ?? "";
    this.skip = 0;
    return text;
  }

  /** Takes the current word if it is this one. */
  accept(word: string): boolean {
    return this.word() === word && !!this.take();
  }

  /** Takes the start of the current word, or all of it. */
  acceptPrefix(prefix: string): boolean {
    if (!this.word().startsWith(prefix)) return false;
    if (!this.accept(prefix)) this.skip += prefix.length;
    return true;
  }

  /** With no description, it is the choices that were expected. */
  miss(expected: string | undefined, choices: string[] = []): undefined {
    if (this.index > this.furthest) {
      this.furthest = this.index;
      this.expected = new Set();
      this.choices = [];
    }
    if (this.index === this.furthest) {
      for (const what of expected ? [expected] : choices) this.expected.add(what);
      this.choices.push(...choices);
    }
  }
}
