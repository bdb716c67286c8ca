import type { Position } from "./errors.ts";
import { BEFORE_KEY } from "./keys.ts";
import { literal, unquote, VARIABLE } from "./strings.ts";

export interface Token extends Position {
  /** `end` is a newline or `;`. `open` is a string with no closing quote, and `glued` is text right after one. */
  kind: "word" | "string" | "open" | "glued" | "comment" | "{" | "}" | "|" | "end";
  text: string;
}

/** With the invisible marks that chat windows and word processors leave in copied text. */
const SPACE = /[\s\u200b\u200e\u200f\u2060]/;
/** These end a statement as a newline does, but are text inside a string. */
const BREAKS = "\r\v\f\u2028\u2029";
const NO_BREAK_SPACE = "\u00a0";
const FENCE = /^(`{3,}|~{3,})(action|clx)?$/i;
const PREFIX = /^(@.*:|try|\$\w+|=)$/;
const CLOSERS: Record<string, string> = { '"': '"', "'": "'", "“": "”“", "”": "”", "„": "“”", "‘": "’", "’": "’" };

/**
 * Cuts text into tokens, one character at a time and with no look-ahead, so that where a stream is split cannot
 * matter. It knows two verbs, since they change what a character means: `k`, whose key may be punctuation, and `!`.
 */
export class Lexer {
  /** The text since the last `takeSource`. */
  source: string = "";
  #sourceEnd = 0;
  #line = 1;
  #column = 0;
  #previous = "";
  #state: "between" | "word" | "string" | "closed" | "comment" | "shell" = "between";
  #text = "";
  #start: Position = { line: 1, column: 1 };
  #closers = "";
  #escapes: "yes" | "unless-path" | "no" = "no";
  #afterBackslash = false;
  /** The last gap between words. Where that was a no-break space, so was every space of the text that was pasted. */
  #gap = "";
  /** This line began with a fence's marks, which its tag may follow. */
  #fenced = false;
  /** Empty until this command's verb has been read. */
  #verb = "";
  #tokens = 0;
  #arguments = 0;
  readonly #emit: (token: Token) => void;

  constructor(emit: (token: Token) => void) {
    this.#emit = emit;
  }

  /** Whether a statement has begun and has had no terminator. */
  get unfinished(): boolean {
    return this.#sourceEnd > 0 || (this.#state !== "between" && this.#state !== "comment");
  }

  /** The statement's text up to its last token. */
  takeSource(): string {
    const source = this.source.slice(0, this.#sourceEnd).trim();
    this.source = "";
    this.#sourceEnd = 0;
    return source;
  }

  read(char: string): void {
    const secondOfPair = char === "\n" && this.#previous === "\r" && this.#state === "between";
    this.#previous = char;
    if (secondOfPair) return;
    this.#column++;
    // After `!`, a `$` that looked like the shell's may turn out to mark a string.
    if (char === '"' && this.#state === "shell" && this.#text === "$") this.#state = "word";
    if (char === "\n" || (this.#state !== "string" && BREAKS.includes(char))) this.#endLine(char);
    else if (this.#state === "string") this.#readString(this.#plain(char));
    else if (this.#state === "comment" || this.#state === "shell") this.#text += this.#plain(char);
    else if (SPACE.test(char)) {
      this.#gap = char;
      this.#readSpace();
    } else this.#readMark(char);
    if (this.source || this.#sourceEnd || this.#state !== "between") this.source += char === "\r" ? "\n" : char;
  }

  #plain(char: string): string {
    return char === NO_BREAK_SPACE && this.#gap === char ? " " : char;
  }

  #begin(state: "word" | "string" | "comment" | "shell", text: string): void {
    this.#state = state;
    this.#text = text;
    this.#start = { line: this.#line, column: this.#column };
  }

  /** `unread` is how many of the token's characters have yet to reach `source`. */
  #finish(kind: Token["kind"], text: string, unread: number = 0): void {
    this.#state = "between";
    if (kind !== "comment") {
      this.#sourceEnd = this.source.length + unread;
      this.#tokens++;
      if (this.#verb) this.#arguments++;
      else if (kind !== "word" || !PREFIX.test(text)) this.#verb = kind === "word" ? text : kind;
    }
    this.#emit({ kind, text, ...this.#start });
  }

  #finishWord(): void {
    if (this.#state !== "word") this.#state = "between";
    else if (!this.#tokens && FENCE.test(this.#fenced ? `~~~${this.#text}` : this.#text)) {
      this.#fenced = true;
      this.#finish("comment", "");
    } else this.#finish("word", this.#text);
  }

  #punctuation(kind: "{" | "}" | "|" | "end"): void {
    this.#finishWord();
    if (kind !== "end") this.#sourceEnd = this.source.length + 1;
    this.#verb = this.#gap = "";
    this.#fenced = false;
    this.#tokens = this.#arguments = 0;
    this.#emit({ kind, text: kind, line: this.#line, column: this.#column });
  }

  get #awaitsKey(): boolean {
    return this.#verb === "k" && !this.#arguments;
  }

  #endLine(char: string): void {
    if (this.#state === "comment") this.#finish("comment", this.#text);
    else if (this.#state === "shell") this.#finish("string", this.#text.trimEnd());
    else if (this.#state === "string") {
      const loneQuote = this.#awaitsKey && !this.#text.trim() && this.#closers.length === 1 && this.#closers < "~";
      this.#finish(loneQuote ? "word" : "open", loneQuote ? this.#closers : this.#text);
    } else this.#readSpace();
    this.#punctuation("end");
    // Editors count no other break as a line.
    if (char !== "\n" && char !== "\r") return;
    this.#line++;
    this.#column = 0;
  }

  #readSpace(): void {
    if (this.#state === "word" && this.#text === "#" && !this.#awaitsKey) this.#state = "comment";
    else this.#finishWord();
  }

  #readString(char: string): void {
    if (this.#afterBackslash && this.#escapes === "unless-path" && this.#text.length === 3 && char !== "\\") {
      if (/^[a-z]:/i.test(this.#text)) this.#escapes = "no";
    }
    const escaped = this.#afterBackslash && this.#escapes !== "no";
    this.#afterBackslash = char === "\\" && !escaped;
    if (escaped || !this.#closers.includes(char)) this.#text += char;
    else {
      this.#finish("string", this.#escapes === "no" ? literal(this.#text) : unquote(this.#text), 1);
      this.#state = "closed";
    }
  }

  #readMark(char: string): void {
    const word = this.#state === "word" ? this.#text : "";
    const closers = CLOSERS[char];
    const marked = char === '"' && (word === "$" || word === "!$");
    if (closers && this.#state !== "closed" && (!word || word === "!" || marked)) {
      if (word[0] === "!") this.#finish("word", "!");
      this.#begin("string", "");
      this.#closers = closers;
      this.#escapes = "'‘’".includes(char) ? "no" : marked ? "yes" : "unless-path";
      this.#afterBackslash = false;
    } else if (this.#verb === "!" && !this.#arguments) this.#begin("shell", char);
    else if (";{}|".includes(char) && !(this.#awaitsKey && word.length < 64 && BEFORE_KEY.test(word))) {
      this.#punctuation(char === ";" ? "end" : (char as "{" | "}" | "|"));
    } else if (this.#state === "closed") {
      this.#begin("word", char);
      this.#finish("glued", char, 1);
    } else if (word) this.#extendWord(char);
    else if (char === "#" && !this.#tokens) this.#begin("comment", "");
    else {
      this.#begin("word", char);
      if (!this.#verb && "!?=".includes(char)) this.#finish("word", char, 1);
    }
  }

  /** The prefixes `@name:` and `$name=` and the `>>` need no space after them. */
  #extendWord(char: string): void {
    if (char === "=" && !this.#verb && this.#text.length < 256 && VARIABLE.test(this.#text)) {
      this.#finishWord();
      this.#readMark(char);
      return;
    }
    this.#text += char;
    const isChannel = char === ":" && !this.#verb && this.#text.length < 256 && this.#text[0] === "@";
    if (isChannel || this.#text === ">>") this.#finish("word", this.#text, 1);
  }
}
