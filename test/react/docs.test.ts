/** The samples of docs/react.md, as they are written there. Those for Next.js run in new-apps.ts. */
import { expect, test } from "vitest";
import { createModelHandler } from "../../src/entries/server.ts";
import { block } from "../agent/scripted.ts";
import { pathOf, reply, say } from "../console/console.ts";
import { bundleText, eventually, useChromium } from "../page/chromium.ts";
import { filesOf, samplesOf } from "../support/samples.ts";
import { localModel, toNode } from "./endpoint.ts";

const web = useChromium();
const FILES = filesOf("react.md");

async function mount(source, element, head = "") {
  const js = await bundleText(`${source}
    import { createRoot } from "react-dom/client";
    createRoot(document.getElementById("root")).render(${element});`);
  web.site.add((_request, response) => response.end(js), "/sample.js");
  return web.visit(
    web.site.add(`<meta charset="utf-8">${head}<div id="root"></div><script type="module" src="/sample.js"></script>`),
  );
}

function serveModel(text, authorize = () => true) {
  async function* model() {
    yield text;
  }
  web.site.add(toNode(createModelHandler({ model, authorize })), "/api/assistant");
}

test("an assistant in ten lines, with the theme", async () => {
  const source = FILES["src/App.tsx"];
  expect(source.trim().split("\n").slice(1).length).toBeLessThanOrEqual(10);
  const { origin } = await localModel([block('fill greeting Hello\ndone "Said it."')]);
  const theme = `<style>${samplesOf("react.md", "css")}</style>`;
  const page = await mount(source.replace("http://localhost:11434", origin), "<App />", theme);
  const colour = await page.getByLabel("Open Assistant").evaluate((node) => getComputedStyle(node).backgroundColor);
  expect(colour).toBe("rgb(15, 118, 110)");
  await say(page, "Say hello");
  expect(await reply(page)).toMatch(/Ran 1 action.*Said it/s);
  expect(await page.getByLabel("Greeting").inputValue()).toBe("Hello");
});

test("the provider, with a router and a token", async () => {
  serveModel(block("navigate /settings\ndone"), ({ headers }) => headers.get("authorization") === "Bearer t0k");
  const page = await mount(
    `${FILES["src/Root.tsx"]}import { BrowserRouter } from "react-router";`,
    '<BrowserRouter><Root token="t0k" /></BrowserRouter>',
  );
  await page.getByLabel("Open Assistant").click();
  await page.getByRole("button", { name: "Open the settings" }).click();
  await page.getByLabel("Base URL").waitFor();
  expect(pathOf(page)).toBe("/settings");
});

test("a chat of the app's own", async () => {
  serveModel(block('rename "Q3 report"\ndone'));
  const page = await mount(
    `${FILES["src/Chat.tsx"]}import { CommandProvider } from "clx-agent/react";`,
    '<CommandProvider endpoint="/api/assistant"><Chat /></CommandProvider>',
  );
  await page.getByLabel("Message").fill("Rename it");
  await page.keyboard.press("Enter");
  await eventually(() => page.innerText("aside")).toContain("Ran 1 action");
  expect(await page.title()).toBe("Q3 report");
});
