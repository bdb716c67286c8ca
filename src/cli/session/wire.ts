import type { Socket } from "node:net";
import { MAX_UNREAD_BYTES } from "../../language/limits.ts";
import type { Sink } from "../output.ts";

/** A command for a session to run on its surface, as if in the client's own process. */
export interface Job {
  name: "run" | "agent" | "hints";
  args: unknown[];
}

/** One JSON value a line. A connection carries one job, or the order to close. */
export type ToSession =
  | { job: Job; version: string; cwd: string; env: NodeJS.ProcessEnv }
  | { close: true }
  /** Asks for a sign of life. */
  | { alive: true }
  | { input: string }
  /** The client's stdin has ended, cleanly or with this error. */
  | { inputEnded: true; error?: string };

export interface Ended {
  code: number;
  value?: unknown;
}

export type ToClient = { to: keyof Sink; text?: string } | { wantsInput: true } | { ended: Ended } | { alive: true };

export function send(socket: Socket, message: ToSession | ToClient): void {
  if (socket.writableLength > MAX_UNREAD_BYTES) socket.destroy();
  else if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

/** Anything that is not a message ends the connection. */
export function receive<Message>(socket: Socket, take: (message: Message) => void): void {
  let partial = "";
  socket.on("error", () => {});
  socket.setEncoding("utf8").on("data", (text: string) => {
    const lines = text.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() as string;
    try {
      for (const line of lines) take(JSON.parse(line));
    } catch {
      socket.destroy();
    }
  });
}
