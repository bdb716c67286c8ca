import { readFileSync } from "node:fs";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { findBrowser } from "../../src/browser/find-browser.ts";
import { drivePage } from "../../src/entries/playwright.ts";
import { folder } from "../cli/clx.ts";
import { type Site, startSite } from "../support/web-site.ts";

let browser: Browser;
let site: Site;
beforeAll(async () => {
  [browser, site] = await Promise.all([
    chromium.launch({ executablePath: findBrowser(), args: ["--site-per-process"] }),
    startSite(),
  ]);
});
afterAll(() => browser.close().then(() => site.close()));

async function open(html, options) {
  const context = await browser.newContext();
  const page = await context.newPage();
  await page.goto(site.origin + site.add(html));
  const bus = await drivePage(page, options);
  onTestFinished(() => bus.close().then(() => context.close()));
  return { page, bus };
}

it("takes turns with Playwright, and leaves the page usable, by a second bus too", async () => {
  const html = `<input aria-label="Name"><input type="password" aria-label="Password">
<button onclick="log.push(event.isTrusted)">Save</button><button data-action-danger onclick="log.push('deleted')">Delete</button>`;
  const { page, bus } = await open(html, { secrets: { PW: "tiger-lily-9" } });
  await bus.run("fill Name Ada Password $PW; click Save");
  expect(await page.getByLabel("Password").inputValue()).toBe("tiger-lily-9");
  await expect(bus.run("click Delete")).rejects.toMatchObject({ code: "refused" });
  await page.getByText("Delete").click();
  await page.getByLabel("Name").fill("Bo");
  await bus.run("expect Name to_have_value Bo");
  await bus.close();
  await page.getByText("Save").click();
  const again = await drivePage(page);
  await again.run("click Save");
  expect(await page.evaluate("log")).toEqual([true, "deleted", true, true]);
  await again.run("reload; click Save");
  await again.close();
  expect(await page.evaluate("log")).toEqual([true]);
});

it("reaches cross-site frames: nested, added later, and moved to another site", async () => {
  const button = (name) => `<button onclick="this.textContent = '${name} done'">${name}</button>`;
  const inner = site.origin + site.add(button("Inner"));
  const moved = site.origin + site.add(button("Moved"));
  const late = site.other + site.add(`${button("Late")}<a href="${moved}">Move</a>`);
  const outer = site.other + site.add(`<input aria-label="Card"><iframe src="${inner}"></iframe>`);
  const { page, bus } = await open(`<iframe src="${outer}" width="500" height="300"></iframe>
<button onclick="document.body.append(Object.assign(document.createElement('iframe'), { src: '${late}' }))">Add</button>`);
  await bus.run(
    'fill Card 4242 20s; click Inner 20s; click Add; click Late 20s; expect "Late done"; click Move; click Moved 20s',
  );
  expect(await page.frame({ url: outer }).getByLabel("Card").inputValue()).toBe("4242");
  expect(await page.frame({ url: inner }).getByRole("button").textContent()).toBe("Inner done");
  expect(await page.frame({ url: moved }).getByRole("button").textContent()).toBe("Moved done");
});

it("answers its own dialogs, and leaves Playwright's to Playwright", async () => {
  const { page, bus } = await open(`<button onclick="log.push(prompt('Name?'))">Ask</button>`);
  await bus.run("click Ask");
  await bus.run("dialog accept Ada");
  await page.getByText("Ask").click();
  page.once("dialog", (dialog) => dialog.accept("Bo"));
  await page.getByText("Ask").click();
  await bus.run("click Ask");
  await bus.close();
  await page.getByText("Ask").click();
  expect(await page.evaluate("log")).toEqual(["Ada", null, "Bo", null, null]);
});

it("follows popups and downloads, takes pictures, and closes only the tabs that it opened", async () => {
  const next = site.add("<button onclick=\"this.textContent = 'Pressed'\">Press</button>");
  const html = `<a href="${next}" target="_blank">More</a><a download="a.txt" href="data:text/plain,hello">Get</a>`;
  const { page, bus } = await open(html, { out: folder() });
  const { results } = await bus.run(
    `click Get; wf download 20s; ? screen; click More; tab 2; click Press; tab new ${next}; tab`,
  );
  expect(readFileSync(results[1].value, "utf8")).toBe("hello");
  expect(results[2].value).toMatchObject({ width: 1280, height: 720 });
  expect(results.at(-1).value).toMatch(/^tab 1 .*\ntab 2 .*\ntab 3 .* current$/);
  await bus.close();
  const pages = page.context().pages();
  expect(pages).toHaveLength(2);
  expect(await pages[1].getByRole("button").textContent()).toBe("Pressed");
  expect(await page.evaluate("[innerWidth, innerHeight]")).toEqual([1280, 720]);
});

it("says when the page has closed", async () => {
  const { page, bus } = await open("<p>Here");
  await page.close();
  await expect(bus.run("look")).rejects.toThrow(/no tab is open|closed/);
  await expect(drivePage(page)).rejects.toThrow("the page is closed");
});
