import { type Command, Option } from "commander";
import { checkTask } from "../../agent/lifetime.ts";
import { DEFAULT_LIVE_TURNS, runSession } from "../../agent/live/session.ts";
import { DEFAULT_CONTEXT_TOKENS, DEFAULT_MAX_TURNS, runLoop } from "../../agent/loop.ts";
import type { AgentEvent, AgentResult, AnswerCheck } from "../../agent/options.ts";
import { readText } from "../../entries/node/files.ts";
import { asText } from "../../language/strings.ts";
import { answerCheck } from "../../models/answer-schema.ts";
import { createLiveModel } from "../../models/live/gemini.ts";
import { PROVIDER_NAMES, prepareModel } from "../../models/providers.ts";
import type { Saver } from "../../replay/saver.ts";
import type { Bus } from "../../runtime/bus.ts";
import { messageOf, SetupError } from "../../runtime/errors.ts";
import { EXIT } from "../exit.ts";
import { count, variables } from "../flags.ts";
import { addSessionFlag, type HeldSurface, onSurface, type SessionFlags, sessionFor } from "../on-surface.ts";
import { print, showStatus, tell } from "../output.ts";
import { Reporter } from "../reporter.ts";
import { inSession } from "../session/client.ts";
import { checkWritable, storeScript } from "../stored-files.ts";
import { addSurfaceFlags } from "../surface-flags.ts";
import { personAtTerminal } from "../terminal.ts";
import { prepareTrace } from "../trace/prepare.ts";
import { withTranscript } from "../transcript.ts";

interface Flags extends SessionFlags {
  save?: string;
  trace?: string;
  model: string;
  baseUrl?: string;
  maxTurns?: number;
  live?: boolean;
  schema?: string;
  raw?: boolean;
  context: number;
  maxTokens?: number;
  startsInReasoning?: boolean;
  json?: boolean;
  verbose?: boolean;
  var?: Record<string, string>;
}

const EXAMPLES = `
Only the answer goes to stdout. Keys come from OPENAI_API_KEY, ANTHROPIC_API_KEY,
GOOGLE_GENERATIVE_AI_API_KEY or, for a compatible server, OPENAI_COMPATIBLE_API_KEY.

Examples:
  clx agent "Add Ada to the team" --url http://localhost:3000 --model anthropic:claude-sonnet-4-5
  clx agent "List the open orders" --url http://localhost:3000 --model ollama:qwen3:8b --schema orders.json
  clx agent "Do as I say" --desktop --allow mic --live --model google:gemini-3.8-live
  clx agent "Sign in as ada" --url http://localhost:3000 --secret PASSWORD \\
    --model compatible:local --base-url http://localhost:8080/v1`;

async function readSchema(path: string): Promise<AnswerCheck<unknown>> {
  const text = await readText(path);
  try {
    return await answerCheck(JSON.parse(text));
  } catch (error) {
    throw new SetupError(
      `${path}${error instanceof SyntaxError ? " is not JSON" : ""}: ${messageOf(error).replace(/\s+/g, " ")}`,
    );
  }
}

/** Shows the run as it goes. Prose is kept to whole lines, so that a secret cannot slip through in two halves. */
function progress(bus: Bus, flags: Flags): (event: AgentEvent) => void {
  const reporter = new Reporter({ ...flags, results: tell });
  let prose = "";
  let turn = 0;
  let pieces = 0;
  return (event): void => {
    if (event.type === "turn") pieces = 0;
    if (event.type === "turn") showStatus("waiting for the model");
    if (event.type === "text" || event.type === "reasoning")
      showStatus(`the model is ${event.type === "text" ? "writing" : "reasoning"} (${++pieces})`);
    if (event.type === "prose") prose += event.text;
    // A turn is announced once the model has answered, so that a failure to reach it is the only line.
    if (event.type === "text" && turn) tell(`— turn ${turn}`);
    if (event.type === "text") turn = 0;
    if (event.type === "prose" || event.type === "text" || event.type === "reasoning" || event.type === "written")
      return;
    // What is left when the run ends is the answer, which is printed as that.
    if (prose.trim()) tell(bus.mask(prose.trim()));
    prose = "";
    if (event.type === "turn") turn = event.turn;
    else if (event.type === "retry") tell(`${event.reason}; trying again in ${Math.ceil(event.inMs / 100) / 10} s`);
    else if (event.type === "warning") tell(`warning: ${event.text}`);
    else if (event.type !== "feedback") reporter.take(event);
    else if (flags.verbose) tell(event.text.replace(/^/gm, "  | "));
  };
}

function summary({ status, usage }: AgentResult<unknown>): string {
  const { turns, inputTokens, outputTokens, cachedTokens, estimated, ms } = usage;
  const cached = cachedTokens ? ` (${cachedTokens} cached)` : "";
  const tokens = `${estimated ? "about " : ""}${inputTokens} tokens in${cached}, ${outputTokens} out`;
  return `${status}: ${turns} turn${turns === 1 ? "" : "s"}, ${tokens}, ${(ms / 1000).toFixed(1)} s`;
}

/** Only a task that is done is given, so a failed run never replaces a good script. */
async function save(saver: Saver, path: string, task: string | undefined, signal: AbortSignal): Promise<void> {
  if (task === undefined) return tell(`${path} is not saved, since the task was not done`);
  const written = await saver.script(task, signal).catch((error) => {
    throw new Error(`${path} is not saved: ${messageOf(error)}`);
  });
  await storeScript(path, written);
}

/** Gives the exit code. */
export async function agent(task: string, flags: Flags, held?: HeldSurface): Promise<number> {
  checkTask(task);
  // The SDK would print its notices on stdout, among the results.
  globalThis.AI_SDK_LOG_WARNINGS = false;
  const schema = flags.schema === undefined ? undefined : await readSchema(flags.schema);
  const live = flags.live && (await createLiveModel(flags.model, { baseURL: flags.baseUrl }));
  const loadModel = prepareModel(flags.model, { baseURL: flags.baseUrl });
  const person = personAtTerminal();
  if (flags.save !== undefined) checkWritable(flags.save);
  const startTrace = await prepareTrace(flags.trace);
  // The provider loads while the browser starts. If that fails, it fails again below.
  if (!live) setTimeout(() => loadModel().catch(() => {}));
  return onSurface(held, flags, { vars: flags.var, confirm: person?.confirm }, async (bus, signal) => {
    const { maxTurns, raw, startsInReasoning, context: contextTokens, maxTokens: responseTokens } = flags;
    const settings = { maxTurns, raw, startsInReasoning, contextTokens, responseTokens };
    const saver = flags.save === undefined ? undefined : new (await import("../../replay/saver.ts")).Saver(bus);
    const trace = startTrace?.(bus);
    const onEvent = progress(bus, flags);
    const options = { ...settings, bus, task, schema, signal, onEvent, ask: person?.ask };
    const running = live
      ? runSession({ ...options, model: live, onEvent: withTranscript(bus, onEvent) })
      : loadModel().then((model) => runLoop({ ...options, model: trace?.watch(model) ?? model }));
    const result = await running
      .finally(() => saver?.stop())
      .catch(async (error) => {
        if (error.result?.usage.turns > 1) tell(summary(error.result));
        await trace?.write(task, `failed: ${messageOf(error)}`, false);
        throw error;
      });
    showStatus();
    const { status, answer, usage, stopped } = result;
    if (flags.json) print(JSON.stringify({ status, answer, usage: { ...usage, ms: Math.round(usage.ms) } }));
    else if (status === "done") print(schema ? JSON.stringify(answer) : `${answer}`);
    else if (!signal.aborted) (schema || stopped || status === "out_of_turns" ? tell : print)(`${answer}`);
    tell(summary(result));
    await trace?.write(task, `${status === "done" ? "" : `${status}: `}${asText(answer)}`, status === "done");
    if (saver) await save(saver, flags.save as string, status === "done" ? task : undefined, signal);
    return status === "done" ? EXIT.ok : EXIT.failed;
  });
}

async function action(task: string, flags: Flags, command: Command): Promise<void> {
  const session = await sessionFor(command);
  process.exitCode = await (session ? inSession(session, { name: "agent", args: [task, flags] }) : agent(task, flags));
}

export function define(command: Command): void {
  command
    .description("Have a model do a task. Each statement runs as soon as the model has written it.")
    .argument("<task>", "what to do, in quotes")
    .requiredOption("--model <PROVIDER:NAME>", `the provider is one of ${PROVIDER_NAMES.join(", ")}`)
    .option("--base-url <url>", "where the provider's API is; compatible needs it")
    .addOption(
      new Option("--live", "keep one Gemini Live session open, with results, frames and sound flowing back").conflicts([
        "context",
        "maxTokens",
        "startsInReasoning",
      ]),
    )
    .option(
      "--max-turns <n>",
      `give up after this many replies (default: ${DEFAULT_MAX_TURNS}; live: ${DEFAULT_LIVE_TURNS})`,
      count,
    )
    .option("--schema <file>", "a JSON Schema that the answer must fit")
    .option("--raw", "take every line of a reply as a statement, with no action block")
    .option("--context <tokens>", "the most tokens in a request and its reply", count, DEFAULT_CONTEXT_TOKENS)
    .option("--max-tokens <tokens>", "the most tokens in a reply (default: the provider's limit)", count)
    .option("--starts-in-reasoning", "run nothing before </think> (default: for models known to need it)")
    .option("--no-starts-in-reasoning", "never wait for </think>")
    .option("--var <NAME=VALUE>", "set $NAME, for the task to mention", variables)
    .option("--save <file>", "if the task is done, write what worked as a script for clx run")
    .option("--trace <file.html>", "write a timeline of the run, with screenshots and what the model saw")
    .option("--json", "a JSON line for each statement, then one with the status, answer and usage")
    .option("--verbose", "also show what the model is told after each turn");
  addSurfaceFlags(addSessionFlag(command)).addHelpText("after", EXAMPLES).action(action);
}
