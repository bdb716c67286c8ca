import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { showLine } from "../../src/elements/lines.ts";
import { openBrowser } from "../../src/entries/browser.ts";
import { orThrow } from "../../src/runtime/errors.ts";
import type { Site } from "../../test/support/web-site.ts";
import { race } from "../support/measure.ts";
import { installPeer } from "../support/peers.ts";
import { figure, printTable } from "../support/report.ts";
import { startAgentBrowser, startDevToolsMcp, startPlaywrightMcp } from "../support/web-peers.ts";

const DOCS = "usr/share/doc/python3.11/html";
const PAGE_AGENT = "@page-agent/page-controller@1.12.4";
/** Words of the page that a listing of each scope must hold. */
const PROOFS = { screen: "Subprocess management", controls: "History and License", page: "Disabling use of" };

interface Listing {
  name: string;
  scope: keyof typeof PROOFS;
  list(): Promise<string>;
  rounds?: number;
}

/** Debian's python3.11-doc: the installed one, or else one unpacked beside the peers. */
function docsFolder(): string {
  const own = join(import.meta.dirname, "../.peers/python3.11-doc");
  const found = ["/", own].map((root) => join(root, DOCS)).find(existsSync);
  if (found) return found;
  mkdirSync(own, { recursive: true });
  execFileSync("sh", ["-c", "apt-get download python3.11-doc && dpkg -x ./*.deb ."], { cwd: own, stdio: "ignore" });
  return join(own, DOCS);
}

/** Serves the page with its styles, and gives its text. */
function servePage(site: Site): string {
  const docs = docsFolder();
  for (const file of readdirSync(join(docs, "_static")).filter((name) => name.endsWith(".css"))) {
    const css = readFileSync(join(docs, "_static", file));
    site.add((_request, response) => response.setHeader("content-type", "text/css").end(css), `/_static/${file}`);
  }
  return readFileSync(join(docs, "library/subprocess.html"), "utf8").replace(/<script.*?<\/script>/gs, "");
}

/** page-agent's reader of pages, as a script that defines `pageAgent`. */
function pageAgentScript(): string {
  const contents = `import { PageController } from "@page-agent/page-controller";
    const controller = new PageController({ viewportExpansion: 0 });
    window.pageAgent = async () => {
      const { header, content, footer } = await controller.getBrowserState();
      await controller.cleanUpHighlights();
      return [header, content, footer].join("\\n");
    };`;
  const stdin = { contents, resolveDir: installPeer(PAGE_AGENT) };
  return buildSync({ stdin, bundle: true, write: false, logLevel: "error" }).outputFiles[0]?.text ?? "";
}

/** One listing of a page of about 5,000 elements: its time and its tokens, by what it covers. */
export async function benchLargePage(site: Site): Promise<void> {
  const html = servePage(site);
  const copy = (): string => site.origin + site.add(html);
  const script = pageAgentScript();
  const inPage = site.add(
    `${html}<script src="${site.add((_request, response) => response.end(script), "/a.js")}"></script>`,
  );
  const closers: (() => Promise<unknown>)[] = [];
  const started = async <Tool extends { close(): Promise<unknown> }>(starting: Promise<Tool>): Promise<Tool> => {
    const tool = await starting;
    closers.push(() => tool.close());
    return tool;
  };
  try {
    const bus = await started(openBrowser({ url: copy() }));
    await started(openBrowser({ url: site.origin + inPage }));
    const agentBrowser = await started(startAgentBrowser(copy()));
    const playwright = await started(startPlaywrightMcp(copy()));
    const devTools = await started(startDevToolsMcp(copy()));
    const look = async (statement: string): Promise<string> => `${(await bus.run(statement)).results[0]?.value}`;
    const unlimited = async (keep: (handle?: string) => unknown): Promise<string> =>
      orThrow(await bus.surface.list({ all: true, budget: 1e6 }))
        .flatMap((line) => (keep(line.handle) ? [showLine(line)] : []))
        .join("\n");
    const listings: Listing[] = [
      { name: "CLX `look`", scope: "screen", list: () => look("look") },
      {
        name: "page-agent, in the page",
        scope: "screen",
        list: async () => `${await site.evaluate(inPage, "pageAgent()")}`,
      },
      { name: "CLX, no budget, control lines only", scope: "controls", list: () => unlimited(Boolean) },
      { name: "agent-browser `snapshot -i`", scope: "controls", list: () => agentBrowser.run("snapshot", "-i") },
      { name: "CLX, no budget", scope: "page", list: () => unlimited(() => true) },
      { name: "agent-browser `snapshot`", scope: "page", list: () => agentBrowser.run("snapshot"), rounds: 5 },
      { name: "Playwright MCP", scope: "page", list: () => playwright.call("browser_snapshot") },
      {
        name: "chrome-devtools-mcp",
        scope: "page",
        list: () => devTools.call("take_snapshot", { pageId: 1 }),
        rounds: 5,
      },
    ];
    const texts: string[] = [];
    const timings = await race(
      listings.map(({ name, scope, list, rounds }, index) => ({
        name,
        rounds,
        async run(): Promise<void> {
          texts[index] = await list();
        },
        check(): void {
          if (!texts[index]?.includes(PROOFS[scope])) throw new Error(`${name} did not list "${PROOFS[scope]}"`);
        },
      })),
      { rounds: 10, warmUp: 2 },
    );
    const elements = await site.evaluate(inPage, "document.querySelectorAll('*').length");
    printTable(
      `One listing of a page of ${elements?.toLocaleString()} elements`,
      ["", "Covers", "Tokens", "Median ms", "p10–p90"],
      timings.map(({ name, median, p10, p90 }, index) => [
        name,
        { screen: "the screen", controls: "all controls", page: "all controls and text" }[
          (listings[index] as Listing).scope
        ],
        countTokens(texts[index] as string),
        figure(median),
        `${figure(p10)}–${figure(p90)}`,
      ]),
    );
  } finally {
    await Promise.allSettled(closers.map((close) => close()));
  }
}
