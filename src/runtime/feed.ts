import { Parser } from "../language/parser.ts";
import { ReplyReader } from "../language/reply-reader.ts";
import { unlessAborted } from "./clock.ts";
import { CommandError, messageOf } from "./errors.ts";
import type { Run } from "./run.ts";
import type { StreamOptions } from "./run-options.ts";

/**
 * Parses a stream into a run as it arrives, and never waits for the run. A stream that throws has not ended cleanly,
 * so its unfinished statement is dropped. Reading ends early if `stop` aborts.
 */
export async function feed(
  run: Run,
  stream: AsyncIterable<string> | Iterable<string>,
  options: StreamOptions,
  verbs: string[],
  stop: AbortSignal,
): Promise<void> {
  // In an action block, every statement is one that later ones rely on.
  const newParser = (): Parser =>
    new Parser(
      (parsed) => run.push(parsed.kind === "malformed" && !options.raw ? { ...parsed, essential: true } : parsed),
      { verbs },
    );
  let parser = newParser();
  const reader = options.raw
    ? parser
    : new ReplyReader((piece) => {
        if (piece.kind === "action") parser.push(piece.text);
        else if (piece.kind === "prose") run.push({ kind: "event", event: { type: "prose", text: piece.text } });
        else {
          parser.end();
          parser = newParser();
          run.push({ kind: "event", event: { type: "block", open: piece.kind === "open" } });
        }
      }, options);
  const read = async (): Promise<void> => {
    for await (const text of stream) {
      if (stop.aborted) return;
      if (typeof text !== "string")
        throw new TypeError("the stream must give strings; pipe bytes through a TextDecoderStream");
      reader.push(text);
    }
    if (!stop.aborted) reader.end();
  };
  try {
    await unlessAborted(read(), stop);
  } catch (error) {
    if (!stop.aborted) {
      const dropped = parser.abandon();
      const message = `the text broke off (${messageOf(error)})${dropped ? ", so this unfinished statement was dropped" : ""}`;
      run.report.streamError = error;
      run.push({ kind: "failure", source: dropped ?? "", error: new CommandError("cut", message) });
    }
  }
  run.close();
}
