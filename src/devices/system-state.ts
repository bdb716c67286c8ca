import { readdir, readFile } from "node:fs/promises";
import { cpus, freemem, totalmem } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "../runtime/context.ts";
import type { Settings, Source } from "../senses/source.ts";
import { type Battery, showSystem } from "../senses/sources/sys.ts";
import { powerShell, runProgram } from "./system/program.ts";

/** The processors' load is measured over this long. */
const LOAD_MS = 200;
const WINDOWS_BATTERY = 'Get-CimInstance Win32_Battery | % { "$($_.EstimatedChargeRemaining) $($_.BatteryStatus)" }';

function ticks(): { idle: number; all: number } {
  const times = cpus().map((cpu) => cpu.times);
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  return { idle: sum(times.map(({ idle }) => idle)), all: sum(times.flatMap(Object.values)) };
}

/** The machine's own battery among Linux's power supplies, which also list those of mice and headsets. */
export async function linuxBattery(supplies: string = "/sys/class/power_supply"): Promise<Battery | undefined> {
  for (const name of await readdir(supplies)) {
    const facts = await readFile(join(supplies, name, "uevent"), "utf8");
    const percent = /^POWER_SUPPLY_CAPACITY=(\d+)/m.exec(facts)?.[1];
    if (percent && !facts.includes("SCOPE=Device"))
      return { percent: Number(percent), plugged: !facts.includes("STATUS=Discharging") };
  }
  return undefined;
}

async function battery(signal: AbortSignal): Promise<Battery | undefined> {
  if (process.platform === "linux") return linuxBattery();
  const mac = process.platform === "darwin";
  const { stdout } = await runProgram(mac ? ["pmset", "-g", "batt"] : powerShell(WINDOWS_BATTERY), { signal });
  const [, percent, status] = (mac ? /(\d+)%; (\w+)/ : /(\d+) (\d+)/).exec(stdout.text) ?? [];
  return percent ? { percent: Number(percent), plugged: status !== "discharging" && status !== "1" } : undefined;
}

/** `? sys`, of this machine. */
export const systemSource: Source = {
  async query(_: Settings, { signal }: Context): Promise<string> {
    const before = ticks();
    const [power] = await Promise.all([battery(signal).catch(() => undefined), sleep(LOAD_MS, 0, { signal })]);
    const after = ticks();
    return showSystem({
      cores: cpus().length,
      load: 1 - (after.idle - before.idle) / (after.all - before.all || 1),
      memory: totalmem(),
      used: totalmem() - freemem(),
      battery: power,
    });
  },
};
