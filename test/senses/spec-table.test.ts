import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { openDesktop } from "../../src/entries/desktop.ts";
import { parseScript } from "../../src/language/script.ts";
import type { Bus } from "../../src/runtime/bus.ts";
import { SceneApp } from "../desktop/support/scene-app.ts";
import { Session } from "../desktop/support/session.ts";
import { useDetectors } from "../recognisers/tiny-detector.ts";
import { LONG } from "./sources/listening.ts";
import { useSoundServer } from "./sources/sound-server.ts";

const detector = useDetectors();
const sound = useSoundServer();
let session: Session;
/** It has no accessibility tree, so its text is only pixels. */
let app: SceneApp;
let bus: Bus;

const xdotool = (...args: string[]) => session.run("xdotool", ...args);
const paint = (colour: string) => session.run("xsetroot", "-solid", colour);
const sample = (text: string) => app.open([{ key: "go", kind: "button", name: text }]);

beforeAll(async () => {
  session = await Session.x11({ size: "800x480" });
  app = new SceneApp(session, { NO_AT_BRIDGE: "1" });
  const env = { ...session.env, PULSE_SERVER: sound.env.PULSE_SERVER };
  bus = await openDesktop({ env, yolo: detector(), allow: ["keys", "clip", "mic", "audio"] });
  await sample("Hello there");
});
afterAll(async () => {
  await bus?.close();
  await session?.close();
});

let count = 0;
/** What someone else does. Each is done again until it has been reported, and is different each time. */
const STIMULI = {
  text: () => sample("Hello there"),
  colour: () => paint(count++ % 2 ? "#f00" : "#00f"),
  f8: () => xdotool("key", "F8"),
  letter: () => xdotool("key", "a"),
  click: () => session.person("@5,470").then(() => xdotool("click", "1")),
  move: () => session.person(`@${10 + (count++ % 2) * 10},470`),
  window: () => app.open([], { title: `Mail ${count++}` }),
  copy: () =>
    session
      .start("xclip", ["-quiet", "-selection", "clipboard"], { stdio: ["pipe", "ignore", "ignore"] })
      .stdin?.end(`copied ${count++}`),
  nothing: () => {},
};
const TONES = { hum: "room", music: "speakers" };
type Stimulus = keyof typeof STIMULI | keyof typeof TONES;

/** Statements, a stimulus, and what is then reported. `? …` rows match the last statement's value instead. */
const SENSED: [string, Stimulus, RegExp][] = [
  ["S screen on", "text", /\[screen\] \+ "Hello there" @/],
  ["S screen mode ocr", "text", /\[screen\] \+ "Hello there" @/],
  ["S screen mode ocr fps 0.5 res 256", "text", /\[screen\] \+ "Hello there" @/],
  ["S screen mode image; S screen res 256", "colour", /image 256x154/],
  ["S screen mode image; S screen res 768", "colour", /image 768x461/],
  ["S screen mode image; S screen region 0 0 500 300", "colour", /image 256x154 of 500x300/],
  ["S screen mode yolo", "colour", /\+ img "(apple|men's hat)"/],
  ["S screen mode yolo fps 5 res 512", "colour", /\+ img "(apple|men's hat)"/],
  ["S screen mode full", "colour", /img ".*"Hello there".*image 256x/s],
  ["? screen", "nothing", /"width":800,"height":480/],
  ["? screen ocr", "text", /Hello there/],
  ["? screen yolo", "colour", /img \\"(apple|men's hat)/],
  ["S key on", "f8", /\[key\] f8/],
  ["S key mode event", "f8", /\[key\] f8/],
  ["S key mode raw", "letter", /\[key\] d:a\n\[key\] u:a/],
  ["S key mode cooked", "letter", /\[key\] "a/],
  ["k d:f9; ? key", "nothing", /^\["f9"\]$/],
  ["S mouse on", "move", /\[mouse\] moved/],
  ["S mouse mode moved", "move", /\[mouse\] moved/],
  ["S mouse mode event", "click", /\[mouse\] click @5,470/],
  ["S mouse mode pos 10", "move", /\[mouse\] @[12]0,470/],
  ["S mouse mode delta", "move", /\[mouse\] [+-]10 /],
  ["? mouse", "move", /"x":[12]0,"y":470/],
  ["S voice mode level", "hum", /\[voice\] -9dB/],
  ["S audio on", "music", /\[audio\] -9dB/],
  ["S audio mode level 10", "music", /\[audio\] -9dB/],
  ["S audio mode fft", "music", /\[audio\] -9dB 440Hz/],
  ["S clip on", "copy", /\[clip\] "copied \d+"/],
  ["? clip", "copy", /copied \d+/],
  ["? time", "nothing", new RegExp(`^"${new Date().getFullYear()}-`)],
  ["? sys", "nothing", /cpu \d+%.* mem /],
  ["S all on; S voice off", "f8", /\[key\] f8/],
  ["S all high; S voice off; S screen off", "letter", /\[key\] d:a/],
  ["S all high; S all low; S voice off", "move", /\[mouse\] moved/],
  ["S app on", "window", /\[app\] .*"Mail \d+"/],
  ["? app", "window", /"title":"Mail \d+"/],
];

/** A sensor that is turned on and then off, and a stimulus that it must not report. */
const SILENCED: [on: string, off: string, Stimulus][] = [
  ["S screen mode image", "S screen off", "colour"],
  ["S key mode raw", "S key off", "letter"],
  ["S mouse mode event", "S mouse off", "click"],
  ["S voice mode level", "S voice off", "hum"],
  ["S audio on", "S audio off", "music"],
  ["S clip on", "S clip off", "copy"],
  ["S app on", "S app off", "window"],
  ["S mouse mode event; S key on", "S all off", "click"],
];

/** These need a rig of their own, and meet their stimulus in the test that is named. */
const ELSEWHERE: [string, file: string, title: string][] = [
  [
    "S pad on; S pad mode event; S pad mode full 30; S pad mode stick 10; ? pad; S pad off",
    "../devices/guest.test.ts",
    "the pad sensor reports evemu's pad in each mode",
  ],
  ["S midi on", "../devices/guest.test.ts", "the MIDI sensor reports what aplaymidi plays"],
  ["S midi off", "../devices/web.test.ts", "the MIDI sensor reports what the page sends"],
  ["S voice on; S voice mode stt", "sources/sound.test.ts", "synthesised speech comes back as its words"],
  ["S voice mode audio", "sources/sound.test.ts", "its samples to a live listener"],
  ["S screen fps 2; S screen fps 0.2", "hub.test.ts", "a live producer's screen is sampled at its fps"],
];

function begin(stimulus: Stimulus): () => unknown {
  if (!(stimulus in TONES)) return STIMULI[stimulus];
  onTestFinished(sound.tone(TONES[stimulus], 440));
  return STIMULI.nothing;
}

async function listen() {
  await bus.stop();
  await bus.run("S all low; S all off");
  const readings = bus.senses.listen({ observes: true, budget: 4000 });
  onTestFinished(() => readings.close());
  await readings.take();
  return async () => {
    const { lines, picture: { width, height, region } = {} } = await readings.take();
    return [...lines, ...(region ? [`image ${width}x${height} of ${region.width}x${region.height}`] : [])].join("\n");
  };
}

describe("a window with no tree", () => {
  test("is operated by its text, and a reflex answers its pixels", async () => {
    await sample("Send letter");
    await expect(bus.run('wf !"Send letter" 1ms')).rejects.toThrow("is still there");
    await bus.run('click "Send letter" 100s');
    await expect.poll(() => app.clicks(), LONG).toEqual(["go"]);
    await paint("#fff");
    await bus.run("@again: r 0 { wf px 2 470 20 4 dark 0; m c }; wf px 2 470 20 4 light 100s");
    await paint("#000");
    await expect.poll(() => app.clicks(), LONG).toEqual(["go", "go"]);
    await bus.run("stop");
  });
});

describe("each S and ? line of the language", () => {
  test.each(SENSED)("%s, with %s", async (statements, stimulus, expected) => {
    const take = await listen();
    const asks = statements.includes("?");
    const stimulate = begin(stimulus);
    if (!asks) await bus.run(statements);
    let told = "";
    const more = async () => {
      await stimulate();
      if (asks) return JSON.stringify((await bus.run(statements)).results.at(-1)?.value);
      told += `${await take()}\n`;
      return told;
    };
    await expect.poll(more, { ...LONG, interval: 100 }).toMatch(expected);
  });

  test.each(SILENCED)("%s, and then %s, with %s", async (on, off, stimulus) => {
    const take = await listen();
    const stimulate = begin(stimulus);
    const stimulated = async () => {
      await stimulate();
      return take();
    };
    await bus.run(on);
    await expect.poll(stimulated, LONG).toBeTruthy();
    await bus.run(off);
    await take();
    await stimulate();
    // Another sensor's reading of a later stimulus shows that there was time for this one's.
    const [witness, sign] = stimulus === "letter" ? (["mouse", "move"] as const) : (["key", "f8"] as const);
    await bus.run(`S ${witness} on`);
    let told = "";
    const more = async () => {
      await STIMULI[sign]();
      told += `${await take()}\n`;
      return told;
    };
    await expect.poll(more, LONG).toContain(`[${witness}]`);
    expect(told.split("\n").filter((line) => line && !line.startsWith(`[${witness}]`))).toEqual([]);
  });

  test.each(ELSEWHERE)("%s is in %s", (statements, file, title) => {
    expect(parseScript(statements).errors).toEqual([]);
    expect(readFileSync(join(import.meta.dirname, file), "utf8")).toContain(title);
  });
});
