import { execFile } from "node:child_process";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { findBrowser } from "../../src/browser/find-browser.ts";
import { type McpPeer, startMcp } from "./mcp-peer.ts";
import { installPeer, PEER_ENV, peerNode } from "./peers.ts";

/** Every peer drives the same browser as we do, at the same size, and with none of the browser's own traffic. */
export const BROWSER: string = findBrowser() as string;
export const BROWSER_FLAGS: string[] = [
  "--disable-background-networking",
  "--disable-component-update",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

export const AGENT_BROWSER = "agent-browser@0.41.2";
const PLAYWRIGHT_MCP = "@playwright/mcp@0.0.88";
const DEVTOOLS_MCP = "chrome-devtools-mcp@1.17.0";

/** Peers leave their files in a folder of their own, which goes when the benchmark ends. */
export function scratch(): string {
  const folder = mkdtempSync(join(tmpdir(), "clx-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export interface AgentBrowser {
  /** Runs its native command, against its daemon, and gives what it prints. */
  run(...args: string[]): Promise<string>;
  /** Its MCP server, on the same daemon. */
  mcp(): Promise<McpPeer>;
  close(): Promise<unknown>;
}

export async function startAgentBrowser(url: string): Promise<AgentBrowser> {
  const binary = join(installPeer(AGENT_BROWSER), `bin/agent-browser-${process.platform}-${process.arch}`);
  chmodSync(binary, 0o755);
  const env = {
    AGENT_BROWSER_SOCKET_DIR: scratch(),
    AGENT_BROWSER_EXECUTABLE_PATH: BROWSER,
    AGENT_BROWSER_ARGS: BROWSER_FLAGS.join(),
    AGENT_BROWSER_IDLE_TIMEOUT_MS: "120000",
  };
  const options = { env: { ...PEER_ENV, ...env }, maxBuffer: 2 ** 26 };
  const run = async (...args: string[]): Promise<string> => (await promisify(execFile)(binary, args, options)).stdout;
  await run("open", url);
  await run("set", "viewport", "1280", "720");
  return {
    run,
    mcp: (): Promise<McpPeer> => startMcp(binary, ["mcp"], { env }),
    close: (): Promise<string> => run("close"),
  };
}

/** Playwright MCP at its fastest: it neither settles, nor takes a snapshot, nor writes code after an action. */
export async function startPlaywrightMcp(url: string): Promise<McpPeer> {
  const tuning = ["--timeout-settle", "0", "--snapshot-mode", "none", "--codegen", "none"];
  const flags = [
    "--headless",
    "--isolated",
    "--executable-path",
    BROWSER,
    "--viewport-size",
    "1280x720",
    ...BROWSER_FLAGS.filter((flag) => flag === "--no-sandbox"),
  ];
  const peer = await startMcp(peerNode(), [join(installPeer(PLAYWRIGHT_MCP), "cli.js"), ...flags, ...tuning], {
    cwd: scratch(),
  });
  await peer.call("browser_navigate", { url });
  return peer;
}

export async function startDevToolsMcp(url: string): Promise<McpPeer> {
  const flags = [
    "--headless",
    "--isolated",
    `--executablePath=${BROWSER}`,
    "--viewport=1280x720",
    "--no-usage-statistics",
    "--no-performance-crux",
    ...BROWSER_FLAGS.map((flag) => `--chromeArg=${flag}`),
  ];
  const peer = await startMcp(peerNode(), [join(installPeer(DEVTOOLS_MCP), "../.bin/chrome-devtools-mcp"), ...flags], {
    cwd: scratch(),
  });
  await peer.call("navigate_page", { url, pageId: 1 });
  return peer;
}
