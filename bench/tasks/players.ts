import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type ModelRequest, runAgent, systemPrompt } from "../../src/entries/agent.ts";
import { openBrowser } from "../../src/entries/browser.ts";
import { installPeer } from "../support/peers.ts";
import { AGENT_BROWSER, startAgentBrowser, startPlaywrightMcp } from "../support/web-peers.ts";
import type { PacedModel } from "./paced-model.ts";
import type { Task } from "./tasks.ts";

/** One tool with its own browser, and the loop that a model would use it in. */
export interface Player {
  name: string;
  /** What is sent with every request: the system prompt, the skill file or the tool definitions. */
  prompt: string;
  /** Its last turn only says that the work is done, since it has no way to say so beside its actions. */
  closesApart: boolean;
  open(url: string): Promise<unknown>;
  /** Does the task from its first look at the page to its answer, and gives all that the tool showed. */
  play(task: Task, model: PacedModel): Promise<string>;
  close(): Promise<unknown>;
}

/**
 * A script says `«text»` or `«text»2` for the ref on the first or second line of a listing that holds the text. Only
 * what the tool has shown in this task can be named so.
 */
function withRefs(script: string, shown: string[], ref: RegExp): string {
  return script.replace(/«(.*?)»(\d?)/g, (_, text: string, nth: string): string => {
    for (const listing of shown.toReversed()) {
      const refs = listing.split("\n").flatMap((line) => (line.includes(text) && ref.exec(line)?.[1]) || []);
      if (refs[Number(nth || 1) - 1]) return refs[Number(nth || 1) - 1] as string;
    }
    throw new Error(`No listing showed ${text}:\n${shown.at(-1)}`);
  });
}

export async function clxPlayer(url: string, streaming: boolean): Promise<Player> {
  const bus = await openBrowser({ url });
  return {
    name: streaming ? "CLX" : "CLX, each reply run once it is whole",
    prompt: systemPrompt(bus.offer()),
    closesApart: false,
    open: (url: string) => bus.dispatch({ type: "navigate", path: url }),
    async play({ ask, clx, answer, question }: Task, paced: PacedModel): Promise<string> {
      const blocks = question ? clx : clx.with(-1, `${clx.at(-1)}\ndone "${answer}"`);
      const replies = [...blocks.map((block) => `\`\`\`action\n${block}\n\`\`\``), answer];
      let shown: string[] = [];
      async function* model({ system, messages }: ModelRequest): AsyncGenerator<string> {
        shown = messages.filter(({ role }) => role === "user").map(({ content }) => content);
        const context = [system, ...messages.map(({ content }) => content)];
        const reply = withRefs(replies[paced.turns] ?? "", shown, /^(?:[+~] )?([a-z]+) /);
        if (streaming) yield* paced.write(context, reply);
        else yield paced.writeWhole(context, reply);
      }
      const result = await runAgent({ bus, model, task: ask });
      if (result.status !== "done" || paced.turns !== clx.length + (question ? 1 : 0))
        throw new Error(shown.join("\n"));
      return shown.join("\n");
    },
    close: () => bus.close(),
  };
}

/** The loop of a tool-calling agent: a call runs once it is whole, and its result is added to the conversation. */
async function callTools(
  { ask, answer }: Task,
  model: PacedModel,
  tool: { prompt: string; ref: RegExp; first: string; calls: string[]; run(call: string): Promise<string> },
): Promise<string> {
  const shown = [tool.first];
  const context = [tool.prompt, ask, tool.first];
  for (const script of tool.calls) {
    const call = await model.writeWhole(context, withRefs(script, shown, tool.ref));
    const result = await tool.run(call);
    shown.push(result);
    context.push(call, result);
  }
  await model.writeWhole(context, answer);
  return shown.join("\n");
}

export async function agentBrowserPlayer(url: string): Promise<Player> {
  const peer = await startAgentBrowser(url);
  const prompt = readFileSync(join(installPeer(AGENT_BROWSER), "skill-data/core/SKILL.md"), "utf8");
  const run = (call: string): Promise<string> =>
    peer.run("batch", "--bail", ...Array.from(call.matchAll(/'(.*?)'/g), ([, command]) => command as string));
  return {
    name: "agent-browser",
    prompt,
    closesApart: true,
    open: (url: string) => peer.run("open", url),
    async play(task: Task, model: PacedModel): Promise<string> {
      const calls = task.agentBrowser.map((turn) => `agent-browser batch '${turn.split("; ").join("' '")}'`);
      const first = await peer.run("snapshot", "-i", "--delta");
      return callTools(task, model, { prompt, ref: /ref=(\w+)/, first, calls, run });
    },
    close: peer.close,
  };
}

export async function playwrightPlayer(url: string): Promise<Player> {
  const peer = await startPlaywrightMcp(url);
  const prompt = await peer.schema();
  /** One line is one call, and a turn's calls go together. */
  const run = async (calls: string): Promise<string> => {
    const results: string[] = [];
    for (const [, name = "", code] of calls.matchAll(/^(\w+) ?(.*)/gm))
      results.push(await peer.call(name, code ? { code } : {}));
    return results.join("\n");
  };
  const asCalls = (turn: string): string => {
    const steps = turn.split("; ").filter((step) => step !== "snapshot");
    const code = `browser_run_code_unsafe async p=>{${steps.map((step) => `await p.${step}`).join(";")}}`;
    return turn.endsWith("snapshot") ? `${code}\nbrowser_snapshot` : code;
  };
  return {
    name: "Playwright MCP",
    prompt,
    closesApart: true,
    open: (url: string) => peer.call("browser_navigate", { url }),
    async play(task: Task, model: PacedModel): Promise<string> {
      const calls = task.playwright.map((turn) => asCalls(turn).replaceAll("'«", "'aria-ref=«"));
      return callTools(task, model, {
        prompt,
        ref: /ref=(\w+)/,
        first: await peer.call("browser_snapshot"),
        calls,
        run,
      });
    },
    close: peer.close,
  };
}
