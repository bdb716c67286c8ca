import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Bus } from "../../src/runtime/bus.ts";
import { printTable } from "../support/report.ts";

const WATCH_MS = 8000;

/** The processor time of each thread of this process and of all below it: the browser, the X server and the apps. */
function usedMs(pid: string = `${process.pid}`): [thread: string, ms: number][] {
  try {
    return readdirSync(`/proc/${pid}/task`).flatMap((thread): [string, number][] => {
      const read = (file: string): string[] => readFileSync(`/proc/${pid}/task/${thread}/${file}`, "utf8").split(" ");
      const below = read("children").flatMap((child) => (child ? usedMs(child) : []));
      return [[thread, Number(read("schedstat")[0]) / 1e6], ...below];
    });
  } catch {
    // It has just ended.
    return [];
  }
}

async function share(): Promise<number> {
  const [before, began] = [new Map(usedMs()), performance.now()];
  await sleep(WATCH_MS);
  const used = usedMs().reduce((sum, [thread, ms]) => sum + ms - (before.get(thread) ?? 0), 0);
  return (100 * used) / (performance.now() - began);
}

/** A live producer is the costly case: one that takes turns has the screen sampled only at their ends. */
export async function idleRow(name: string, bus: Bus): Promise<string[]> {
  const readings = bus.senses?.listen({ live: true, defaults: true });
  if (!readings) throw new Error("the bus has no senses");
  if (!(await readings.take()).lines.length) throw new Error(`the sensors saw nothing of ${name}`);
  await sleep(2000);
  await readings.take();
  const on = await share();
  const { lines, picture } = await readings.take();
  readings.close();
  return [name, on.toFixed(2), (await share()).toFixed(2), `${lines.length + Number(!!picture)}`];
}

export function printIdle(rows: string[][]): void {
  printTable(
    "The default sensors on an idle screen, for a live producer, in % of a core over every process",
    ["", "Sensors on", "Sensors off", "Readings"],
    rows,
  );
}
