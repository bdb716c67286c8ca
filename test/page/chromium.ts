import { join } from "node:path";
import { build } from "esbuild";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { findBrowser } from "../../src/browser/find-browser.ts";
import { type Site, startSite } from "../support/web-site.ts";

export const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 20 });

/** An app as one script, in development mode so that StrictMode and React's warnings are live. It uses dist/. */
export function bundle(entry: string) {
  return buildApp({ entryPoints: [join(import.meta.dirname, "..", entry)] });
}

/** The same for a module's text. */
export async function bundleText(contents: string) {
  return (await buildApp({ stdin: { contents, loader: "tsx", resolveDir: import.meta.dirname }, format: "esm" })).js;
}

async function buildApp(input) {
  const { outputFiles } = await build({
    ...input,
    bundle: true,
    write: false,
    outdir: "/",
    jsx: "automatic",
    loader: { ".woff2": "dataurl" },
    define: { "process.env.NODE_ENV": '"development"' },
    logLevel: "error",
  });
  const text = (extension) => outputFiles.find(({ path }) => path.endsWith(extension))?.text;
  return { js: text(".js"), css: text(".css") };
}

/** One Chromium and one site for a file. Each page has storage of its own, and fails its test if it throws or React warns. */
export function useChromium() {
  let browser: Browser;
  const rig = {
    site: undefined as unknown as Site,
    async visit(url: string, { storage = {}, ...options } = {}): Promise<Page> {
      const address = new URL(url, rig.site.origin);
      const localStorage = Object.entries(storage).map(([name, value]) => ({ name, value }));
      const storageState = { cookies: [], origins: [{ origin: address.origin, localStorage }] };
      const context = await browser.newContext({
        reducedMotion: "reduce",
        ...(localStorage.length && { storageState }),
        ...options,
      });
      const page = await context.newPage();
      const errors: string[] = [];
      page.on("pageerror", (error) => errors.push(error.message));
      page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
      onTestFinished(async () => {
        await context.close();
        expect(errors.filter((text) => !/Failed to load resource|WebSocket connection|CORS policy/.test(text))).toEqual(
          [],
        );
      });
      await page.goto(address.href);
      return page;
    },
    /** A page with the script tag. */
    open: (html: string, options?) =>
      rig.visit(rig.site.add(`<script src="/clx.global.js"></script><body>${html}`), options),
  };
  beforeAll(async () => {
    rig.site = await startSite();
    browser = await chromium.launch({ executablePath: findBrowser(), args: ["--disable-background-networking"] });
  });
  afterAll(async () => {
    await browser?.close();
    rig.site.close();
  });
  return rig;
}

/** Runs a script in the page. Gives its last value, or `CODE: message`. */
export function run(page: Page, text: string, options = {}) {
  return page.evaluate(
    ([text, options]) =>
      runScriptText(text, options).then(
        ({ results }) => results.at(-1)?.value ?? "ok",
        (error) => `${error.code ?? error.name}: ${error.message}`,
      ),
    [text, options],
  );
}
