/** What the script tag holds. The conformance suites and the other tests here run this same minified file. */
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import * as api from "../../src/entries/page.ts";
import { VERBS } from "../../src/language/verbs.ts";
import { useChromium } from "./chromium.ts";

const FILE = readFileSync(new URL("../../dist/clx.global.js", import.meta.url));
const web = useChromium();

test("it is at most 66 kB gzipped, and leaves out what a page cannot reach", () => {
  expect(gzipSync(FILE, { level: 9 }).length).toBeLessThanOrEqual(66_000);
  for (const text of [VERBS.k.help, ".587", "urlRefusal"]) expect(FILE.includes(text), text).toBe(false);
});

test("it adds the page API to window and nothing else, and reads every verb as the source does", async () => {
  const page = await web.visit(web.site.add("<body>"));
  const before = await page.evaluate("Object.keys(window)");
  await page.addScriptTag({ url: "/clx.global.js" });
  const added = (await page.evaluate("Object.keys(window)")).filter((name) => !before.includes(name));
  expect(added.sort()).toEqual(Object.keys(api).sort());
  const text = `${readFileSync(new URL("../language/examples/all.script", import.meta.url), "utf8")}\nclik a\nk`;
  const parsed = await page.evaluate((text) => JSON.stringify(parseScript(text)), text);
  expect(parsed).toBe(JSON.stringify(api.parseScript(text)));
  expect(await page.evaluate('buildSystemPrompt({ path: "/", includeActions: false })')).toBe(
    api.buildSystemPrompt({ path: "/", includeActions: false }),
  );
});
