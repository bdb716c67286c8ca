import type { Command } from "commander";
import { ScriptError } from "../../language/errors.ts";
import type { Bus } from "../../runtime/bus.ts";
import { CommandError, SetupError } from "../../runtime/errors.ts";
import type { Report } from "../../runtime/events.ts";
import type { RunOptions } from "../../runtime/run-options.ts";
import { EXIT } from "../exit.ts";
import { each, variables } from "../flags.ts";
import { print, tell } from "../output.ts";
import { Reporter } from "../reporter.ts";
import { type Checked, checkFile, checkText, readsStdin, SCRIPT_FOLDER, stdinText } from "../scripts.ts";
import { addSurfaceFlags, openSurface, type SurfaceFlags } from "../surface-flags.ts";
import { personAtTerminal } from "../terminal.ts";
import { withBus } from "../with-bus.ts";

interface Flags extends SurfaceFlags {
  e?: string[];
  json?: boolean;
  keepGoing?: boolean;
  var?: Record<string, string>;
}

const EXAMPLES = `
Files and -e are checked whole before anything runs. On stdin, each statement runs as it arrives.
The echo goes to stderr, and results to stdout. "clx prompt" prints a summary of the language.

Examples:
  clx run --url http://localhost:3000 -e look
  clx run login.script --url http://localhost:3000 --var user=ada --secret PASSWORD
  my-producer | clx run - --url http://localhost:3000 --json`;

/** Says how a script ended, where its statements' own results have not, and gives the exit code. */
function conclude({ ok, ending, error, skipped, streamError }: Report, reporter: Reporter, json?: boolean): number {
  reporter.conclude(ending);
  if (ending?.verb === "done" && ending.text && !json) print(ending.text);
  if (ending?.verb === "fail") tell(`failed: ${ending.text}`);
  if (ending?.verb === "ask") tell(`the script asks: ${ending.text}`);
  if (!ok && skipped.length && error?.code !== "stopped")
    tell(`not run: ${skipped[0]?.split("\n", 1)[0]}${skipped.length > 1 ? ", and all after it" : ""}`);
  if (streamError instanceof SetupError) return EXIT.usage;
  return ok && ending?.verb !== "ask" ? EXIT.ok : EXIT.failed;
}

async function runScripts(
  bus: Bus,
  scripts: Checked[],
  options: RunOptions,
  end: (report: Report) => number,
): Promise<number> {
  let code: number = EXIT.ok;
  for (const { text, file } of scripts) {
    if (options.signal?.aborted) break;
    if (code && !options.keepGoing) {
      tell(`not run: ${file}`);
      continue;
    }
    const report = await bus.run(text, { ...options, file }).catch((error) => {
      if (error instanceof CommandError && error.report) return error.report;
      throw error;
    });
    code = Math.max(code, end(report));
  }
  return code;
}

async function run(files: string[], flags: Flags): Promise<void> {
  const { e: inline, json, keepGoing } = flags;
  const stdin = readsStdin(files, inline);
  const scripts = stdin ? [] : await Promise.all(inline ? [checkText(inline.join("\n"))] : files.map(checkFile));
  const faults = scripts.flatMap((script) => script.faults);
  if (faults.length) throw new ScriptError(faults);
  const confirm = personAtTerminal(stdin)?.confirm;
  const open = (): Promise<Bus> => openSurface(flags, { vars: flags.var, scripts: SCRIPT_FOLDER, confirm });
  await withBus(open, async (bus, signal) => {
    const reporter = new Reporter({ ...flags, awaitsEnding: true });
    const end = (report: Report): number => conclude(report, reporter, json);
    bus.on((event) => reporter.take(event));
    const lastReadings = reporter.follow(bus.senses);
    const options = { script: true, keepGoing, signal };
    const code = stdin
      ? end(await bus.stream(stdinText(), { ...options, raw: true }))
      : await runScripts(bus, scripts, options, end);
    // An open pipe would keep the process alive after a failure.
    if (stdin) process.stdin.destroy();
    // Closing the browser would cancel a request that the last statement began.
    await bus.surface.settle("requests", signal);
    await lastReadings(signal);
    return code;
  });
}

export function define(command: Command): void {
  command
    .description("Run statements on a surface. A failure ends the run.")
    .argument("[files...]", "script files, in order, or - for stdin")
    .option("-e <text>", "run this text", each)
    .option("--json", "one JSON line on stdout for each top-level statement")
    .option("--keep-going", "go on after a failure; the exit code is still 1")
    .option("--var <NAME=VALUE>", "set $NAME", variables);
  addSurfaceFlags(command).addHelpText("after", EXAMPLES).action(run);
}
