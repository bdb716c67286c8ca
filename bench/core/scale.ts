import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { runAgent } from "../../src/entries/agent.ts";
import { openBrowser } from "../../src/entries/browser.ts";
import { type Bus, createBus } from "../../src/runtime/bus.ts";
import { MemorySurface } from "../../test/support/memory-surface.ts";
import { startSite } from "../../test/support/web-site.ts";
import { figure, printTable } from "../support/report.ts";

setFlagsFromString("--expose-gc");
const collect: () => void = runInNewContext("gc");

function heapMb(): number {
  collect();
  return process.memoryUsage().heapUsed / 1e6;
}

function check(what: string, seen: number, wanted: number): void {
  if (seen !== wanted) throw new Error(`${what}: the app counted ${seen}, not ${wanted}`);
}

function repeat(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index)).join("");
}

/** A bus over a screen in memory, whose inputs are counted and not kept. */
function counting(included: string = ""): { bus: Bus; inputs(): number } {
  const surface = new MemorySurface([{ role: "field", id: "name", name: "Name" }]);
  let inputs = 0;
  surface.log.push = (): number => ++inputs;
  const loadScript = async (): Promise<{ id: string; text: string }> => ({ id: "included", text: included });
  return { bus: createBus({ surface, loadScript }), inputs: (): number => inputs };
}

async function runScript(count: number, text: string, included?: string): Promise<void> {
  const { bus, inputs } = counting(included);
  await bus.run(text, { script: true });
  check("a script", inputs(), count);
}

async function runTask(turns: number): Promise<void> {
  const { bus, inputs } = counting();
  let turn = 0;
  async function* model(): AsyncGenerator<string> {
    yield `\`\`\`action\nfill name "${"Ada Lovelace ".repeat(40)}${++turn}"\nread name\n${turn === turns ? "done" : ""}\n\`\`\``;
  }
  const { status } = await runAgent({ bus, model, task: "Fill it in", maxTurns: turns });
  check(`a task that ended as ${status}`, inputs(), status === "done" ? turns : -1);
}

const lines = (n: number): string => repeat(n, (i) => (i % 2 ? `m ${i % 900} 5\n` : `fill name a${i}\n`));
const jumps = (n: number): string => repeat(n, (i) => `j a${i}\n:a${i}\nm 1 2\n`);
const channels = (n: number): string => repeat(n, (i) => `@c${i}: m 1 2 | set x 1\n`);

const SHAPES: [what: string, size: number, run: (size: number) => Promise<void>][] = [
  ["Lines of a script", 100_000, (n): Promise<void> => runScript(n, lines(n))],
  ["Statements in one block", 100_000, (n): Promise<void> => runScript(n, `{\n${lines(n)}}`)],
  ["Jumps in an include", 30_000, (n): Promise<void> => runScript(n, "run included", jumps(n))],
  ["Channels, one after another", 30_000, (n): Promise<void> => runScript(n, channels(n))],
  ["Characters in one text", 1_000_000, (n): Promise<void> => runScript(1, `fill name "${"a".repeat(n)}"`)],
  ["Turns of a task", 200, runTask],
  ["Turns of a task, past its context", 1000, runTask],
];

/** Processor time, which other work on the machine disturbs least. */
async function cpuMs(work: () => Promise<unknown>): Promise<number> {
  collect();
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function heapOverStatements(): Promise<number[]> {
  const { bus, inputs } = counting();
  const heap: number[] = [];
  for (let thousand = 1; thousand <= 100; thousand++) {
    await bus.stream([repeat(500, (i) => `m ${i} 5; fill name a${i}\n`)], { raw: true });
    if ([10, 50, 100].includes(thousand)) heap.push(heapMb());
  }
  check("statements", inputs(), 100_000);
  return heap;
}

async function heapOverNavigations(): Promise<number[]> {
  const site = await startSite();
  let served = 0;
  const path = site.add((_request, response) => response.end(`<button>Page ${++served}</button>`));
  const bus = await openBrowser({ url: site.origin + site.add("") });
  const heap: number[] = [];
  try {
    for (let count = 1; count <= 1000; count++) {
      await bus.run(`navigate ${path}?${count}; look`);
      site.requests.length = 0;
      if ([500, 750, 1000].includes(count)) heap.push(heapMb());
    }
    check("navigations", served, 1000);
    return heap;
  } finally {
    await bus.close();
    site.close();
  }
}

/** Whether cost grows in step with the input, and whether memory grows with a run's length. */
export async function benchScale(): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const [what, size, run] of SHAPES) {
    await run(size / 10);
    const [small, large] = [await cpuMs(() => run(size / 10)), await cpuMs(() => run(size))];
    rows.push([what, size, figure(small), figure(large), (large / small).toFixed(1)]);
  }
  printTable("Ten times the input", ["Input", "Size", "CPU ms at a tenth", "CPU ms", "Ratio"], rows);
  const heap = [
    ["Statements", "10,000; 50,000; 100,000", ...(await heapOverStatements()).map(figure)],
    // The history is full from here on.
    ["Navigations, each with a look", "500; 750; 1,000", ...(await heapOverNavigations()).map(figure)],
  ];
  printTable("Heap in use, MB", ["Run", "After", "First", "Second", "Third"], heap);
}
