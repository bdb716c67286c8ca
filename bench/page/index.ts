import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { type Browser, chromium, type Page } from "playwright-core";
import { pagePrompt } from "../../src/agent/page-prompt.ts";
import { compactReference } from "../../src/agent/reference.ts";
import { findBrowser } from "../../src/browser/find-browser.ts";
import { type Site, startSite } from "../../test/support/web-site.ts";
import { type Contender, race } from "../support/measure.ts";
import { installPeer } from "../support/peers.ts";
import { figure, printTable, printTimings } from "../support/report.ts";
import { FIELDS, formPage, valuesFor } from "../web/form-page.ts";

/** A library in a page of its own, since user-event patches the document. `click` and `fill` are code for that page. */
interface Tool {
  name: string;
  script: string;
  click?: string;
  fill(values: string[]): string;
}

const SCRIPT_TAG = readFileSync(new URL("../../dist/clx.global.js", import.meta.url), "utf8");
const IDLE_MS = 2000;

function tools(): Tool[] {
  const { outputFiles } = buildSync({
    stdin: {
      contents: `import userEvent from "@testing-library/user-event";
        window.user = userEvent.setup({ delay: null, pointerEventsCheck: 0 });`,
      resolveDir: installPeer("@testing-library/user-event@14", "@testing-library/dom@10"),
    },
    bundle: true,
    write: false,
    define: { "process.env.NODE_ENV": '"production"' },
  });
  const script = outputFiles[0]?.text as string;
  const clx = (text: string): string => `await commandBus.run(${JSON.stringify(text)}, { silent: true })`;
  const fill = (values: string[], target: (index: number) => string): string =>
    clx(`fill ${values.map((value, index) => `${target(index)} "${value}"`).join(" ")}`);
  const each = (values: string[], enter: string): string =>
    values.map((value, index) => `f${index}.focus(); f${index}.select(); await user.${enter}("${value}")`).join(";");
  return [
    { name: "clx, by id", script: SCRIPT_TAG, click: clx("click save"), fill: (all) => fill(all, (at) => `f${at}`) },
    {
      name: "clx, by name",
      script: SCRIPT_TAG,
      click: clx('click btn "Save"'),
      fill: (all) => fill(all, (at) => `"${FIELDS[at]}"`),
    },
    {
      name: "user-event, tuned and given the element",
      script,
      click: "await user.click(save)",
      fill: (all) => each(all, "paste"),
    },
    { name: "the same, typing in place of pasting", script, fill: (all) => each(all, "keyboard") },
  ];
}

function timed(page: Page, code: string): Promise<number> {
  return page.evaluate(`(async () => { const at = performance.now(); ${code}; return performance.now() - at })()`);
}

/** Adds 5,000 elements to a page: a thousand rows of five, of which one or all are tagged. */
function crowd(page: Page, tagAll: boolean = false): Promise<unknown> {
  const rows = Array.from({ length: 1000 }, (_, row) => {
    const tag = (part: string): string => (tagAll || part === "open" ? ` data-action="${part}-${row}"` : "");
    return `<li${tag("row")}><b${tag("name")}>Item ${row}</b> <a href="#${row}"${tag("link")}>Details</a> <input type="checkbox" aria-label="Pick ${row}"${tag("pick")}> <button${tag("open")}>Open ${row}</button></li>`;
  });
  return page.evaluate(`document.body.insertAdjacentHTML("beforeend", ${JSON.stringify(`<ul>${rows.join("")}</ul>`)})`);
}

async function open(browser: Browser, url: string, script: string): Promise<Page> {
  const page = await browser.newPage();
  await page.goto(url);
  await page.addScriptTag({ content: script });
  return page;
}

async function benchActions(browser: Browser, site: Site, crowded: boolean): Promise<void> {
  const clicks: Contender[] = [];
  const forms: Contender[] = [];
  for (const { name, script, click, fill } of tools()) {
    const form = formPage(site);
    const page = await open(browser, form.url, script);
    await page.evaluate('for (const node of document.querySelectorAll("[id]")) node.dataset.action = node.id');
    if (crowded) await crowd(page);
    if (click) clicks.push({ name, selfTimed: true, run: () => timed(page, click), check: form.clicked });
    forms.push({ name, selfTimed: true, run: (round) => timed(page, fill(valuesFor(round))), check: form.filled });
  }
  const where = crowded ? "among 5,000 elements" : "in a small page";
  printTimings(`A silent click ${where}`, await race(clicks, { rounds: 60, warmUp: 10, restMs: 20 }));
  printTimings(`A form of ten fields ${where}`, await race(forms, { rounds: crowded ? 10 : 30, restMs: 20 }));
  for (const context of browser.contexts()) await context.close();
}

async function benchListing(browser: Browser, site: Site): Promise<void> {
  const contenders: Contender[] = [];
  for (const tagged of [1000, 5000]) {
    const page = await open(browser, site.origin + site.add("<body>"), SCRIPT_TAG);
    await crowd(page, tagged === 5000);
    contenders.push({
      name: `${figure(tagged)} of them tagged`,
      selfTimed: true,
      // Nothing may be left over from the last round.
      before: (round) => page.evaluate(`document.body.dataset.round = ${round}`),
      run: () => timed(page, "window.listed = commandBus.listActions()"),
      async check(): Promise<void> {
        const count = await page.evaluate("listed.filter(({ label }) => label).length");
        if (count !== tagged) throw new Error(`listActions gave ${count} of ${tagged}`);
      },
    });
  }
  printTimings("listActions() with 5,000 elements", await race(contenders, { restMs: 20 }));
}

/** The time that Chromium itself counts as spent in scripts, once a run has ended and its cursor has faded. */
async function idleScriptMs(browser: Browser, site: Site): Promise<number> {
  const form = formPage(site);
  const page = await open(browser, form.url, SCRIPT_TAG);
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const spent = async (): Promise<number> =>
    Number((await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ScriptDuration")?.value);
  await page.evaluate(`runScriptText('fill City Paris; click btn "Save"')`);
  await form.clicked();
  await sleep(3000);
  const before = await spent();
  await sleep(IDLE_MS);
  return ((await spent()) - before) * 1000;
}

/** The bus inside a page, beside user-event with no delay and no pointer check. It times the minified script tag. */
export async function benchPage(): Promise<void> {
  const site = await startSite();
  const browser = await chromium.launch({ executablePath: findBrowser(), args: ["--disable-background-networking"] });
  try {
    for (const crowded of [false, true]) await benchActions(browser, site, crowded);
    await benchListing(browser, site);
    printTable(
      "What a page pays",
      ["", "Amount"],
      [
        ["The script tag, bytes", Buffer.byteLength(SCRIPT_TAG)],
        ["with gzip", gzipSync(SCRIPT_TAG, { level: 9 }).length],
        ["with Brotli", brotliCompressSync(SCRIPT_TAG).length],
        ["The prompt's language reference, tokens", countTokens(compactReference())],
        ["The assistant's whole system prompt, tokens", countTokens(pagePrompt({ custom: [] }))],
        [`Script time in ${IDLE_MS / 1000} idle seconds, ms`, figure(await idleScriptMs(browser, site))],
      ],
    );
  } finally {
    await browser.close();
    site.close();
  }
}
