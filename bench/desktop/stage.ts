import type { ChildProcess } from "node:child_process";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import type { Bus } from "../../src/runtime/bus.ts";
import type { SceneApp } from "../../test/desktop/support/scene-app.ts";
import type { Session } from "../../test/desktop/support/session.ts";

export interface Stage {
  session: Session;
  bus: Bus;
  app: SceneApp;
}

/** A peer in a process of its own, which answers each line with a line of JSON. It times itself. */
export function converse<Answer>(
  session: Session,
  command: string,
  args: string[],
): { ask(request: unknown): Promise<Answer>; child: ChildProcess } {
  const child = session.start(command, args, { stdio: ["pipe", "pipe", "ignore"] });
  const lines = createInterface(child.stdout as Readable)[Symbol.asyncIterator]();
  return {
    child,
    async ask(request: unknown): Promise<Answer> {
      child.stdin?.write(`${JSON.stringify(request)}\n`);
      return JSON.parse((await lines.next()).value);
    },
  };
}

/** The wall clock in milliseconds, which other processes share. */
export function wallMs(): number {
  return performance.timeOrigin + performance.now();
}
