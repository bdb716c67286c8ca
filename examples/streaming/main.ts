/** `npm start`: a model's reply drives a web app while it is still being written. */
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs, styleText } from "node:util";
import { type AgentEvent, createModel, runAgent } from "../../src/entries/agent.ts";
import { openBrowser } from "../../src/entries/browser.ts";
import { type Bus, type Picture, SetupError } from "../../src/entries/index.ts";
import { type Invoice, serveApp } from "./app.ts";
import { serveScriptedModel, TOKENS_A_SECOND } from "./scripted-model.ts";

const TASK = `Mark Maple Bakery's invoice as paid. Then bill Zoë's Garden Co $1,240.50, due 15 February 2027,
by post, with a reminder. How much is outstanding after that?`;

function say(text: string = "", style?: "bold" | "dim" | "green" | "red"): void {
  console.log(style && process.stdout.isTTY && !process.env.NO_COLOR ? styleText(style, text) : text);
}

/** Prints each statement as it runs, and each reply's last token in its place among them. */
function narrator(bus: Bus): (event: AgentEvent) => void {
  const stamp = (ms: number): string => `[${`${Math.round(ms)}`.padStart(6)}ms]`;
  return (event): void => {
    if (event.type === "turn") say(`\nTurn ${event.turn}: the model starts to write`, "bold");
    if (event.type === "start") say(`${stamp(event.atMs)} > ${event.source}`, "green");
    if (event.type === "result" && !event.ok) say(`${stamp(bus.elapsedMs)}   ${event.error}`, "red");
    if (event.type === "written") say(`${stamp(bus.elapsedMs)}   the reply's last token arrives`, "dim");
    if (event.type === "warning") say(event.text, "red");
  };
}

/** What the app's own server holds, against what the task asked for. */
function checks(invoices: Invoice[]): [string, boolean][] {
  const [, maple, orbit, added] = invoices;
  const billed = added?.customer === "Zoë's Garden Co" && added.amount === 1240.5 && added.due === "2027-02-15";
  return [
    [
      "Maple Bakery's invoice is paid, and Orbit Cycles' is still open",
      maple?.status === "Paid" && orbit?.status === "Open",
    ],
    ["one new invoice: Zoë's Garden Co, $1,240.50, due 2027-02-15", billed && invoices.length === 4],
    ["it goes by post, with a reminder", added?.delivery === "Post" && !!added.remind],
  ];
}

async function saveScreen(bus: Bus): Promise<string> {
  const { data, mediaType } = (await bus.dispatch({ type: "?", sensor: "screen" })) as Picture;
  const path = join(mkdtempSync(join(tmpdir(), "clx-")), `ledger.${mediaType.split("/")[1]}`);
  writeFileSync(path, data, "base64");
  return path;
}

const closers: (() => unknown)[] = [];
try {
  const { values: flags } = parseArgs({
    options: { model: { type: "string" }, "base-url": { type: "string" }, headed: { type: "boolean" } },
  });
  const scripted = flags.model ? undefined : await serveScriptedModel();
  if (scripted) closers.push(scripted.close);
  const model = await createModel(flags.model ?? "compatible:scripted", {
    baseURL: scripted?.baseURL ?? flags["base-url"],
  });
  const app = await serveApp();
  closers.push(app.close);
  const bus = await openBrowser({ url: app.url, headed: flags.headed });
  closers.push(() => bus.close());

  say(`Task: ${TASK}`, "bold");
  say(`The app is real, at ${app.url}, and gets real input through Chromium.`);
  if (scripted)
    say(
      `The replies are scripted: a local server streams them at about ${TOKENS_A_SECOND} tokens a second. No model runs.`,
    );
  const { status, answer, usage } = await runAgent({ bus, model, task: TASK, onEvent: narrator(bus) });
  say(`\n${answer}`, "bold");
  say(`${status} in ${usage.turns} turns and ${(usage.ms / 1000).toFixed(1)} s`, "dim");

  say("\nThe app's own server says:");
  const results = checks(app.invoices);
  for (const [what, holds] of results) say(`  ${holds ? "✓" : "✗"} ${what}`, holds ? "green" : "red");
  process.exitCode = status === "done" && results.every(([, holds]) => holds) ? 0 : 1;
  say(`\nThe page now: ${await saveScreen(bus)}${flags.headed ? "" : "  (to watch: npm start -- --headed)"}`);
  if (scripted) say("With a real model: ANTHROPIC_API_KEY=… npm start -- --model anthropic:claude-sonnet-4-5");
} catch (error) {
  console.error(`error: ${(error as Error).message}`);
  process.exitCode = error instanceof SetupError ? 2 : 1;
} finally {
  for (const close of closers.reverse()) await close();
}
