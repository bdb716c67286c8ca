import { readdirSync, readFileSync } from "node:fs";

/** The ids of the live processes whose command line names this folder, as a browser's names its profile. */
export function processesUnder(folder: string): number[] {
  return readdirSync("/proc").flatMap((name) => {
    try {
      return /^\d+$/.test(name) && readFileSync(`/proc/${name}/cmdline`, "utf8").includes(folder) ? [Number(name)] : [];
    } catch {
      return [];
    }
  });
}
