/** The samples of docs/page.md and docs/socket.md, as they are written there. */
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { startRelay } from "../../src/socket/relay.ts";
import { launch } from "../cli/clx.ts";
import { samplesOf } from "../support/samples.ts";
import { bundleText, eventually, run, useChromium } from "./chromium.ts";

const web = useChromium();
const [HTML] = samplesOf("page.md", "html");
const MODEL = `async function* askYourModel({ system, messages }) {
  if (system.includes('- save: "Save"') && messages.length) yield* "On it.\\n\`\`\`action\\nfill search acme\\nclick save\\n\`\`\`";
}`;

/** Runs a sample as a module of the docs' page, and gives what it logs. */
async function play(sample) {
  const page = await web.visit(web.site.add(`<meta charset="utf-8">${HTML}`));
  const logged = [];
  page.on("console", (message) => message.type() === "log" && logged.push(message.text()));
  page.on("dialog", (dialog) => dialog.accept());
  const js = await bundleText(`${sample}\n${MODEL}`);
  web.site.add((_request, response) => response.end(js), "/sample.js");
  await page.evaluate('import("/sample.js").then(() => {})');
  return { page, logged };
}

test.each(samplesOf("page.md", "js").map((sample, index) => [index + 1, sample]))(
  "sample %i of the page's manual logs what it says",
  async (_number, sample) => {
    web.site.add((_request, response) => response.end(samplesOf("page.md", "clx")[0]), "/scripts/save-acme.script");
    const said = [...sample.matchAll(/console\.log\(.*\/\/ (.*)/g)].map(([, text]) => text);
    expect(said).not.toEqual([]);
    const { logged } = await play(sample);
    await eventually(() => logged).toEqual(said);
  },
);

test("what a page cannot do fails, and says so", async () => {
  const page = await web.open(HTML);
  for (const text of ["tab", "dialog accept", "reload", "wf px 0 0 9 9 dark", "? screen", "p a", "M pc 1", "v hi"])
    expect(await run(page, text), text).toMatch(/^unsupported: .*page surface/);
  for (const text of ["upload search a.txt", "eval 1"]) expect(await run(page, text)).toMatch(/^(refused|unsupported)/);
});

test("the socket's manual: the client, the three messages and the command", async () => {
  const { url, close } = await startRelay({ port: 0 });
  onTestFinished(close);
  const { page, logged } = await play(samplesOf("socket.md", "js")[0].replace("ws://localhost:9229/ui", url));
  const driver = new WebSocket(url);
  await once(driver, "open");
  const replies = [];
  driver.on("message", (data) => replies.push(JSON.parse(data)));
  for (const line of samplesOf("socket.md", "json")[0].trim().split("\n")) driver.send(line);
  await eventually(() => replies).toMatchObject([
    { id: 1, ok: true },
    { id: 2, ok: true, results: { length: 2 } },
    { id: 3, ok: true, value: "Saved" },
  ]);
  expect(await page.getByLabel("Search").inputValue()).toBe("acme");
  driver.close();
  await once(driver, "close");

  await page.evaluate("result.textContent = ''");
  const script = `clx() { "$NODE" "$CLX" "$@"; }\n${samplesOf("socket.md", "sh")[0]}`;
  const env = { URL: url, NODE: process.execPath, CLX: `${import.meta.dirname}/../../dist/clx.js` };
  expect(await launch(["sh", "-c", script], { env }).ended).toMatchObject({ code: 0, stdout: "Saved\n" });
  await page.evaluate('dispatchEvent(new Event("signout"))');
  await eventually(() => logged).toEqual(["connecting", "open", "closed"]);
});
