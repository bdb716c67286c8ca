#!/usr/bin/env node
/**
 * The installed command. A coding agent starts it for every step, so the two commands whose own work takes a millisecond
 * are bundled here, in one CommonJS file: `check`, and `run` against an open session. Anything else about a command
 * line, a mistake included, is left to the whole program.
 */
import { parseArgs } from "node:util";

/** The build of main.ts, beside this file's. */
const PROGRAM = "./clx.js";
const TEXT = { e: { type: "string", short: "e", multiple: true }, json: { type: "boolean" } } as const;
const RUN = {
  ...TEXT,
  changes: { type: "boolean", short: "c" },
  quiet: { type: "boolean", short: "q" },
  session: { type: "string" },
} as const;

function parse<Options extends typeof TEXT>(
  args: string[],
  options: Options,
): ReturnType<typeof parseArgs<{ options: Options; allowPositionals: true }>> | undefined {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch {
    return undefined;
  }
}

/** Says whether it has dealt with the command. */
async function shortCut([name, ...args]: string[]): Promise<boolean> {
  // Bytes that were not UTF-8.
  if (args.some((arg) => arg.includes("\ufffd"))) return false;
  const checks = name === "check" && parse(args, TEXT);
  if (checks) {
    await (await import("./commands/check.ts")).check(checks.positionals, checks.values);
    return true;
  }
  const runs = name === "run" && parse(args, RUN);
  // With neither, statements come on stdin, which may be a terminal.
  if (!runs || !(runs.values.e || runs.positionals.length)) return false;
  const { findSession, inSession } = await import("./session/client.ts");
  const socket = await findSession(runs.values.session);
  if (socket) process.exitCode = await inSession(socket, { name: "run", args: [runs.positionals, runs.values] });
  return !!socket;
}

async function launch(): Promise<void> {
  const output = (): Promise<typeof import("./output.ts")> => import("./output.ts");
  try {
    if (!(await shortCut(process.argv.slice(2)))) return import(PROGRAM);
  } catch (error) {
    (await output()).failWith(error);
  }
  (await output()).endIfStopped();
}

void launch();
