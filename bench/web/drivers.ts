import { Connection } from "../../src/browser/cdp.ts";
import { launch } from "../../src/browser/launch.ts";
import { openBrowser } from "../../src/entries/browser.ts";
import { importPeer } from "../support/peers.ts";
import {
  BROWSER,
  BROWSER_FLAGS,
  startAgentBrowser,
  startDevToolsMcp,
  startPlaywrightMcp,
} from "../support/web-peers.ts";
import { FIELDS } from "./form-page.ts";

/** One tool on its own copy of the form. Each has looked at the page once, and uses the handles that it gave. */
export interface Driver {
  name: string;
  click(): Promise<unknown>;
  fill?(values: string[]): Promise<unknown>;
  /** Fewer rounds, for one that is slow. */
  rounds?: number;
}

export type Start = (url: string) => Promise<{ drivers: Driver[]; close(): Promise<unknown> }>;

/** The handles of the ten fields and of the button, in a tool's own listing. */
export function handles(listing: string, pattern: (name: string) => string): { fields: string[]; save: string } {
  const [save = "", ...fields] = ["Save", ...FIELDS].map(
    (name) => new RegExp(pattern(name), "m").exec(listing)?.[1] as string,
  );
  return { fields, save };
}

const clx: Start = async (url) => {
  const bus = await openBrowser({ url });
  const { fields, save } = handles((await bus.observe()).text, (name) => `^(\\w+) (?:field|btn) "${name}"`);
  const driver = (name: string, targets: string[], button: string): Driver => ({
    name,
    click: () => bus.run(`click ${button}`),
    fill: (values) => bus.run(`fill ${targets.map((target, index) => `${target} "${values[index]}"`).join(" ")}`),
  });
  return {
    drivers: [
      driver("CLX, library, by ref", fields, save),
      driver(
        "CLX, library, by name",
        FIELDS.map((name) => `"${name}"`),
        '"Save"',
      ),
    ],
    close: () => bus.close(),
  };
};

const agentBrowser: Start = async (url) => {
  const peer = await startAgentBrowser(url);
  const { fields, save } = handles(await peer.run("snapshot", "-i"), (name) => `"${name}" \\[ref=(\\w+)`);
  const command: Driver = {
    name: "agent-browser, command, `batch`",
    click: () => peer.run("click", `@${save}`),
    fill: (values) => peer.run("batch", ...fields.map((field, index) => `fill @${field} "${values[index]}"`)),
  };
  return { drivers: [command], close: peer.close };
};

const playwrightMcp: Start = async (url) => {
  const peer = await startPlaywrightMcp(url);
  const driver: Driver = {
    name: "Playwright MCP, tuned, one call",
    click: () => peer.call("browser_click", { target: "#save" }),
    fill: (values) =>
      peer.call("browser_run_code_unsafe", {
        code: `async page => { for (const [i, v] of ${JSON.stringify(values)}.entries()) await page.fill("#f" + i, v) }`,
      }),
  };
  return { drivers: [driver], close: peer.close };
};

const devToolsMcp: Start = async (url) => {
  const peer = await startDevToolsMcp(url);
  const { fields, save } = handles(
    await peer.call("take_snapshot", { pageId: 1 }),
    (name) => `uid=(\\w+) (?:textbox|button) "${name}"`,
  );
  const driver: Driver = {
    name: "chrome-devtools-mcp",
    rounds: 5,
    click: () => peer.call("click", { pageId: 1, uid: save }),
    fill: (values) =>
      peer.call("fill_form", { pageId: 1, elements: fields.map((uid, index) => ({ uid, value: values[index] })) }),
  };
  return { drivers: [driver], close: peer.close };
};

interface PuppeteerPage {
  goto(url: string): Promise<unknown>;
  click(selector: string): Promise<void>;
  $eval(selector: string, work: (field: HTMLInputElement) => void): Promise<void>;
  keyboard: { sendCharacter(text: string): Promise<void> };
}
type Puppeteer = { launch(options: object): Promise<{ newPage(): Promise<PuppeteerPage>; close(): Promise<void> }> };

const puppeteer: Start = async (url) => {
  const { launch: start } = await importPeer<Puppeteer>("puppeteer-core@26.3.0");
  const browser = await start({
    executablePath: BROWSER,
    args: BROWSER_FLAGS,
    pipe: true,
    defaultViewport: { width: 1280, height: 720 },
  });
  const page = await browser.newPage();
  await page.goto(url);
  const fill = async (values: string[]): Promise<void> => {
    for (const [index, value] of values.entries()) {
      await page.$eval(`#f${index}`, (field) => [field.focus(), field.select()]);
      await page.keyboard.sendCharacter(value);
    }
  };
  return {
    drivers: [{ name: "puppeteer-core, library", click: () => page.click("#save"), fill }],
    close: () => browser.close(),
  };
};

/** The least that real input can cost with a check: one evaluation before each input, and one after the last. */
const floor: Start = async (url) => {
  const transport = launch({});
  const { root } = new Connection(transport);
  const { targetId } = await root.send("Target.createTarget", { url });
  const page = root.attached((await root.send("Target.attachToTarget", { targetId, flatten: true })).sessionId);
  const evaluate = async (expression: string): Promise<never> =>
    (await page.send("Runtime.evaluate", { expression, returnByValue: true })).result.value as never;
  while (!(await evaluate("'clicks' in window").catch(() => false)));
  const driver: Driver = {
    name: "Floor: bare protocol calls, read back",
    async click(): Promise<void> {
      const at: { x: number; y: number } = await evaluate(
        "(({ x, y }) => ({ x: x + 5, y: y + 5 }))(save.getBoundingClientRect())",
      );
      const types = ["mouseMoved", "mousePressed", "mouseReleased"] as const;
      await Promise.all(
        types.map((type, step) =>
          page.send("Input.dispatchMouseEvent", { type, ...at, button: step ? "left" : "none", clickCount: 1 }),
        ),
      );
      await evaluate("0");
    },
    async fill(values: string[]): Promise<void> {
      for (const [index, text] of values.entries()) {
        await evaluate(`[document.activeElement.value, f${index}.focus(), f${index}.select()][0]`);
        await page.send("Input.insertText", { text });
      }
      await evaluate("document.activeElement.value");
    },
  };
  return { drivers: [driver], close: () => transport.close() };
};

export const STARTS: Record<string, Start> = { clx, agentBrowser, puppeteer, playwrightMcp, devToolsMcp, floor };
