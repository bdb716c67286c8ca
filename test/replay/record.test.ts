import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { expect, it, onTestFinished } from "vitest";
import { findBrowser } from "../../src/browser/find-browser.ts";
import { clx, folder, start, until } from "../cli/clx.ts";
import { serve } from "../models/model-server.ts";
import { orders } from "./orders.ts";

/** Starts a recording in a browser in which Playwright plays the person. */
async function recording(url) {
  const cwd = folder();
  const profile = join(cwd, "profile");
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: findBrowser(),
    args: ["--remote-debugging-port=0"],
  });
  onTestFinished(() => context.close());
  const [page] = context.pages();
  await page.goto(url);
  const [port] = readFileSync(join(profile, "DevToolsActivePort"), "utf8").split("\n");
  const recorder = start(["record", "a.script", "--cdp", port], { cwd });
  await until(() => recorder.stderr.includes("recording"));
  const finish = async () => {
    recorder.child.kill("SIGINT");
    expect((await recorder.ended).code, recorder.stderr).toBe(0);
    return readFileSync(join(cwd, "a.script"), "utf8");
  };
  return { page, cwd, recorder, finish };
}

it("writes what a person does as a script that replays, with no password in it", async () => {
  const app = await orders();
  const { page, cwd, recorder, finish } = await recording(app.url);
  await page.getByLabel("Note").click();
  await page.keyboard.type("pay $HOMEx");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Tab");
  await page.keyboard.type("tiger-lily-9");
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowDown");
  await page.getByText("Gift").click();
  await page.getByRole("row", { name: "Bolt" }).getByRole("button").click();
  await page.getByText("Shipped").waitFor();
  expect(await finish()).toBe(`# clx: 1
# Run with: --url ${app.url}/ --secret PASSWORD
fill field "Note" "pay \\$HOME"
fill field "Password" "$PASSWORD"
fill combobox "Speed" "Fast"
fill checkbox "Gift" "on"
click btn "Ship" in row "Bolt"
expect "Shipped as parcel"
`);
  expect(recorder.stderr).not.toContain("tiger");
  app.rows.reverse();
  const env = { PASSWORD: "tiger-lily-9" };
  expect((await clx(["run", "a.script", "--url", app.url, "--secret", "PASSWORD"], { cwd, env })).code).toBe(0);
  expect(app.log).toEqual(Array(2).fill("Bolt,pay $HOME,tiger-lily-9,Fast,true"));
  expect(await clx(["record", "a.script"], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--force"),
  });
});

it("follows keys, double clicks, drags, dialogs, links, the address bar and new tabs", async () => {
  const log = [];
  const url = await serve((request, response) => {
    if (request.url.includes("?")) log.push(request.url);
    response
      .setHeader("content-type", "text/html")
      .end(`<!doctype html><h1>At ${request.url.slice(1).split("?")[0]}</h1>
<form action="/found"><input name="q" aria-label="Search"><button>Go</button></form>
<p ondblclick="fetch('/?twice')">Rename me</p><button onclick="fetch('/?' + prompt('Name?'))">Ask</button>
<div draggable="true">Card</div><div ondragover="return false" ondrop="fetch('/?dropped')" style="padding:30px">Done pile</div>
<button data-action-ignore>Private</button><a href="/popup" target="_blank">More</a><a href="/last">Last</a>`);
  });
  const { page, cwd, finish } = await recording(url);
  await page.getByLabel("Search").fill("a");
  await page.keyboard.press("Enter");
  await page.getByText("At found").waitFor();
  await page.goto(`${url}/typed`);
  await page.getByText("Rename me").dblclick();
  page.once("dialog", (dialog) => dialog.accept("Bo"));
  await page.getByText("Ask").press("Enter");
  await page.getByText("Card").dragTo(page.getByText("Done pile"));
  await page.getByText("Private").click();
  const [popup] = await Promise.all([page.waitForEvent("popup"), page.getByText("More").click()]);
  await popup.getByText("Last").click();
  await popup.getByText("At last").waitFor();
  expect((await finish()).split("\n").slice(2, -2)).toEqual([
    'fill field "Search" "a"',
    "k ret",
    "navigate /typed",
    // Plain text is known to take clicks only once its page has been listed. The replay shows that either name does.
    expect.stringMatching(/^click (btn )?"Rename me" 2$/),
    'click btn "Ask"',
    "dialog accept Bo",
    'drag Card "Done pile"',
    'click link "More"',
    "tab 2",
    'click link "Last"',
  ]);
  const done = log.splice(0);
  const replayed = await clx(["run", "a.script", "--url", url], { cwd });
  expect([replayed.code, log], replayed.stderr).toEqual([0, done]);
});
