/** A piece of a model's reply. `action` is text inside an action block; reasoning gives no piece at all. */
export type ReplyPiece = { kind: "prose" | "action"; text: string } | { kind: "open" | "close" };

export interface ReplyOptions {
  /** The model may begin in reasoning with no opening tag, so nothing runs until `</think>` or the reply's end. */
  startsInReasoning?: boolean;
}

const TAGS = ["think", "thinking", "thought", "reasoning"].flatMap((name) => [`<${name}>`, `</${name}>`]);
const FENCE = /^([ \t]*)(`{3,}(?!.*`)|~{3,})\s*(.*?)\s*$/s;
const MAY_BE_FENCE = /^[ \t]*(`{0,2}$|~{0,2}$|```|~~~)/;
const MAX_FENCE_LINE = 200;
/** The tag that ends reasoning. */
export const REASONING_END: RegExp = /<\/(?:think|thinking|thought|reasoning)>/;
const STRING = /(?<!\S)(?:"(?:\\.|[^"\\])*"|'[^']*'|“[^“”]*”)/g;

/** Sorts a streamed reply into prose and action blocks. It holds back only what may be the start of a fence or tag. */
export class ReplyReader {
  readonly #emit: (piece: ReplyPiece) => void;
  #state: "prose" | "quoted" | "action" | "reasoning" | "undecided";
  /** The open fence's marks, or the tag that ends the reasoning. */
  #closer = "";
  /** Fences opened inside a quoted one. Models nest them without lengthening the outer. */
  #depth = 0;
  /** The line so far, while it may be a fence. */
  #line: string | undefined = "";
  #held = "";
  #undecided = "";
  /** While undecided: the same text, read as if it held no reasoning. */
  readonly #plain: ReplyReader | undefined;
  #out = "";

  constructor(emit: (piece: ReplyPiece) => void, options: ReplyOptions = {}) {
    this.#emit = emit;
    this.#state = options.startsInReasoning ? "undecided" : "prose";
    if (options.startsInReasoning) this.#plain = new ReplyReader(() => {});
  }

  push(text: string): void {
    for (let index = 0; index < text.length; index++) this.#read(text[index] as string);
    this.#flush();
  }

  /** The reply ended cleanly. After a cut, do not call this: what is held back must never run. */
  end(): void {
    if (this.#state === "undecided") this.#decide();
    if (this.#state === "undecided") this.#resume(this.#undecided);
    if (this.#state === "action") {
      this.#read("\n");
      if (this.#state === "action") this.#enter("prose");
    } else if (this.#state !== "reasoning") this.#out += (this.#line ?? "") + this.#held;
    this.#flush();
  }

  #flush(): void {
    if (this.#out) this.#emit({ kind: this.#state === "action" ? "action" : "prose", text: this.#out });
    this.#out = "";
  }

  #enter(state: "prose" | "action" | "reasoning"): void {
    this.#flush();
    if (this.#state === "action") this.#emit({ kind: "close" });
    if (state === "action") this.#emit({ kind: "open" });
    this.#state = state;
    this.#line = this.#held = "";
  }

  #resume(text: string): void {
    this.#undecided = "";
    this.#enter("prose");
    this.push(text);
  }

  #read(char: string): void {
    if (this.#state === "action") this.#readAction(char);
    else if (this.#state === "reasoning") this.#completesTag(char) === this.#closer && this.#enter("prose");
    else if (this.#state === "undecided") this.#readUndecided(char, this.#plain as ReplyReader);
    else if (this.#line === undefined) this.#readProse(char);
    else if (char === "\n") this.#endLine(this.#line);
    else {
      const line = this.#line + char;
      this.#line = line.length < MAX_FENCE_LINE && MAY_BE_FENCE.test(line) ? line : undefined;
      if (this.#line !== undefined) return;
      // A very long opening line still opens a fence.
      if (this.#state === "prose" && FENCE.test(line)) this.#openQuoted(FENCE.exec(line)?.[2] as string);
      this.#out += line.slice(0, -1);
      this.#readProse(char);
    }
  }

  #openQuoted(marks: string): void {
    this.#state = "quoted";
    this.#closer = marks;
    this.#depth = 0;
  }

  #endLine(line: string): void {
    const [, indent = "", marks, info] = FENCE.exec(line) ?? [];
    this.#line = "";
    if (marks && this.#state === "prose" && /^ {0,3}$/.test(indent) && info?.toLowerCase() === "action") {
      this.#closer = marks;
      this.#enter("action");
      return;
    }
    this.#out += `${line}\n`;
    if (marks && this.#state === "prose") this.#openQuoted(marks);
    else if (marks?.startsWith(this.#closer)) {
      this.#depth += info ? 1 : -1;
      if (this.#depth < 0) this.#state = "prose";
    }
  }

  #readProse(char: string): void {
    const text = this.#held + char;
    this.#held = "";
    if (this.#state === "prose" && TAGS.includes(text)) {
      this.#closer = text.replace("<", "</");
      this.#enter(text[1] === "/" ? "prose" : "reasoning");
    } else if (this.#state === "prose" && text[0] === "<" && TAGS.some((tag) => tag.startsWith(text)))
      this.#held = text;
    else if (text.length > 1) {
      this.#out += text.slice(0, -1);
      this.#readProse(char);
    } else {
      this.#out += char;
      if (char === "\n") this.#line = "";
    }
  }

  /** Gives the text since the last `<`, while that is short enough to be a tag. */
  #completesTag(char: string): string {
    this.#held = char === "<" ? char : this.#held && this.#held.length < 12 ? this.#held + char : "";
    return this.#held;
  }

  /** An opening tag settles nothing, since reasoning may well mention one. In a block, the line's end settles it. */
  #readUndecided(char: string, plain: ReplyReader): void {
    const closes = REASONING_END.test(this.#completesTag(char));
    const inBlock = plain.#state === "action";
    this.#undecided += char;
    this.#line += char;
    plain.#read(char);
    if (closes && !inBlock) this.#resume("");
    else if (char === "\n") this.#decide();
  }

  /** A closing tag inside a statement's string is that string's text. */
  #decide(): void {
    const line = this.#line as string;
    const tag = REASONING_END.exec(line.replace(STRING, (text) => " ".repeat(text.length)));
    this.#line = "";
    if (tag) this.#resume(line.slice(tag.index + tag[0].length));
  }

  /** The closing fence ends a line. Some models put it on the last statement's. */
  #readAction(char: string): void {
    if (char === "\n" && this.#held.startsWith(this.#closer)) this.#enter("prose");
    else if (char === this.#closer[0] || (this.#held && char !== "\n" && /\s/.test(char))) this.#held += char;
    else {
      this.#out += this.#held + char;
      this.#held = "";
    }
  }
}

function blocksIn(reply: string, startsInReasoning: boolean): string[] {
  const blocks: string[] = [];
  const reader = new ReplyReader(
    (piece) => {
      if (piece.kind === "open") blocks.push("");
      else if (piece.kind === "action") blocks[blocks.length - 1] += piece.text;
    },
    { startsInReasoning },
  );
  reader.push(reply);
  reader.end();
  return blocks.map((block) => block.trim());
}

function closesFirst(reply: string): boolean {
  return reply.match(TAGS.join("|"))?.[0][1] === "/";
}

/** The text of each action block in a whole reply. */
export function extractActionBlocks(reply: string): string[] {
  // A closing tag that comes first may end reasoning, or may be quoted text. A block must be one on both readings.
  const plain = new Set(blocksIn(reply, false));
  return blocksIn(reply, closesFirst(reply)).filter((block) => plain.has(block));
}

/** How a whole reply is to be read, unless that would run a block that `extractActionBlocks` doubts. */
export function readingOf(reply: string): ReplyOptions | undefined {
  const startsInReasoning = closesFirst(reply);
  const sure = blocksIn(reply, startsInReasoning).length === extractActionBlocks(reply).length;
  return sure ? { startsInReasoning } : undefined;
}
