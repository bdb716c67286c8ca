import { rmSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { VERSION } from "../../entries/node/version.ts";
import { onAbort } from "../../runtime/clock.ts";
import { messageOf, SetupError } from "../../runtime/errors.ts";
import { Watchdog } from "../../runtime/watchdog.ts";
import { EXIT } from "../exit.ts";
import { OWN_OUTPUT, stdoutClosed, tell } from "../output.ts";
import { addressOf, sessionName, wordsFor } from "./address.ts";
import { type Ended, type Job, receive, send, type ToClient, type ToSession } from "./wire.ts";

const SILENT_MS = 20_000;

/** A connection, or why there is none. A dead session's socket is removed. */
export function reach(name: string): Promise<Socket | "none" | "dead"> {
  const address = addressOf(name);
  return new Promise((resolve, reject) => {
    const socket = connect(address, () => resolve(socket)).once("error", (error: NodeJS.ErrnoException) => {
      if (error.code === "ECONNREFUSED") rmSync(address, { force: true });
      if (error.code === "ENOENT" || error.code === "ECONNREFUSED") resolve(error.code === "ENOENT" ? "none" : "dead");
      else reject(new SetupError(`${wordsFor(name).session} cannot be reached: ${error.message}`));
    });
  });
}

/** The session that is meant, or nothing if none was named and the default one is not open. */
export async function findSession(given: string | undefined): Promise<Socket | undefined> {
  const name = sessionName(given);
  const { session, flag } = wordsFor(name);
  const found = await reach(name);
  if (found === "dead") throw new SetupError(`${session} has died. Start it again with clx open${flag}`);
  if (found === "none" && flag)
    throw new SetupError(`${session} is not open; an idle one ends by itself. Start it with clx open${flag}`);
  return found === "none" ? undefined : found;
}

async function forwardInput(socket: Socket): Promise<void> {
  const { stdinText } = await import("../scripts.ts");
  socket.once("close", () => process.stdin.destroy());
  try {
    for await (const input of stdinText()) send(socket, { input });
    send(socket, { inputEnded: true });
  } catch (error) {
    send(socket, { inputEnded: true, error: messageOf(error) });
  }
}

/** Sends a request and shows its output. If the signal aborts, the session stops the work, and lets go of all. */
export function ask(socket: Socket, request: ToSession, signal?: AbortSignal): Promise<Ended> {
  return new Promise((resolve, reject) => {
    let ended: Ended | undefined;
    const unlinks = [signal, stdoutClosed].map((each) => onAbort(each, () => socket.end()));
    const watchdog = new Watchdog({
      limitMs: SILENT_MS,
      owes: (): boolean => true,
      nudge: (): void => send(socket, { alive: true }),
      giveUp(): void {
        reject(new Error("the session is not responding. End its process, and start it again with clx open"));
        socket.destroy();
      },
    });
    watchdog.asked();
    receive<ToClient>(socket, (message) => {
      watchdog.heard();
      if ("to" in message) OWN_OUTPUT[message.to](message.text as string);
      else if ("ended" in message) ended = message.ended;
      else if ("wantsInput" in message) void forwardInput(socket);
    });
    socket.once("close", () => {
      watchdog.stop();
      for (const unlink of unlinks) unlink();
      OWN_OUTPUT.status(undefined);
      if (signal?.aborted || stdoutClosed.aborted) resolve({ code: signal?.aborted ? EXIT.interrupted : EXIT.failed });
      else if (ended) resolve(ended);
      else reject(new Error("the session died before the command had finished. Start it again with clx open"));
    });
    send(socket, request);
  });
}

export function askJob(socket: Socket, job: Job, signal?: AbortSignal): Promise<Ended> {
  return ask(socket, { job, version: VERSION, cwd: process.cwd(), env: process.env }, signal);
}

/** Has a session run a command, and gives its exit code. */
export async function inSession(socket: Socket, job: Job): Promise<number> {
  const stop = new AbortController();
  process.once("SIGINT", () => stop.abort());
  const { code } = await askJob(socket, job, stop.signal);
  if (stop.signal.aborted) tell("interrupted");
  return code;
}
