import { openSync } from "node:fs";
import { createInterface } from "node:readline";
import { ReadStream } from "node:tty";
import { show } from "../language/strings.ts";
import { onAbort } from "../runtime/clock.ts";
import type { ConfirmRequest } from "../runtime/policy.ts";
import { tell } from "./output.ts";

/** The person at the terminal. */
export interface Person {
  /** Gives the line that they type, or nothing if they end the input or the signal aborts. */
  ask(question: string, signal: AbortSignal): Promise<string | undefined>;
  confirm(request: ConfirmRequest): Promise<boolean>;
}

function keyboard(): ReadStream | undefined {
  if (process.stdin.isTTY) return process.stdin;
  try {
    return new ReadStream(openSync(process.platform === "win32" ? "\\\\.\\CONIN$" : "/dev/tty", "r"));
  } catch {
    return undefined;
  }
}

async function readLine(prompt: string, signal: AbortSignal): Promise<string | undefined> {
  const input = keyboard();
  if (!input) return undefined;
  tell(prompt, "");
  // The terminal keeps its own line editing, so Ctrl+C stays a signal.
  const lines = createInterface({ input, terminal: false });
  const answer = new Promise<string | undefined>((resolve) =>
    lines.once("line", resolve).once("close", () => resolve(undefined)),
  );
  const unlink = onAbort(signal, () => lines.close());
  return answer.finally(() => {
    unlink();
    lines.close();
    if (input !== process.stdin) input.destroy();
  });
}

/** The person, if there is a terminal and its keyboard is not what the statements are read from. */
export function personAtTerminal(readsStdin: boolean = false): Person | undefined {
  if (!process.stderr.isTTY || (readsStdin && process.stdin.isTTY)) return undefined;
  return {
    ask: (question, signal) => readLine(`${question}\n> `, signal),
    async confirm({ source, role, name, group, signal }: ConfirmRequest): Promise<boolean> {
      const what = `${role} ${show(name)}${group ? ` in ${show(group)}` : ""}`;
      const answer = await readLine(`${what} is marked as dangerous. Run ${show(source)}? [y/N] `, signal);
      return /^y(es)?$/i.test(answer?.trim() ?? "");
    },
  };
}
