import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { serveApps } from "../../test/sites/serve-apps.ts";
import { type Site, startSite } from "../../test/support/web-site.ts";
import { summarise, type Timing } from "../support/measure.ts";
import { printTable } from "../support/report.ts";
import { FIRST_TOKEN_MS, PacedModel, TOKENS_A_SECOND } from "./paced-model.ts";
import { agentBrowserPlayer, clxPlayer, type Player, playwrightPlayer } from "./players.ts";
import { TASKS, type Task } from "./tasks.ts";

const ROUNDS = 3;
/** For an app to draw itself before the clock starts, and to take the last input after it stops. */
const REST_MS = 300;

interface Run {
  ms: number;
  model: PacedModel;
}

async function runOnce(player: Player, task: Task, site: Site, page: string): Promise<Run> {
  const path = site.add(page);
  await player.open(site.origin + path);
  await sleep(REST_MS);
  const model = new PacedModel();
  const began = performance.now();
  const shown = await player.play(task, model);
  const ms = performance.now() - began;
  await sleep(REST_MS);
  const all = (await site.evaluate(path, "state")) as Record<string, unknown>;
  const state = Object.fromEntries(Object.keys(task.state).map((key) => [key, all[key]]));
  if (!isDeepStrictEqual(state, task.state) || task.question?.test(shown) === false)
    throw new Error(`${player.name} did not do "${task.name}": ${JSON.stringify(state)}\n${shown}`);
  return { ms, model };
}

function seconds(ms: number): string {
  return (ms / 1000).toFixed(2);
}

function spread({ median, p10, p90 }: Timing): string {
  return `${seconds(median)} (${seconds(p10)}–${seconds(p90)})`;
}

/** `runs[player][task]` has a run for each round. */
function report(players: Player[], runs: Run[][][]): void {
  const timed = (rounds: Run[]): Timing =>
    summarise(
      "",
      rounds.map(({ ms }) => ms),
    );
  printTable(
    `Whole tasks, with a scripted model at ${FIRST_TOKEN_MS} ms to its first token and ${TOKENS_A_SECOND} tokens a second: median seconds (range)`,
    ["Task", ...players.map(({ name }) => name)],
    TASKS.map(({ name }, task) => [name, ...runs.map((tasks) => spread(timed(tasks[task] as Run[])))]),
  );
  const totals = players.map(({ prompt, closesApart }, index) => {
    const tasks = runs[index] as Run[][];
    const sum = (part: (model: PacedModel, task: Task) => number): number =>
      tasks.reduce((total, [first], task) => total + part((first as Run).model, TASKS[task] as Task), 0);
    const ms = tasks.reduce((total, rounds) => total + timed(rounds).median, 0);
    const tokens = sum(({ tokens }) => tokens);
    return {
      Seconds: ms / 1000,
      "Seconds, less turns that only say it is done":
        (ms - sum(({ lastMs }, { question }) => (closesApart && !question ? lastMs : 0))) / 1000,
      Turns: sum(({ turns }) => turns),
      "Tokens written": sum(({ written }) => written),
      "Tokens in and out": tokens,
      "The same, less the fixed prompt": tokens - sum(({ turns }) => turns) * countTokens(prompt),
    };
  });
  printTable(
    `All ${TASKS.length} tasks together (in brackets, CLX ÷ this)`,
    ["", ...players.map(({ name }) => name)],
    Object.entries(totals[0] ?? {}).map(([measure, ours]) => [
      measure,
      ...totals.map((total, index) => {
        const value = total[measure as keyof typeof total];
        const text = value.toLocaleString("en-US", { maximumFractionDigits: 1 });
        return index ? `${text} (${(ours / value).toFixed(2)})` : text;
      }),
    ]),
  );
}

/** Multi-step tasks on third-party apps, from the first look at the page to the answer. */
export async function benchTasks(): Promise<void> {
  const site = await startSite();
  const players: Player[] = [];
  try {
    const pages = await serveApps(site);
    site.add((_request, response) => response.end("{}"), "/api");
    const blank = site.origin + site.add("");
    players.push(await clxPlayer(blank, true));
    players.push(await clxPlayer(blank, false));
    players.push(await agentBrowserPlayer(blank));
    players.push(await playwrightPlayer(blank));
    const runs = players.map(() => TASKS.map((): Run[] => []));
    for (let round = 0; round < ROUNDS; round++)
      for (const [at, task] of TASKS.entries())
        for (const [index, player] of players.entries())
          runs[index]?.[at]?.push(await runOnce(player, task, site, pages[task.app] as string));
    report(players, runs);
  } finally {
    for (const player of players) await player.close();
    site.close();
  }
}
