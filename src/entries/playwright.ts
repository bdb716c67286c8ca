import { createRequire } from "node:module";
import { resolve } from "node:path";
import type * as Playwright from "@playwright/test";
import { openBrowserSurface } from "../browser/open-surface.ts";
import type { BrowserOptions } from "../browser/options.ts";
import { parseScript } from "../language/script.ts";
import { aroundRuns } from "../playwright/around-runs.ts";
import { PageTransport } from "../playwright/page-transport.ts";
import { scriptFiles } from "../playwright/script-files.ts";
import { Steps } from "../playwright/steps.ts";
import type { Bus } from "../runtime/bus.ts";
import { CommandError, SetupError } from "../runtime/errors.ts";
import { Policy } from "../runtime/policy.ts";
import { readText, scriptId } from "./node/files.ts";
import { type OpenOptions, openBus } from "./node/open-bus.ts";

export type PageOptions = OpenOptions & Pick<BrowserOptions, "secretFields">;

export interface ClxFixtures {
  /** A bus on the test's page. Each statement is a step of the test. */
  clx: Bus;
  /** The policy, the variables and the start page, which by default is `baseURL`. */
  clxOptions: PageOptions & { url?: string };
}

export type ClxTest = Playwright.TestType<
  Playwright.PlaywrightTestArgs & Playwright.PlaywrightTestOptions & ClxFixtures,
  Playwright.PlaywrightWorkerArgs & Playwright.PlaywrightWorkerOptions
>;

const stepsOf = new WeakMap<Bus, Steps>();

/** Playwright Test, or stand-ins that say how to get it: `drivePage` needs only a page. */
function loadRunner(): Pick<typeof Playwright, "test" | "expect"> {
  const require = createRequire(import.meta.url);
  try {
    require.resolve("@playwright/test");
  } catch {
    const missing = (): never => {
      throw new SetupError("Playwright Test is not installed. Run: npm install -D @playwright/test");
    };
    const standIn: never = new Proxy(missing, {
      get: (_target, name) => (name === "extend" ? () => standIn : missing),
    }) as never;
    return { test: standIn, expect: standIn };
  }
  return require("@playwright/test");
}

const runner = loadRunner();

/**
 * A bus on a Chromium page that Playwright has open. Both can be used in turn. Closing the bus leaves the page open, and
 * as Playwright had it. Secrets are bound to the origin that the page shows now, unless they name their own.
 */
export async function drivePage(page: Playwright.Page, options: PageOptions = {}): Promise<Bus> {
  const transport = PageTransport.for(page);
  const { secretFields, out } = options;
  const bus = await openBus(await openBrowserSurface({ secretFields, out }, new Policy(options), transport), options);
  let runs = 0;
  aroundRuns(bus, (run) => {
    transport.claimsDialogs = ++runs > 0;
    return run().finally(() => {
      transport.claimsDialogs = --runs > 0;
    });
  });
  return bus;
}

/** The fixtures alone, for `base.extend<ClxFixtures>(clxFixtures)`. */
export const clxFixtures: Playwright.Fixtures<
  ClxFixtures,
  object,
  Playwright.PlaywrightTestArgs & Playwright.PlaywrightTestOptions
> = {
  clxOptions: [{}, { option: true }],
  async clx({ page, baseURL, clxOptions }, use, testInfo): Promise<void> {
    const { url = baseURL, ...options } = clxOptions;
    if (url !== undefined && page.url() === "about:blank") await page.goto(url);
    const bus = await drivePage(page, { out: testInfo.outputDir, ...options });
    const steps = new Steps(runner.test.step);
    stepsOf.set(bus, steps);
    bus.on((event) => steps.take(event));
    aroundRuns(bus, (run) => {
      steps.anchor();
      return run().finally(() => steps.flush());
    });
    await use(bus);
    if (testInfo.status !== testInfo.expectedStatus) {
      const seen = await bus.observe({ whole: true }).catch(() => undefined);
      if (seen) await testInfo.attach("look", { body: seen.text });
    }
    await bus.close();
  },
};

/** Playwright's `test`, with the `clx` fixture. */
export const test: ClxTest = runner.test.extend<ClxFixtures>(clxFixtures);
export const expect: typeof Playwright.expect = runner.expect;

/** Runs a script file on the `clx` fixture. Its steps, and its failure, point at its lines. */
export async function runScriptFile(clx: Bus, path: string): Promise<void> {
  const text = await readText(path);
  const steps = stepsOf.get(clx);
  if (steps) steps.script = { file: resolve(path), statements: parseScript(text).statements };
  try {
    const { ending } = await clx.run(text, { script: true, file: scriptId(path) });
    if (ending?.verb === "ask") throw new CommandError("failed", `the script asks: ${ending.text}`);
    await clx.surface.settle("requests", clx.stopSignal);
  } catch (error) {
    if (!(error instanceof CommandError) || !steps?.last) throw error;
    const { file, line, column } = steps.last;
    const message = `${scriptId(file)}:${line}: ${error.source ? `${error.source}: ` : ""}${error.message}`;
    throw Object.assign(new Error(message), { stack: `Error: ${message}\n    at ${file}:${line}:${column}` });
  } finally {
    if (steps) steps.script = undefined;
  }
}

/**
 * Declares a test for each `.script` file in and under a folder. They are independent, so Playwright spreads them over
 * workers and shards one by one. `within` is a `test` of your own that has the `clx` fixture.
 */
export function testScripts(folder: string | URL, within: ClxTest = test): void {
  const scripts = scriptFiles(folder);
  within.describe(() => {
    within.describe.configure({ mode: "parallel" });
    for (const { title, path } of scripts) within(title, ({ clx }) => runScriptFile(clx, path));
  });
}
