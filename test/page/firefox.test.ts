import { execFileSync } from "node:child_process";
import { type Browser, launch, type Page } from "puppeteer-core";
import { afterAll, beforeAll } from "vitest";
import { conformance } from "../conformance/suite.ts";
import { pageBus, SCRIPT_TAG, webScene } from "../conformance/web-scene.ts";
import { type Site, startSite } from "../support/web-site.ts";
import { frameworkTests } from "./frameworks.ts";

let browser: Browser;
let page: Page;
const web = { site: undefined as unknown as Site, visit: (url: string) => page.goto(url) };

beforeAll(async () => {
  web.site = await startSite();
  const executablePath = execFileSync("sh", ["-c", "command -v firefox-esr || command -v firefox"], {
    encoding: "utf8",
  }).trim();
  browser = await launch({
    browser: "firefox",
    executablePath,
    timeout: 100_000,
    defaultViewport: { width: 1280, height: 720 },
  });
  page = await browser.newPage();
});
afterAll(async () => {
  await browser?.close();
  web.site.close();
});

conformance("page, in Firefox", {
  async open(scene, options) {
    const app = webScene(web.site, scene, SCRIPT_TAG);
    await web.visit(web.site.origin + app.path);
    return { ...app, ...(await pageBus(web.site, app.path, options)) };
  },
});
frameworkTests(web);
