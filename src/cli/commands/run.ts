import type { Command } from "commander";
import { ScriptError } from "../../language/errors.ts";
import type { Bus } from "../../runtime/bus.ts";
import { stillActive } from "../../runtime/echo.ts";
import { CommandError, SetupError } from "../../runtime/errors.ts";
import type { Report } from "../../runtime/events.ts";
import type { RunOptions } from "../../runtime/run-options.ts";
import { EXIT } from "../exit.ts";
import { each, variables } from "../flags.ts";
import { addSessionFlag, type HeldSurface, onSurface, type SessionFlags, sessionFor } from "../on-surface.ts";
import { print, tell } from "../output.ts";
import type { LoadModel } from "../repair.ts";
import { Reporter } from "../reporter.ts";
import { type Checked, checkFile, checkText, readsStdin, SCRIPT_FOLDER, STDIN, stdinText } from "../scripts.ts";
import { inSession } from "../session/client.ts";
import { addSurfaceFlags } from "../surface-flags.ts";
import { personAtTerminal } from "../terminal.ts";
import { prepareTrace } from "../trace/prepare.ts";

interface Flags extends SessionFlags {
  changes?: boolean;
  quiet?: boolean;
  trace?: string;
  model?: string;
  baseUrl?: string;
  save?: boolean;
  e?: string[];
  json?: boolean;
  keepGoing?: boolean;
  var?: Record<string, string>;
}

const EXAMPLES = `
Files and -e are checked whole before anything runs. On stdin, each statement runs as it arrives.
The echo goes to stderr, and results to stdout. "clx prompt" prints a summary of the language.
With no surface, it uses the one that "clx open" holds.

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

function refuseFaults(scripts: Checked[]): void {
  const faults = scripts.flatMap((script) => script.faults);
  if (faults.length) throw new ScriptError(faults);
}

/** Throws unless the flags that belong to a repair make sense together. Gives what loads the model. */
async function prepareRepair({ model, baseUrl, save, e }: Flags, stdin: boolean): Promise<LoadModel | undefined> {
  if (model === undefined && !save && baseUrl === undefined) return undefined;
  if (model === undefined) throw new SetupError(`${save ? "--save" : "--base-url"} is for repairs, which need --model`);
  if (stdin || (save && e))
    throw new SetupError(`${stdin ? "--model repairs" : "--save writes to"} script files. Give one`);
  return (await import("../repair.ts")).prepareRepairModel(model, baseUrl);
}

/** Gives the exit code. On a held surface, `-e` and stdin are a turn: what they hold or start outlasts them. */
export async function run(files: string[], flags: Flags, held?: HeldSurface): Promise<number> {
  const { e: inline, json, keepGoing } = flags;
  const stdin = readsStdin(files, inline);
  const scripts = stdin ? [] : await Promise.all(inline ? [checkText(inline.join("\n"))] : files.map(checkFile));
  // A tab may have verbs of its own, so its scripts are judged once it has named them.
  if (flags.tab === undefined) refuseFaults(scripts);
  const loadModel = await prepareRepair(flags, stdin);
  const startTrace = await prepareTrace(flags.trace);
  const confirm = personAtTerminal(stdin)?.confirm;
  return onSurface(held, flags, { vars: flags.var, scripts: SCRIPT_FOLDER, confirm }, async (bus, signal) => {
    const verbs = bus.offer().custom.map(({ verb }) => verb);
    if (flags.tab) refuseFaults(await Promise.all(scripts.map(({ text, file }) => checkText(text, file, verbs))));
    const trace = startTrace?.(bus);
    const repairs = loadModel && new (await import("../repair.ts")).Repairs(bus, loadModel, trace);
    const reporter = new Reporter({ ...flags, awaitsEnding: true });
    let failure: string | undefined;
    const end = (report: Report): number => {
      failure ??= report.error?.message;
      return conclude(report, reporter, json);
    };
    const unlisten = bus.on((event) => (repairs?.busy ? repairs.show(event) : reporter.take(event)));
    const lastReadings = reporter.follow(bus.senses);
    const script = !held || !(stdin || inline);
    const options = { script, keepGoing, signal, recover: repairs?.recover };
    let code: number = EXIT.failed;
    try {
      if (flags.changes && !held) await bus.observe({ signal });
      code = stdin
        ? end(await bus.stream(held?.stdin() ?? stdinText(), { ...options, raw: true, timeLimitMs: 0 }))
        : await runScripts(bus, scripts, options, end);
      // An open pipe would keep the process alive after a failure.
      if (stdin && !held) process.stdin.destroy();
      // Closing the browser would cancel a request that the last statement began.
      await bus.surface.settle("requests", signal).catch((error) => code || Promise.reject(error));
      await lastReadings(signal);
      if (flags.changes && !signal.aborted) await printChanges(bus, signal, json);
      if (held) for (const line of stillActive(bus.active)) tell(line);
      await repairs?.conclude({ inline: inline?.join("\n"), save: flags.save, passed: !code && !signal.aborted });
      return code;
    } finally {
      await lastReadings(AbortSignal.abort());
      unlisten();
      await trace?.write(files.join(" ") || "clx run", code ? `failed: ${failure ?? "not all ran"}` : "all ran", !code);
    }
  });
}

async function printChanges(bus: Bus, signal: AbortSignal, json?: boolean): Promise<void> {
  const { text, whole } = await (await import("../../agent/feedback.ts")).observeOrSayWhy(bus, { signal });
  if (json) print(JSON.stringify({ changes: text, whole }));
  else if (text) print(text);
  else tell("nothing changed on screen");
}

async function action(files: string[], flags: Flags, command: Command): Promise<void> {
  const named = readsStdin(files, flags.e) ? [STDIN] : files;
  const session = await sessionFor(command);
  process.exitCode = await (session ? inSession(session, { name: "run", args: [named, flags] }) : run(files, flags));
}

export function define(command: Command): void {
  command
    .description("Run statements on a surface. A failure ends the run.")
    .argument("[files...]", "script files, in order, or - for stdin")
    .option("-e <text>", "run this text", each)
    .option("--json", "one JSON line on stdout for each top-level statement")
    .option("--keep-going", "go on after a failure; the exit code is still 1")
    .option("--var <NAME=VALUE>", "set $NAME", variables)
    .option("-c, --changes", "at the end, print what has changed on screen")
    .option("-q, --quiet", "do not echo statements as they run")
    .option("--trace <file.html>", "write a timeline of the run, with screenshots")
    .option("--model <PROVIDER:NAME>", "have this model repair a step whose target is lost, and show the diff")
    .option("--base-url <url>", "where the provider's API is")
    .option("--save", "write the repairs to the scripts, if the run passes");
  addSurfaceFlags(addSessionFlag(command)).addHelpText("after", EXAMPLES).action(action);
}
