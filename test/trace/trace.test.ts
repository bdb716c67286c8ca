import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { expect, it, onTestFinished } from "vitest";
import { findBrowser } from "../../src/browser/find-browser.ts";
import { block } from "../agent/scripted.ts";
import { clx, folder, until } from "../cli/clx.ts";
import { site } from "../cli/site.ts";
import { MARK, modelServer } from "../models/model-server.ts";

it("shows tokens against statements in one file that loads nothing and holds no password", async () => {
  const { url, log } = await site();
  const { origin } = await modelServer([
    {
      content: block(`fill Name "</pre><img src=x>" Password qzx\nclick Save\n${MARK}read total\nclick Nothing 50ms`),
      atMark: () => until(() => log.length),
    },
    block('done "Saved"'),
  ]);
  const cwd = folder();
  const model = ["--model", "compatible:m", "--base-url", `${origin}/v1`];
  const { code, stderr } = await clx(["agent", "Sign in with qzx", "--url", url, ...model, "--trace", "t/run.html"], {
    cwd,
  });
  expect(code, stderr).toBe(0);
  expect(stderr).not.toContain("\r");

  const browser = await chromium.launch({ executablePath: findBrowser() });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const address = pathToFileURL(join(cwd, "t/run.html")).href;
  await page.goto(address);
  const text = await page.locator("body").textContent();
  expect(text).not.toContain("qzx");
  for (const part of [
    "</pre><img src=x>",
    "You operate a web browser",
    'btn "Save"',
    'read total → "42"',
    "Model turns2",
  ])
    expect(text).toContain(part);
  const widths = await page.locator("img").evaluateAll((images) =>
    Promise.all(
      images.map((image) =>
        Object.assign(image, { loading: "eager" })
          .decode()
          .then(() => image.naturalWidth),
      ),
    ),
  );
  expect(widths).toEqual([960, 960, 960, 960]);
  expect(requests.filter((each) => !each.startsWith("data:"))).toEqual([address]);
  // The click is drawn before the reply's last token.
  const left = (selector) => page.locator(selector).evaluateAll((all) => all.map((each) => each.getBBox().x));
  const [, click] = await left("a.ok rect");
  expect(click).toBeLessThanOrEqual((await left('a[href="#e0"] line')).at(-1) + 2);
  expect(await page.locator("a.bad title").textContent()).toBe("click Nothing 50ms");
});

it("is written for a script that fails, and never over a file that is no page", async () => {
  const { url } = await site();
  const cwd = folder({ "a.script": "read total\nexpect Nothing 50ms" });
  expect((await clx(["run", "--trace", "a.script", "-e", "look", "--url", url], { cwd })).code).toBe(2);
  expect((await clx(["run", "a.script", "--url", url, "--trace", "t.html"], { cwd })).code).toBe(1);
  expect(readFileSync(join(cwd, "t.html"), "utf8")).toMatch(/failed: .*Nothing.*<pre>42<\/pre>/s);
});
