import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll } from "vitest";
import { findBrowser } from "../../src/browser/find-browser.ts";
import { openBrowser } from "../../src/entries/browser.ts";
import type { Bus } from "../../src/runtime/bus.ts";
import { localBus } from "../conformance/local-bus.ts";
import type { App, AppOptions } from "../conformance/scene.ts";
import { pageBus, SCRIPT_TAG } from "../conformance/web-scene.ts";
import { type Site, startSite } from "./web-site.ts";

/** One browser and one site for a file's tests. `head` must be in each page that `visit` is given. */
export interface WebSurface {
  site: Site;
  head: string;
  visit(path: string, options?: AppOptions): Promise<Pick<App, "run" | "observe">>;
}

export function useBrowserSurface(): WebSurface {
  let bus: Bus;
  const web = {
    head: "",
    async visit(path, options) {
      await bus.run([{ type: "navigate", path: web.site.origin + path }]);
      return localBus(bus.surface, options);
    },
  } as WebSurface;
  beforeAll(async () => {
    web.site = await startSite();
    bus = await openBrowser({ url: web.site.origin + web.site.add("") });
  });
  afterAll(async () => {
    await bus?.close();
    web.site.close();
  });
  return web;
}

/** The script tag, in a Chromium that Playwright starts. */
export function usePageSurface(): WebSurface {
  let browser: Browser;
  let page: Page;
  const web = {
    head: SCRIPT_TAG,
    async visit(path, options) {
      await page.goto(web.site.origin + path);
      return pageBus(web.site, path, options);
    },
  } as WebSurface;
  beforeAll(async () => {
    web.site = await startSite();
    browser = await chromium.launch({ executablePath: findBrowser(), args: ["--disable-background-networking"] });
    page = await browser.newPage();
  });
  afterAll(async () => {
    await browser?.close();
    web.site.close();
  });
  return web;
}
