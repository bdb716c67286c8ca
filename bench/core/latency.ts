import { setTimeout as sleep } from "node:timers/promises";
import type { Tabs } from "../../src/browser/tabs.ts";
import { openBrowser } from "../../src/entries/browser.ts";
import { Parser } from "../../src/language/parser.ts";
import { startSite } from "../../test/support/web-site.ts";
import { summarise, type Timing } from "../support/measure.ts";
import { figure, printTable } from "../support/report.ts";
import { formPage } from "../web/form-page.ts";

const STATEMENTS = ["k c-a", "m 400 300 c", 'k "hello"', 'click "Save"', 'fill "Email" "ada@example.com"'];
const ROUNDS = 100;
const WARM_UP = 20;
/** A statement every few tokens of a fast model. In between, the machine goes idle, as it does in use. */
const GAP_MS = 30;

/** The parser's share: from the terminator to the statement. */
async function parsing(statement: string): Promise<Timing> {
  const samples: number[] = [];
  let start = 0;
  const parser = new Parser(() => samples.push(performance.now() - start));
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    parser.push(statement);
    await sleep(2);
    start = performance.now();
    parser.push("\n");
  }
  return summarise(statement, samples.slice(WARM_UP));
}

/** From a streamed statement's terminator to its first input being written to the browser's pipe. */
export async function benchLatency(): Promise<void> {
  const site = await startSite();
  const bus = await openBrowser({ url: formPage(site).url });
  const { session } = (bus.surface as unknown as { host: Tabs }).host.current;
  const { send } = session;
  let samples: number[] = [];
  let terminated: number | undefined;
  session.send = (method, ...params): Promise<never> => {
    const sent = send(method, ...params);
    if (method.startsWith("Input.") && terminated) samples.push(performance.now() - terminated);
    if (method.startsWith("Input.")) terminated = undefined;
    return sent as Promise<never>;
  };
  async function* reply(statement: string): AsyncGenerator<string> {
    yield "```action\n";
    for (let round = 0; round < WARM_UP + ROUNDS; round++) {
      yield statement;
      await sleep(GAP_MS);
      terminated = performance.now();
      yield "\n";
    }
  }
  const rows: string[][] = [];
  try {
    for (const statement of STATEMENTS) {
      samples = [];
      const { error } = await bus.stream(reply(statement));
      if (error) throw error;
      const { median, p99 } = summarise(statement, samples.slice(WARM_UP));
      rows.push([`\`${statement}\``, figure(median), figure(p99), figure((await parsing(statement)).median)]);
    }
  } finally {
    await bus.close();
    site.close();
  }
  printTable(
    "From a statement's terminator to its input",
    ["Statement", "Median ms", "p99 ms", "Parsing, median ms"],
    rows,
  );
}
