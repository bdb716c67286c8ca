import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, beforeAll } from "vitest";
import { findBrowser } from "../../src/browser/find-browser.ts";
import { openBrowser } from "../../src/entries/browser.ts";
import { machineSources } from "../../src/entries/node/sources.ts";
import { createBus } from "../../src/runtime/bus.ts";
import { createSenses } from "../../src/senses/senses.ts";
import { SCRIPT_TAG } from "../conformance/web-scene.ts";
import { type Site, startSite } from "../support/web-site.ts";

/** A browser that someone else started, with its DevTools address. */
export async function startChromium() {
  const profile = mkdtempSync(join(tmpdir(), "clx-test-"));
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: findBrowser(),
    args: ["--remote-debugging-port=0", "--disable-background-networking"],
  });
  const [port] = readFileSync(join(profile, "DevToolsActivePort"), "utf8").split("\n");
  return {
    context,
    page: context.pages()[0],
    cdp: `http://127.0.0.1:${port}`,
    close: () => context.close().then(() => rmSync(profile, { recursive: true, force: true, maxRetries: 5 })),
  };
}

/**
 * Gives statements to a new bus as a model's reply, and returns all that came out. `answers` are the host's, in order.
 * It runs in Node, and as text in a page, so it uses nothing from outside.
 */
async function play(newBus, statements, { answers, scripts = {}, ...options }) {
  const asked = [];
  const events = [];
  const bus = newBus({
    ...options,
    durable: true,
    loadScript: async (id) => ({ id, text: scripts[id] }),
    confirm: answers && (({ signal: _, ...request }) => answers[asked.push(request) - 1]),
  });
  bus.register("press", ({ target }) => bus.dispatch({ type: "click", target }, { silent: true }));
  const stopListening = bus.on((event) => events.push(event));
  const reply = `\`\`\`action\n${statements}\n\`\`\`\n`;
  const { ok, results, skipped, error } = await bus.stream([reply], { silent: true, script: true });
  const screen = (await bus.observe({ whole: true, after: "requests" })).text;
  stopListening();
  const told = JSON.stringify([events, bus.history, skipped, asked, screen, error?.stack]);
  return {
    ok,
    code: error?.code,
    error: error?.message,
    values: results.map(({ value }) => value),
    asked,
    screen,
    told,
  };
}

/** `.spot` is an element that `m 100 230` points at, and `.far` one at `m 500 230`. */
const STYLE = `<style>.spot,.far{position:fixed;box-sizing:border-box;margin:0;border:0;left:0;top:200px;width:200px;height:60px}.far{left:400px}</style>`;

export type Kind = "browser" | "shared browser" | "page";

/** One site, and one browser for each way of reaching a page. A shared browser arms its guard in another way. */
export function useWeb(kinds: Kind[]) {
  const web = { site: undefined as unknown as Site, buses: {}, open };
  let theirs: Awaited<ReturnType<typeof startChromium>> | undefined;
  beforeAll(async () => {
    web.site = await startSite();
    const url = web.site.origin + web.site.add("");
    if (kinds.includes("browser")) web.buses.browser = await openBrowser({ url });
    if (kinds.some((kind) => kind !== "browser")) theirs = await startChromium();
    if (kinds.includes("shared browser")) web.buses["shared browser"] = await openBrowser({ url, cdp: theirs.cdp });
  });
  afterAll(async () => {
    for (const bus of Object.values(web.buses)) await bus.close();
    await theirs?.close();
    web.site.close();
  });

  /** `SELF` and `OTHER` in the page stand for its own origin and another. */
  async function open(kind: Kind, html: string) {
    const { site } = web;
    const body = html.replaceAll("SELF", site.origin).replaceAll("OTHER", site.other);
    const path = site.add(`${STYLE}${kind === "page" ? SCRIPT_TAG : ""}<body>${body}`);
    const bus = web.buses[kind];
    if (bus) await bus.dispatch({ type: "navigate", path: site.origin + path });
    else await theirs.page.goto(site.origin + path);
    const page = (code = "log") => site.evaluate(path, code);
    await page(
      "document.readyState === 'complete' || new Promise((loaded) => addEventListener('load', () => loaded()))",
    );
    const newBus = (options) =>
      createBus({ ...options, surface: bus.surface, senses: createSenses(machineSources({})) });
    return {
      /** The page's own account, by a way that shares nothing with the product. */
      page,
      play: (statements: string, options = {}): ReturnType<typeof play> =>
        bus
          ? play(newBus, statements, options)
          : page(`(${play})(createPageBus, ${JSON.stringify(statements)}, ${JSON.stringify(options)})`),
    };
  }
  return web;
}

/** A frame with this content, from the page's own origin. */
export const frame = (html: string, attributes = "") =>
  `<iframe ${attributes} srcdoc="${`<body style=margin:0>${html}`.replaceAll('"', "&quot;")}"></iframe>`;

/** An element with this content in its shadow root. */
export const shadow = (html: string, attributes = "", mode = "open") =>
  `<div ${attributes}><template shadowrootmode=${mode}>${html}</template></div>`;
