import type { ChildProcess } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { type Session, until } from "./session.ts";

/** The GTK app of scene.py. What it reports of itself has not passed through the product. */
export class SceneApp {
  readonly process: ChildProcess;
  readonly #answers: AsyncIterator<string>;
  #turn: Promise<unknown> = Promise.resolve();
  #errors = "";

  constructor(session: Session, env: Record<string, string> = {}) {
    const options = { stdio: "pipe" as const, env: { ...session.env, ...env } };
    this.process = session.start("/usr/bin/python3", [join(import.meta.dirname, "scene.py")], options);
    this.process.stdin?.on("error", () => {});
    this.process.stderr?.on("data", (text) => {
      this.#errors += text;
      if (`${text}`.includes("Traceback")) console.error(`${text}`);
    });
    this.#answers = createInterface(this.process.stdout as Readable)[Symbol.asyncIterator]();
  }

  ask<T = string>(...request: unknown[]): Promise<T> {
    const answer = this.#turn.then(async () => {
      this.process.stdin?.write(`${JSON.stringify(request)}\n`);
      const { value, done } = await this.#answers.next();
      if (done) throw new Error(`the scene's app has ended: ${this.#errors}`);
      return JSON.parse(value);
    });
    this.#turn = answer.catch(() => {});
    return answer;
  }

  /** Replaces its windows with one that shows these widgets, and waits until that has the focus. */
  async open(widgets: object[], { title = "Scene", fullscreen = false } = {}): Promise<void> {
    await this.ask("scene", widgets, title, fullscreen);
    await until("the scene's window", () => this.ask("ready", fullscreen));
  }

  value(key: string): Promise<string> {
    return this.ask("value", key);
  }

  clicks(): Promise<string[]> {
    return this.ask("log", "clicks");
  }
}
