import { createInterface } from "node:readline";
import type { Command } from "commander";
import { NAMED_KEYS } from "../../language/keys.ts";
import { parseScript } from "../../language/script.ts";
import { CHECKS, ROLES } from "../../language/targets.ts";
import { builtInVerb } from "../../language/verbs.ts";
import { abortWith } from "../../runtime/clock.ts";
import { SetupError } from "../../runtime/errors.ts";
import { EXIT } from "../exit.ts";
import { variables } from "../flags.ts";
import { LineReader } from "../line-reader.ts";
import { addSessionFlag, type SessionFlags, sessionFor } from "../on-surface.ts";
import { print, tell } from "../output.ts";
import { askJob, findSession } from "../session/client.ts";
import { type Hints, perform } from "../session/jobs.ts";
import type { Ended, Job } from "../session/wire.ts";
import { addSurfaceFlags, openSurface, orBlank } from "../surface-flags.ts";
import { personAtTerminal } from "../terminal.ts";
import { withBus } from "../with-bus.ts";

interface Flags extends SessionFlags {
  var?: Record<string, string>;
}

type Perform = (job: Job, signal: AbortSignal) => Promise<Ended>;

/** The words before the cursor in its statement, and the one that is being typed, which may be an open string. */
const TYPING =
  /(?:^|[;{|])\s*(?:@[\w-]+:\s*)?(?:try\s+)?(?:\$\w+\s*=\s*)?((?:(?:"(?:\\.|[^"\\])*"|[^\s";{|]+)\s+)*)("[^"]*|[^\s";{|]*)$/;

function complete(line: string, { verbs, words }: Hints): [string[], string] {
  const [, before = "", begun = ""] = TYPING.exec(line.slice(-500)) ?? [];
  const verb = before.split(/\s/, 1)[0];
  const quoted = begun.startsWith('"') ? words.map((word) => (word.startsWith('"') ? word : `"${word}"`)) : words;
  const keywords = begun ? [...ROLES, ...CHECKS] : [];
  const choices = !verb ? [...verbs, "try", "help", "exit"] : verb === "k" ? NAMED_KEYS : [...quoted, ...keywords];
  return [[...new Set(choices)].filter((choice) => choice.startsWith(begun)).map((choice) => `${choice} `), begun];
}

function help({ verbs }: Hints): void {
  for (const verb of verbs) {
    const { usage = verb, help } = builtInVerb(verb) ?? {};
    print(help ? `${usage.padEnd(44)} ${help}` : usage);
  }
}

class Repl {
  #hints: Hints = { verbs: [], words: [], line: "" };
  #running: AbortController | undefined;

  /** Stops the statement that is running, if there is one. */
  interrupt(): boolean {
    const running = this.#running?.signal.aborted === false;
    this.#running?.abort();
    return running;
  }

  /** At a terminal it ends with 0. From a pipe, it ends with 1 if any line failed. */
  async run(perform: Perform, vars: Flags["var"], signal: AbortSignal): Promise<number> {
    const keyboard = process.stdin.isTTY ? new LineReader((line) => complete(line, this.#hints)) : undefined;
    const piped = keyboard ? undefined : createInterface({ input: process.stdin, signal })[Symbol.asyncIterator]();
    let failed = false;
    let text = "";
    const enter = async (text: string, flags: object = {}): Promise<void> => {
      this.#running = new AbortController();
      const unlink = abortWith(this.#running, signal);
      const job: Job = { name: "run", args: [[], { e: [text], changes: !!keyboard, ...flags }] };
      if ((await perform(job, this.#running.signal)).code) failed = true;
      unlink();
      this.#running = undefined;
      if (!signal.aborted) this.#hints = (await perform({ name: "hints", args: [text] }, signal)).value as Hints;
    };
    if (keyboard)
      tell("Type statements. Tab completes, help lists the verbs, Ctrl+C stops a statement, Ctrl+D leaves.");
    await enter(keyboard ? "look" : "", { var: vars });
    while (!signal.aborted) {
      const line = keyboard ? await keyboard.read(text ? "...> " : "clx> ", signal) : (await piped?.next())?.value;
      if (line === undefined || (!text && /^\s*(exit|quit)\s*$/.test(line))) break;
      text = line === null ? "" : `${text}${line}\n`;
      if (parseScript(text).errors.some(({ cause }) => cause.includes("{ is never closed"))) continue;
      if (text.trim() === "help") help(this.#hints);
      else if (text.trim()) {
        await enter(text);
        for (const kept of this.#hints?.line.trim().split("\n") ?? []) await keyboard?.remember(kept);
      }
      text = "";
    }
    // From a pipe, a block that was never closed is an error to be shown.
    if (text && !keyboard && !signal.aborted) await enter(text);
    process.stdin.destroy();
    return failed && !keyboard ? EXIT.failed : EXIT.ok;
  }
}

async function repl(flags: Flags, command: Command): Promise<void> {
  const lines = new Repl();
  const session = await sessionFor(command);
  if (session) {
    session.destroy();
    process.on("SIGINT", () => lines.interrupt() || process.exit(EXIT.interrupted));
    const remotely: Perform = async (job, signal) => {
      const socket = await findSession(flags.session);
      if (!socket) throw new SetupError("the session has ended");
      return askJob(socket, job, signal);
    };
    process.exitCode = await lines.run(remotely, flags.var, new AbortController().signal);
    return;
  }
  await withBus(
    () => openSurface(orBlank(flags), { scripts: ".", confirm: personAtTerminal()?.confirm }),
    (bus, signal) => {
      const locally: Perform = async (job, stop) => {
        const ended = await perform(job, { bus, signal: stop, out: flags.out, stdin: () => process.stdin });
        if (stop.aborted) await bus.stop();
        return ended;
      };
      return lines.run(locally, flags.var, signal);
    },
    () => lines.interrupt(),
  );
}

export function define(command: Command): void {
  addSessionFlag(command)
    .description(
      "Type statements, and see what each changes. With no surface, it uses the session, or a blank browser.",
    )
    .option("--var <NAME=VALUE>", "set $NAME", variables);
  addSurfaceFlags(command).action(repl);
}
