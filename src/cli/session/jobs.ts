import { literal } from "../../language/strings.ts";
import { printTarget } from "../../language/targets.ts";
import { listing } from "../../replay/closing-check.ts";
import { EXIT, exitCodeOf } from "../exit.ts";
import type { HeldSurface } from "../on-surface.ts";
import { printError } from "../output.ts";
import type { Ended, Job } from "./wire.ts";

/** What the repl needs of a surface between two lines. */
export interface Hints {
  verbs: string[];
  /** The refs, ids and names on screen, and the variables. */
  words: string[];
  /** The last line, as it may be stored. */
  line: string;
}

async function hints(line: string, { bus }: HeldSurface): Promise<Hints> {
  const { verbs, custom, secrets } = bus.offer();
  const controls = (await listing(bus)).filter(({ handle }) => handle);
  const names = controls.flatMap(({ handle, name }) => [handle as string, printTarget(literal(bus.mask(name)))]);
  return {
    verbs: [...verbs, ...custom.map(({ verb }) => verb)],
    words: [...names, ...[...Object.keys(bus.vars), ...secrets].map((name) => `$${name}`)],
    line: bus.redact(line),
  };
}

/** Runs a command on a surface that outlives it. It does not reject: an error is printed, as the command would. */
export async function perform({ name, args }: Job, held: HeldSurface): Promise<Ended> {
  try {
    if (name === "hints") return { code: EXIT.ok, value: await hints(args[0] as string, held) };
    const command =
      name === "run" ? (await import("../commands/run.ts")).run : (await import("../commands/agent.ts")).agent;
    return { code: await command(args[0] as never, { ...(args[1] as object), out: held.out } as never, held) };
  } catch (error) {
    if (!held.signal.aborted) printError(error);
    return { code: exitCodeOf(error) };
  }
}
