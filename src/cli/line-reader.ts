import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { onAbort } from "../runtime/clock.ts";
import { store } from "./stored-files.ts";

const HISTORY_HEADER = "# clx history: 1";
const MAX_HISTORY = 1000;

function historyFile(): string {
  return join(process.env.XDG_STATE_HOME || join(homedir(), ".local/state"), "clx/history");
}

/** The stored lines, the latest first. */
async function readHistory(): Promise<string[]> {
  const text = await readFile(historyFile(), "utf8").catch(() => "");
  return text
    .split("\n")
    .filter((line) => line && line !== HISTORY_HEADER)
    .reverse();
}

/**
 * Reads lines at a terminal, with history and completion. It holds the keyboard only while it asks, so that in between
 * Ctrl+C is a signal and a confirmation can be asked for.
 */
export class LineReader {
  readonly #complete: (line: string) => [string[], string];
  /** Lines that were pasted together with an earlier one. `undefined` is the end of the input. */
  readonly #ahead: (string | undefined)[] = [];
  #history: string[] | undefined;
  #unfinished = "";

  constructor(complete: (line: string) => [string[], string]) {
    this.#complete = complete;
  }

  /** The next line, `null` after Ctrl+C, or nothing at the end of the input. */
  async read(prompt: string, signal: AbortSignal): Promise<string | null | undefined> {
    if (this.#ahead.length) return this.#ahead.shift();
    this.#history ??= await readHistory();
    const lines = createInterface({
      input: process.stdin,
      output: process.stderr,
      completer: this.#complete,
      history: this.#history,
      historySize: MAX_HISTORY,
      prompt,
    });
    let wake: (interrupted: boolean) => void;
    const woken = new Promise<boolean>((resolve) => {
      wake = resolve;
    });
    const take = (line?: string): void => {
      this.#ahead.push(line);
      wake(false);
    };
    const unlink = onAbort(signal, () => take());
    lines
      .on("line", take)
      .on("close", take)
      .on("SIGINT", () => wake(true));
    lines.prompt();
    lines.write(this.#unfinished);
    const interrupted = await woken;
    this.#unfinished = interrupted ? "" : lines.line;
    unlink();
    lines.off("close", take).close();
    if (interrupted || lines.line || this.#ahead[0] === undefined) process.stderr.write("\n");
    return interrupted ? null : this.#ahead.shift();
  }

  /** Keeps a line for later runs. History is a convenience, so a home that cannot be written to is no error. */
  async remember(line: string): Promise<void> {
    const lines = [line, ...(await readHistory()).filter((other) => other !== line)].slice(0, MAX_HISTORY);
    await store(historyFile(), [HISTORY_HEADER, ...lines.reverse(), ""].join("\n")).catch(() => {});
  }
}
