/** `npm run bench` runs every part; `npm run bench -- web latency` runs those. docs/benchmarks.md has the method. */
import { spawnSync } from "node:child_process";
import { cpus, totalmem } from "node:os";

const PARTS: Record<string, () => Promise<void>> = {
  language: async () => (await import("./core/language.ts")).benchLanguage(),
  scale: async () => (await import("./core/scale.ts")).benchScale(),
  latency: async () => (await import("./core/latency.ts")).benchLatency(),
  devices: async () => (await import("./devices/index.ts")).benchDevices(),
  page: async () => (await import("./page/index.ts")).benchPage(),
  web: async () => (await import("./web/index.ts")).benchWeb(),
  sites: async () => (await import("./sites/index.ts")).benchSites(),
  tools: async () => (await import("./tools/index.ts")).benchTools(),
  tasks: async () => (await import("./tasks/index.ts")).benchTasks(),
  senses: async () => (await import("./senses/index.ts")).benchSenses(),
  desktop: async () => (await import("./desktop/index.ts")).benchDesktop(),
};

// Each peer's scratch folder is removed on exit.
process.setMaxListeners(100);
const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !(name in PARTS));
if (unknown) {
  console.error(`There is no part ${unknown}. Choose from: ${Object.keys(PARTS).join(", ")}`);
  process.exit(2);
}
if (wanted.length === 1) await PARTS[wanted[0] as string]?.();
else {
  console.log(
    `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`,
  );
  // A process that has grown is slow to start a command, which would count against the peers that are commands.
  for (const name of wanted.length ? wanted : Object.keys(PARTS)) {
    const part = spawnSync(process.execPath, [...process.execArgv, import.meta.filename, name], { stdio: "inherit" });
    if (part.status !== 0) process.exitCode = 1;
  }
}
