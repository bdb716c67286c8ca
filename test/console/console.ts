import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { afterAll, beforeAll } from "vitest";
import { bundle, useChromium } from "../page/chromium.ts";

const PUBLIC = join(import.meta.dirname, "../../examples/console/public");
const INDEX = readFileSync(join(PUBLIC, "../index.html"), "utf8").replace(
  /<script.*<\/script>/,
  '<link rel="stylesheet" href="/app.css"><script src="/app.js"></script>',
);

/** The demo console, from a server that answers every unknown path with the app, as Vite's does. */
export function useConsole() {
  const web = useChromium();
  let files: Record<string, [type: string, body: string]>;
  const server = createServer(({ url = "" }, response) => {
    const known = /\.(script|svg)$/.test(url) && existsSync(join(PUBLIC, url));
    const [type, body] = files[url] ?? (known ? ["text/plain", readFileSync(join(PUBLIC, url))] : ["text/html", INDEX]);
    response.writeHead(200, { "content-type": `${type}; charset=utf-8` }).end(body);
  });
  beforeAll(async () => {
    const { js, css } = await bundle("../examples/console/src/main.tsx");
    files = { "/app.js": ["text/javascript", js], "/app.css": ["text/css", css] };
    await once(server.listen(0, "127.0.0.1"), "listening");
  });
  afterAll(() => void server.close().closeAllConnections());
  return async (path = "/", options = {}): Promise<Page> => {
    const page = await web.visit(`http://127.0.0.1:${server.address().port}${path}`, options);
    await page.waitForFunction("window.commandBus");
    return page;
  };
}

export const PHONE = { viewport: { width: 390, height: 780 } };
export const pathOf = (page: Page) => new URL(page.url()).pathname;
export const settings = (fields) => ({ storage: { "clx.settings": JSON.stringify({ version: 1, ...fields }) } });

export async function say(page: Page, text: string) {
  if (!(await page.getByLabel("Message").count())) await page.getByLabel("Open Assistant").click();
  await page.getByLabel("Message").fill(text);
  await page.keyboard.press("Enter");
}

/** The last reply's text, once the assistant has finished. */
export async function reply(page: Page) {
  await page.locator('[role=log][aria-busy=false] [data-role="assistant"]').last().waitFor();
  return page.locator('[data-role="assistant"]').last().innerText();
}
