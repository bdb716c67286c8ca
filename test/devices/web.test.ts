import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { openBrowser } from "../../src/entries/browser.ts";
import { start } from "../cli/clx.ts";
import { startSite } from "../support/web-site.ts";
import { LERP, MIDI_EXAMPLES, PAD_EXAMPLES } from "./examples.ts";
import { OBSERVER_PAGE } from "./observer-page.ts";

const PADS = PAD_EXAMPLES.map(([statement]) => statement).join("\n");
const NOTES = MIDI_EXAMPLES.map(([statement]) => statement).join("\n");
const PADS_SEEN = PAD_EXAMPLES.flatMap(([, , seen]) => seen);
const NOTES_SEEN = MIDI_EXAMPLES.flatMap(([, , messages]) => messages.map((bytes) => ["CLX midi1", ...bytes]));
const PATIENT = { timeout: 30_000 };

let site: Awaited<ReturnType<typeof startSite>>;
let bus: Awaited<ReturnType<typeof openBrowser>>;
let path = "";
const page = (code) => site.evaluate(path, code);
async function open(html) {
  path = site.add(html);
  await bus.run(`navigate ${site.origin}${path} 30s`);
}

async function plainBrowser() {
  const { default: puppeteer } = await import("puppeteer-core");
  const { findBrowser } = await import("../../src/browser/find-browser.ts");
  const args = ["--disable-background-networking", "--disable-component-update"];
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  return puppeteer.launch({ executablePath: findBrowser(), args, timeout: 0 });
}

beforeAll(async () => {
  site = await startSite();
  bus = await openBrowser();
});
afterAll(async () => {
  await bus?.close();
  site?.close();
});

// First, while the browser has been given no pad of its own.
describe("inside a page", () => {
  it("the script tag holds none of this", () => {
    expect(readFileSync(join(import.meta.dirname, "../../dist/clx.global.js"), "utf8")).not.toMatch(
      /getGamepads|MIDIAccess/,
    );
  });

  it("a host that opts in gets every example, and can take the devices away", async () => {
    const contents = `import { commandBus } from "./dist/page.js"; import { addDevices } from "./dist/page-devices.js";
      window.bus = commandBus; window.remove = addDevices(commandBus);`;
    const stdin = { contents, resolveDir: join(import.meta.dirname, "../..") };
    const { outputFiles } = await build({ stdin, bundle: true, write: false, logLevel: "error" });
    const app = site.add((_request, response) => response.end(outputFiles[0].text), "/app.js");
    const plain = await plainBrowser();
    try {
      path = site.add(`<script src="${app}"></script>${OBSERVER_PAGE}`);
      await (await plain.newPage()).goto(site.origin + path, { timeout: 0 });
      await page(`ready.then(() => bus.run(${JSON.stringify(`${PADS}\n${NOTES}`)})).then(() => {})`);
      expect(await page("[pads, midi]")).toEqual([PADS_SEEN, NOTES_SEEN]);
      await page("speechSynthesis.speak = (utterance) => { window.said = utterance.text; utterance.onend() }");
      expect(await page(`bus.run('v "hello"').then(() => said)`)).toBe("hello");
      expect(await page(`remove().then(() => bus.run("p a")).catch((error) => error.code)`)).toBe("unsupported");
      expect(await page("seen")).toEqual(["gamepadconnected 0", "gamepaddisconnected 0"]);
    } finally {
      await plain.close();
    }
  });
});

describe("in the browser", () => {
  beforeEach(async () => {
    await bus.stop();
    await open(OBSERVER_PAGE);
    await page("ready");
  });

  it("a page has the MIDI input before its scripts run, and no pad until one is used", async () => {
    expect(await page("atStart")).toEqual(["CLX midi1"]);
    expect(await page("[access instanceof MIDIAccess, navigator.getGamepads().filter(Boolean)]")).toEqual([true, []]);
  });

  it("the page gets every MIDI example", async () => {
    const { results } = await bus.run(NOTES);
    expect(await page("midi")).toEqual(NOTES_SEEN);
    expect(results.flatMap(({ notes }) => notes ?? [])).toEqual([]);
  });

  it("a second port is plugged in when it is first used", async () => {
    await bus.run("@midi2: M n 48 80", { script: true });
    expect(await page("midi")).toEqual([
      ["CLX midi2", 0x90, 48, 80],
      ["CLX midi2", 0x80, 48, 0],
    ]);
  });

  it("the page gets every pad example", async () => {
    await bus.run(PADS);
    expect(await page("pads.splice(0)")).toEqual(PADS_SEEN);
    await bus.run("m ~500 300 100ms | p ls 0.5 0.0; p ls 0.5 -0.3");
    expect(await page("pads.splice(0)")).toEqual(["axis1 0", "axis1 0.3"]);
    await bus.run(LERP);
    expect((await page("pads")).slice(-2)).toEqual(["axis0 0", "axis1 0"]);
    const shape = "(pad) => [pad instanceof Gamepad, pad.mapping, pad.connected, pad.buttons.length]";
    expect(await page(`[seen, (${shape})(navigator.getGamepads()[0])]`)).toEqual([
      ["gamepadconnected 0"],
      [true, "standard", true, 17],
    ]);
  });

  it("a stick that is held stays so on the next page, and pads are told apart", async () => {
    await bus.run("p ls 1 0");
    await open(OBSERVER_PAGE);
    await expect.poll(() => page("navigator.getGamepads()[0]?.axes"), PATIENT).toEqual([1, 0, 0, 0]);
    await bus.run("@pad2: p b", { script: true });
    expect(await page("pads")).toEqual(["axis0 1", "#1 button1 1", "#1 button1 0", "axis0 0"]);
  });

  it("a frame from another site gets both", async () => {
    const inner = site.add(OBSERVER_PAGE);
    await open(`<iframe src="${site.other}${inner}"></iframe>`);
    await site.evaluate(inner, "ready");
    await bus.run("p a; M pc 3");
    expect(await site.evaluate(inner, "[pads, midi]")).toEqual([["button0 1", "button0 0"], [["CLX midi1", 0xc0, 3]]]);
  });

  it("says once when nothing listens", async () => {
    await open("<p>No music here");
    const { results } = await bus.run("M pc 1; M pc 2");
    expect(results.map(({ notes }) => notes)).toEqual([['nothing on the page listens to "CLX midi1"'], undefined]);
  });

  it("does not hang on a dialog, and the note still ends", async () => {
    await page(
      `access.inputs.forEach((input) => input.addEventListener("midimessage", () => alert("hi"), { once: true }))`,
    );
    await expect(bus.run("M n 60; M pc 1")).rejects.toThrow("dialog is open");
    await bus.run("dialog accept");
    await expect.poll(() => page("midi.at(-1)"), PATIENT).toEqual(["CLX midi1", 0x80, 60, 0]);
  });

  it("the MIDI sensor reports what the page sends, and not what we do", async () => {
    const readings = bus.senses.listen();
    await bus.run("S midi on; M pc 1");
    await page(`clxMidiOut("[144,1e9]"); [...access.outputs.values()][0].send([0x92, 50, 9, 0xc0, 4])`);
    const lines = [];
    await expect.poll(async () => lines.push(...(await readings.take()).lines), PATIENT).toBe(2);
    expect(lines).toEqual(["[midi] n 50 9 ch 3", "[midi] pc 4"]);
    await bus.run("S midi off");
    readings.close();
  });
});

it("a browser that was attached to lets go by itself when our process is killed", async () => {
  const plain = await plainBrowser();
  try {
    path = site.add(OBSERVER_PAGE);
    const { child } = start(["run", "-", "--cdp", plain.wsEndpoint(), "--url", site.origin + path]);
    child.stdin.write("p d:a\nM n 60\n");
    await expect.poll(() => page("midi.length"), PATIENT).toBe(1);
    // Longer than a page waits for a pulse, by the page's own count.
    await page(`new Promise((resolve) => { let n = 0; addEventListener("clx-pulse", () => ++n > 11 && resolve()) })`);
    expect(await page("[pads, midi.length]")).toEqual([["button0 1"], 1]);
    child.kill("SIGKILL");
    await expect
      .poll(() => page("[pads.at(-1), seen.at(-1), midi.at(-1)]"), PATIENT)
      .toEqual(["button0 0", "gamepaddisconnected 0", ["CLX midi1", 0x80, 60, 0]]);
  } finally {
    await plain.close();
  }
});
