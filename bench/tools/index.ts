import { readFileSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer";
import { type Site, startSite } from "../../test/support/web-site.ts";
import { type Contender, race } from "../support/measure.ts";
import { figure, printTable, printTimings } from "../support/report.ts";
import { type FormPage, formPage, valuesFor } from "../web/form-page.ts";
import {
  agentBrowser,
  type Client,
  clxMcp,
  clxSession,
  type Exchange,
  playwrightMcp,
  type Start,
  type Started,
} from "./clients.ts";
import { clx, node } from "./shell.ts";

type Opened = Started & { page: FormPage };

const AT_ONCE = 8;
const SKILL = join(import.meta.dirname, "../../skills/clx/SKILL.md");

/** Starts each tool on a form of its own, and closes them all whatever happens. */
async function using<T>(site: Site, starts: Start[], work: (opened: Opened[]) => Promise<T>): Promise<T> {
  const opening = starts.map(async (start): Promise<Opened> => {
    const page = formPage(site);
    return { ...(await start(page.url)), page };
  });
  try {
    return await work(await Promise.all(opening));
  } finally {
    await Promise.allSettled(opening.map(async (each) => (await each).close()));
  }
}

let lastValues = 0;

/** A contender that keeps its last exchange. No two fills have the same values. */
function contender(action: "click" | "fill", client: Client, page: FormPage): Contender & { last?: Exchange } {
  let values = 0;
  return {
    name: client.name,
    async run(): Promise<void> {
      values = ++lastValues;
      this.last = await client[action](valuesFor(values));
    },
    check: () => (action === "click" ? page.clicked() : page.filled(values)),
  };
}

async function compare(way: string, opened: Opened[]): Promise<void> {
  const clients = opened.flatMap(({ clients, page }) => clients.map((client) => ({ client, page })));
  const rows: (string | number)[][] = [];
  for (const [action, what] of [
    ["click", "A click"],
    ["fill", "A form of ten fields"],
  ] as const) {
    const contenders = clients.map(({ client, page }) => contender(action, client, page));
    const seeing = clients.flatMap(({ client, page }): Contender[] => {
      const acting = contender(action, client, page);
      const run = async (round: number): Promise<unknown> => [await acting.run(round), await client.look?.()];
      return client.look ? [{ ...acting, name: `${client.name}, then a look`, run }] : [];
    });
    printTimings(`${what}, ${way}`, await race([...contenders, ...seeing], { rounds: 20, warmUp: 5, restMs: 40 }));
    for (const [index, { client }] of clients.entries()) {
      const { written = "", read = "" } = contenders[index]?.last ?? {};
      const look = await client.look?.();
      const counts = [written, read, look ? look.written + look.read : ""].map((text) => countTokens(text));
      rows.push([what, client.name, ...counts, counts.reduce((sum, count) => sum + count)]);
    }
  }
  printTable(`Tokens, ${way}`, ["", "", "Written", "Read", "A second call, to see the screen", "In all"], rows);
}

/** `--help` loads a command's code and does none of its work. */
async function startUp(): Promise<void> {
  const commands = [...(await clx("--help")).matchAll(/^ {2}(?!help|clx)([a-z]+) /gm)].map(([, name = ""]) => name);
  const lines = [
    ["check", "-e", "look"],
    ["run", "-e", "w 0"],
    ["prompt"],
    ...commands.map((name) => [name, "--help"]),
  ];
  const timings = await race(
    [
      { name: "node -e 0", run: () => node("-e", "0") },
      ...lines.map((args) => ({ name: `clx ${args.join(" ")}`, run: () => clx(...args), rounds: args[2] ? 15 : 5 })),
    ],
    { rounds: 15, warmUp: 1 },
  );
  const bare = timings[0]?.median ?? 0;
  const rows = timings.map(({ name, median }) => [`\`${name}\``, figure(median), figure(median - bare)]);
  printTable("Start-up, with a session open", ["", "Median ms", "Over bare Node"], rows);
}

/** The time until all have opened, and until all have filled their forms and clicked. */
function atOnce(site: Site, start: Start): Promise<string[]> {
  const began = performance.now();
  return using(site, Array(AT_ONCE).fill(start), async (opened) => {
    const openMs = performance.now() - began;
    const steps = opened.map(({ clients: [client], page }) =>
      (["fill", "click"] as const).map((action) => contender(action, client as Client, page)),
    );
    const together: Contender = {
      name: opened[0]?.clients[0]?.name ?? "",
      run: (round) =>
        Promise.all(
          steps.map(async (own) => {
            for (const step of own) await step.run(round);
          }),
        ),
      check: (round) => Promise.all(steps.flat().map((step) => step.check?.(round))),
    };
    const [timing] = await race([together], { rounds: 5, warmUp: 1, restMs: 100 });
    return [together.name, figure(openMs), figure(timing?.median ?? 0)];
  });
}

/** CLX as a coding agent meets it: over MCP and from a shell. `BENCH_ONLY=mcp,shell,eight` picks among the three. */
export async function benchTools(): Promise<void> {
  const wanted = (name: string): boolean => process.env.BENCH_ONLY?.split(",").includes(name) !== false;
  const site = await startSite();
  const definitions: (string | number)[][] = [];
  const define = async (name: string, tool: Opened | undefined): Promise<unknown> =>
    definitions.push([name, countTokens((await tool?.schema?.()) as string)]);
  try {
    if (wanted("mcp"))
      await using(site, [clxMcp, playwrightMcp], async (opened) => {
        await compare("through MCP", opened);
        await define("clx mcp", opened[0]);
        await define("Playwright MCP", opened[1]);
      });
    if (wanted("shell"))
      await using(site, [clxSession, agentBrowser], async (opened) => {
        await compare("from a shell", opened);
        await define("agent-browser mcp", opened[1]);
        await startUp();
      });
    definitions.push(["CLX's skill file", countTokens(readFileSync(SKILL, "utf8"))]);
    printTable("Tool definitions", ["", "Tokens"], definitions);
    if (wanted("eight"))
      printTable(
        `${AT_ONCE} sessions at once`,
        ["", "All open, ms", "All fill the form and click, median ms"],
        [await atOnce(site, clxSession), await atOnce(site, agentBrowser)],
      );
  } finally {
    site.close();
  }
}
