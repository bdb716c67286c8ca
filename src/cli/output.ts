import { ScriptError } from "../language/errors.ts";
import { MAX_UNREAD_BYTES } from "../language/limits.ts";
import { messageOf } from "../runtime/errors.ts";
import { EXIT, exitCodeOf } from "./exit.ts";
import { StatusLine } from "./status-line.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it is there to find
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f]/g;
const LAST_WORDS_MS = 1000;
const closing = new AbortController();

/** Aborts when output is being lost, as after `| head`. */
export const stdoutClosed: AbortSignal = closing.signal;

/** A reader that has had enough is no fault to report. Any other loss of output is. */
function lose(cause?: string): void {
  if (stdoutClosed.aborted) return;
  closing.abort();
  if (!cause) return;
  process.stderr.write(`error: the output cannot be written: ${cause}\n`);
  process.once("exit", () => {
    process.exitCode ||= EXIT.failed;
  });
}

process.stdout.on("error", (error: NodeJS.ErrnoException) => lose(error.code === "EPIPE" ? undefined : error.message));
process.stderr.on("error", () => {});

/** Where a command's output goes. */
export interface Sink {
  stdout(text: string): void;
  stderr(text: string): void;
  status(text: string | undefined): void;
}

const statusLine = new StatusLine(process.stderr);

/** Text from a page must not be able to steer the terminal. A pipe gets it as it is. */
function write(stream: NodeJS.WriteStream, text: string): void {
  if (stream.isTTY) statusLine.makeWayFor(text);
  if (stream.writableLength > MAX_UNREAD_BYTES) lose(`${MAX_UNREAD_BYTES / 1e6} MB of it have not been read`);
  else if (stream.writable) stream.write(stream.isTTY ? text.replace(CONTROLS, "\ufffd") : text);
}

/** This process's own streams. */
export const OWN_OUTPUT: Sink = {
  stdout: (text: string): void => write(process.stdout, text),
  stderr: (text: string): void => write(process.stderr, text),
  status: (text: string | undefined): void => statusLine.set(text?.replace(CONTROLS, " ")),
};

let sink = OWN_OUTPUT;

/** Sends all output elsewhere, as a session does for the client whose command it is running. */
export function redirectOutput(to: Sink = OWN_OUTPUT): void {
  sink = to;
}

/** A result: one or more lines on stdout. */
export function print(text: string): void {
  sink.stdout(`${text}\n`);
}

/** Anything that is not a result: on stderr. */
export function tell(text: string, end: string = "\n"): void {
  sink.stderr(text + end);
}

/** What is being waited for. Only a terminal shows it, and only once it has taken a while. */
export function showStatus(text?: string): void {
  sink.status(text);
}

export function printError(error: unknown): void {
  if (process.env.CLX_DEBUG) console.error(error);
  else tell(error instanceof ScriptError ? error.message : `error: ${messageOf(error)}`);
}

/** Ends a command with an error that nothing else has dealt with. */
export function failWith(error: unknown): void {
  printError(error);
  process.exitCode = exitCodeOf(error);
}

/** Output that nobody reads would keep a stopped command from ending. */
export function endIfStopped(): void {
  if (stdoutClosed.aborted || process.exitCode === EXIT.interrupted) setTimeout(process.exit, LAST_WORDS_MS).unref();
}
