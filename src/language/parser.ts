import { readCommand } from "./command-reader.ts";
import type { Command, ScriptOptions } from "./commands.ts";
import type { Fault, Position } from "./errors.ts";
import { Lexer, type Token } from "./lexer.ts";
import { MAX_NESTING, MAX_STATEMENT_CHARS } from "./limits.ts";
import { printCommand } from "./printer.ts";
import { quote } from "./strings.ts";

export interface Statement extends Position {
  kind: "statement";
  command: Command;
  /** The statement as it was written. */
  source: string;
}

export interface Malformed {
  kind: "malformed";
  fault: Fault;
  source: string;
  /** Later statements rely on it, so they must not run without it. */
  essential: boolean;
}

export type Parsed = Statement | Malformed | { kind: "options"; options: ScriptOptions };

export interface ParserOptions {
  /** The verbs of registered handlers. */
  verbs?: string[];
}

/** The statement being read at one depth, and the finished ones of its block. */
interface Level {
  opened?: Token;
  finished: Command[];
  start?: Position;
  /** The commands in front of each `|`. */
  sides: Command[];
  tokens: Token[];
  body?: Command[];
  faults: { fault: Fault; essential: boolean }[];
  /** The last statement lacked its block, so a block that comes next is that one and must not run alone. */
  owesBlock?: boolean;
}

/** Of the language. A script states its own as `# clx: 1`, and one that does not is version 1. */
const VERSION = 1;
const HEADER = /^\s*(speed|fps|clx)\s*:\s*(\d*\.?\d+)\s*$/;

const LOCATED = /^(j|run|label|click|fill|select|submit|hover|focus|drag|upload|scroll|read)$/;

/** Where a parsed command was written, for errors that are found after parsing, and for repairs. */
export const positions: WeakMap<Command, Position> = new WeakMap();

function newLevel(opened?: Token): Level {
  return { opened, finished: [], sides: [], tokens: [], faults: [] };
}

/** Turns a stream of text into statements, each at its terminator. Bad input is reported, never thrown. */
export class Parser {
  readonly #lexer = new Lexer((token) => this.#take(token));
  readonly #outer: Level[] = [];
  readonly #emit: (parsed: Parsed) => void;
  readonly #verbs: string[];
  #level = newLevel();
  #inHeader = true;
  #refused = false;
  /** A statement inside the one being read was left out, so its text no longer says what it does. */
  #altered = false;

  constructor(emit: (parsed: Parsed) => void, options: ParserOptions = {}) {
    this.#emit = emit;
    this.#verbs = options.verbs ?? [];
  }

  push(text: string): void {
    for (let index = 0; index < text.length && !this.#refused; index++) {
      this.#lexer.read(text[index] as string);
      if (this.#lexer.source.length > MAX_STATEMENT_CHARS) {
        this.#refuse(`a statement is longer than ${MAX_STATEMENT_CHARS} characters`, "Split it");
      }
    }
  }

  /** The text ended cleanly, so a last statement needs no terminator. */
  end(): void {
    this.push("\n");
    const opened = this.#level.opened;
    if (opened && !this.#refused) this.#refuse("this { is never closed", "Add its }", opened);
  }

  /** The text broke off. Gives the unfinished statement, if there is one, which must not run. */
  abandon(): string | undefined {
    return this.#lexer.unfinished && !this.#refused ? this.#lexer.source.trim() : undefined;
  }

  #refuse(cause: string, fix: string, at: Position | undefined = (this.#outer[0] ?? this.#level).start): void {
    this.#refused = true;
    const fault = { line: at?.line ?? 1, column: at?.column ?? 1, cause, fix };
    this.#emit({ kind: "malformed", fault, source: this.#lexer.source.slice(0, 80).trim(), essential: true });
  }

  #fault({ line, column }: Position, cause: string, fix: string): void {
    this.#level.faults.push({ fault: { line, column, cause, fix }, essential: false });
  }

  #take(token: Token): void {
    const level = this.#level;
    if (token.kind === "comment") this.#readHeader(token);
    else if (token.kind === "end") this.#endStatement(token);
    else if (token.kind === "}" && level.opened) {
      this.#endStatement(token);
      this.#level = this.#outer.pop() as Level;
      this.#level.body = level.finished;
    } else {
      this.#inHeader = false;
      level.start ??= { line: token.line, column: token.column };
      if (token.kind === "|") this.#endCommand(token);
      else if (token.kind === "}") this.#fault(token, "this } closes nothing", "Remove it, or quote it");
      else if (level.body && !level.faults.length) {
        this.#fault(
          token,
          "text follows a }",
          token.text === "else" ? "There is no else: write if !COND { … }" : "Put ; after the }",
        );
      }
      if (token.kind === "{") this.#open(token);
      else if (token.kind !== "|") level.tokens.push(token);
    }
  }

  #open(token: Token): void {
    if (this.#outer.push(this.#level) > MAX_NESTING)
      this.#refuse(`blocks nest more than ${MAX_NESTING} deep`, "Flatten them", token);
    this.#level = newLevel(token);
  }

  #readHeader(comment: Token): void {
    const [, name, value] = (this.#inHeader && comment.text.length < 64 && HEADER.exec(comment.text)) || [];
    if (name === "clx") {
      if (Number(value) > VERSION)
        this.#refuse(`this is version ${value} of the language`, "Update clx-agent", comment);
    } else if (name && Number(value) > 0) this.#emit({ kind: "options", options: { [name]: Number(value) } });
  }

  #endCommand(end: Position): void {
    const level = this.#level;
    const start = level.tokens[0] ?? level.start ?? end;
    const reading = readCommand(level.tokens, level.body, end, this.#verbs);
    if ("fault" in reading) level.faults.push(reading);
    else {
      level.sides.push(reading.command);
      if (LOCATED.test(reading.command.type)) positions.set(reading.command, start);
    }
    level.tokens = [];
    level.body = undefined;
  }

  #endStatement(end: Position): void {
    const level = this.#level;
    const { start, sides, tokens, faults, owesBlock } = level;
    if (start) this.#endCommand(end);
    const source = level.opened ? (faults.length ? spell(tokens) : "") : this.#lexer.takeSource();
    if (!start) return;
    if (sides.length > 1 && sides.some((side) => side.type === "label"))
      this.#fault(start, "a label stands beside |", "Give it its own line");
    const command: Command | undefined = sides.length > 1 ? { type: "parallel", commands: sides } : sides[0];
    const [first] = faults;
    const altered = this.#altered;
    this.#altered = !!level.opened && (altered || !!first);
    Object.assign(level, {
      start: undefined,
      sides: [],
      faults: [],
      owesBlock: first?.fault.cause.includes("a block in"),
    });
    if (first)
      this.#emit({ kind: "malformed", fault: first.fault, source, essential: faults.some((each) => each.essential) });
    else if (!command || (owesBlock && command.type === "block")) return;
    else if (level.opened) level.finished.push(command);
    else this.#emit({ kind: "statement", command, source: altered ? printCommand(command) : source, ...start });
  }
}

/** Enough of a statement inside a block to know it by. The lexer keeps the text of whole top-level ones only. */
function spell(tokens: Token[]): string {
  return tokens.map(({ kind, text }) => (kind === "string" ? quote(text) : text)).join(" ");
}
