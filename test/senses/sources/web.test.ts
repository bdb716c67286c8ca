import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { type BrowserContext, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { findBrowser } from "../../../src/browser/find-browser.ts";
import { openBrowser } from "../../../src/entries/browser.ts";
import { openBus } from "../../../src/entries/node/open-bus.ts";
import { localTranscriber } from "../../../src/recognisers/speech.ts";
import { type Site, startSite } from "../../support/web-site.ts";
import { LONG, type Sensing, sensing, upTo } from "./listening.ts";
import { type Person, personSuite } from "./person-suite.ts";
import { useSoundServer } from "./sound-server.ts";

const TONE = `<button onclick="c=new AudioContext;o=new OscillatorNode(c,{frequency:880});o.connect(c.destination);o.start()">Play</button>`;
const FORM = `<title>Form</title><label>User <input id=user></label><label>Pin <input type=password></label>
<input id=private data-action-ignore>${TONE}<script>user.focus()</script>`;
const frameAt = (src) => `<iframe src="${src}" style="position:fixed;left:100px;top:200px;border:5px solid"></iframe>`;
const APP = `import { createPageBus } from "../../../dist/page.js"; import { pageSenses } from "../../../dist/page-senses.js";
window.start = (allow, own) => {
  const transcribe = own && (async (wav) => (await fetch("/stt", { method: "POST", body: wav })).text());
  window.bus = createPageBus({ allow, senses: pageSenses({ transcribe }) });
  window.readings = bus.senses.listen();
};`;

const sound = useSoundServer();
const profile = mkdtempSync(join(tmpdir(), "clx-person-"));
let site: Site;
let context: BrowserContext;
let page: Page;

// The person is another client of the browser's, whose input pages trust as they do a keyboard's.
const person: Person = {
  type: (text) => page.keyboard.type(text),
  key: (way, key) => page.keyboard[way](key),
  move: (x, y) => page.mouse.move(x, y),
  button: (way) => page.mouse[way](),
  wheelDown: () => page.mouse.wheel(0, 100),
  copy: (text) => page.evaluate((copied) => navigator.clipboard.writeText(copied), text),
};

beforeAll(async () => {
  site = await startSite();
  const stdin = { contents: APP, resolveDir: import.meta.dirname };
  const [app] = (await build({ stdin, bundle: true, write: false, logLevel: "error" })).outputFiles;
  site.add((_, response) => response.end(app.text), "/app.js");
  context = await chromium.launchPersistentContext(profile, {
    executablePath: findBrowser(),
    env: sound.env,
    ignoreDefaultArgs: ["--mute-audio"],
    args: ["--disable-background-networking", "--remote-debugging-port=0", "--auto-accept-this-tab-capture"],
    permissions: ["clipboard-read", "clipboard-write", "microphone"],
  });
  [page] = context.pages();
});

afterAll(async () => {
  await context?.close();
  site.close();
  rmSync(profile, { recursive: true, force: true });
});

function common(open: (allow: string[], more?: string) => Promise<Sensing>, frameOrigin: () => string) {
  personSuite(person, open);

  test("an ignored field tells nothing, an input method its text, and a frame the page's own positions", async () => {
    const bus = await open(["keys"], frameAt(frameOrigin() + site.add("<input>")));
    await bus.run("S key mode cooked; S mouse mode event");
    await page.locator("#private").pressSequentially("hidden");
    await page.focus("#user");
    const protocol = await context.newCDPSession(page);
    await protocol.send("Input.imeSetComposition", { text: "ni", selectionStart: 2, selectionEnd: 2 });
    await protocol.send("Input.insertText", { text: "你" });
    expect(await upTo(bus, "key")).toEqual(['[key] "你"']);
    await page.frameLocator("iframe").locator("input").hover();
    await page.mouse.click(150, 290);
    expect(await upTo(bus, "click")).toEqual(["[mouse] click @150,290"]);
  });
}

describe("in a browser that a person shares", () => {
  let owner: Awaited<ReturnType<typeof openBrowser>>;
  let last: typeof owner | undefined;
  beforeAll(async () => {
    const [port] = readFileSync(join(profile, "DevToolsActivePort"), "utf8").split("\n");
    owner = await openBrowser({ cdp: `http://127.0.0.1:${port}` });
  });
  afterAll(() => owner?.close());
  const open = async (allow, more = "") => {
    await last?.senses?.close();
    last = await openBus(owner.surface, { allow }, owner.surface.sources);
    await last.run([{ type: "navigate", path: site.origin + site.add(FORM + more) }]);
    return sensing(last);
  };
  common(open, () => site.other);

  test("the sensors follow the person to another site, which the app sensor tells", async () => {
    const bus = await open([]);
    expect(await bus.run("S app on; S key on; ? app")).toMatchObject({ title: "Form", url: page.url(), tab: 1 });
    await page.goto(site.other + site.add("<title>Other</title>"));
    await upTo(bus, `[app] "${page.url()}"`);
    await bus.run("look");
    await person.key("press", "F8");
    await upTo(bus, "[key] f8");
  });
});

describe("in a page", () => {
  const open = async (allow, more = "", own = false) => {
    await page.goto(site.origin + site.add(`${FORM}${more}<script src="/app.js"></script>`));
    await page.evaluate(`start(${JSON.stringify(allow)}, ${own})`);
    return {
      run: (text) =>
        page.evaluate(
          `bus.run(${JSON.stringify(text)}).then((all) => all.results.at(-1).value, ({ message }) => Promise.reject(message))`,
        ),
      take: () => page.evaluate<string[]>("readings.take().then(({ lines }) => lines)"),
    };
  };
  common(open, () => site.origin);

  test("the app sensor tells the route, and ? sys what a page may know", async () => {
    const bus = await open([]);
    expect(await bus.run("S app on; ? sys")).toMatch(
      `cpu ${await page.evaluate("navigator.hardwareConcurrency")} cores`,
    );
    await page.evaluate("history.pushState(0, '', '/orders?page=2')");
    expect(await upTo(bus, "app")).toEqual(['[app] "/orders?page=2" "Form"']);
  });

  test("speech comes back as its words through the app's transcriber, and never leaves without one", async () => {
    await expect((await open(["mic"])).run("S voice on")).rejects.toThrow("no speech engine on the device");
    const transcribe = await localTranscriber(process.env);
    site.add(async (request, response) => {
      response.end(await transcribe(Buffer.concat(await request.toArray()), new AbortController().signal));
    }, "/stt");
    const bus = await open(["mic"], "", true);
    await bus.run("S voice on");
    await sound.say("please open the door");
    await upTo(bus, /\[voice\] ".*(open|door)/);
    await bus.run("S voice off");
    await expect.poll(sound.recording, LONG).toBe(0);
  });

  test("S audio hears the tab", async () => {
    const bus = await open(["audio"]);
    await page.click("button");
    await bus.run("S audio mode fft");
    await upTo(bus, /\[audio\] -\d+dB 880Hz/);
  });
});

test("a headless browser's sound is heard, and its clipboard is read with no site let to", async ({
  onTestFinished,
}) => {
  vi.stubEnv("PULSE_SERVER", sound.env.PULSE_SERVER);
  await page.goto("about:blank");
  const path = site.add(FORM);
  const bus = await openBrowser({ url: site.origin + path, allow: ["audio", "clip"] });
  onTestFinished(() => bus.close().finally(vi.unstubAllEnvs));
  const heard = sensing(bus);
  expect(await heard.run("fill User Zoë; k c-a; k c-c; ? clip")).toBe("Zoë");
  expect(await heard.run("? app")).toMatchObject({ tab: 1 });
  expect(await site.evaluate(path, "navigator.permissions.query({name:'clipboard-read'}).then(p=>p.state)")).toBe(
    "prompt",
  );
  await heard.run("click Play; S audio mode fft");
  await upTo(heard, /\[audio\] -\d+dB 880Hz/);
});
