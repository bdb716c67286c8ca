import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const PEERS = join(import.meta.dirname, "../.peers");

/** The environment for a peer, with its calls home turned off. */
export const PEER_ENV: Record<string, string> = {
  ...(process.env as Record<string, string>),
  DO_NOT_TRACK: "1",
  AGENT_BROWSER_NO_VERSION_CHECK: "1",
  CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1",
  CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: "1",
};

/** Installs `name@version` from npm, once, in a folder of its own apart from our dependencies. Gives the package's folder. */
export function installPeer(spec: string, ...alongside: string[]): string {
  const folder = join(PEERS, spec.replace(/[@/]/g, "_"));
  const done = join(folder, ".installed");
  if (!existsSync(done)) {
    console.error(`Installing ${spec} for the benchmark`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), "{}");
    execFileSync("npm", ["install", "--no-audit", "--no-fund", "--loglevel=error", spec, ...alongside], {
      cwd: folder,
      env: PEER_ENV,
      stdio: ["ignore", "ignore", "inherit"],
    });
    writeFileSync(done, "");
  }
  return join(folder, "node_modules", spec.replace(/(?<=.)@.*/, ""));
}

/** Loads a module of a peer into this process. */
export function importPeer<Module>(spec: string, module: string = spec.replace(/(?<=.)@.*/, "")): Promise<Module> {
  return import(pathToFileURL(createRequire(join(installPeer(spec), "package.json")).resolve(module)).href);
}

/** The Node that peers run on: some need a newer one than we do. */
export function peerNode(): string {
  return join(installPeer("node@24"), "bin/node");
}
