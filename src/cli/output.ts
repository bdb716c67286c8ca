import { ScriptError } from "../language/errors.ts";
import { messageOf } from "../runtime/errors.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it is there to find
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f]/g;
const closing = new AbortController();

/** Aborts when nobody reads stdout any more, as after `| head`. */
export const stdoutClosed: AbortSignal = closing.signal;

process.stdout.on("error", () => closing.abort());
process.stderr.on("error", () => {});

/** Text from a page must not be able to steer the terminal. A pipe gets it as it is. */
function write(stream: NodeJS.WriteStream, text: string): void {
  if (stream.writable) stream.write(stream.isTTY ? text.replace(CONTROLS, "\ufffd") : text);
}

/** A result: one or more lines on stdout. */
export function print(text: string): void {
  write(process.stdout, `${text}\n`);
}

/** Anything that is not a result: on stderr. */
export function tell(text: string, end: string = "\n"): void {
  write(process.stderr, text + end);
}

export function printError(error: unknown): void {
  if (process.env.CLX_DEBUG) console.error(error);
  else tell(error instanceof ScriptError ? error.message : `error: ${messageOf(error)}`);
}
