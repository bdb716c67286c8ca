import { once } from "node:events";
import { join } from "node:path";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { openBus } from "../../src/entries/node/open-bus.ts";
import type { Picture } from "../../src/runtime/surface.ts";
import { conformance } from "../conformance/suite.ts";
import { type Stage, sceneRig, useStage } from "./support/rig.ts";
import { Session } from "./support/session.ts";
import { AREA, ASCII, FOREIGN, scene, typed, value } from "./support/turns.ts";

const CLX = join(import.meta.dirname, "../../dist/clx.js");
const LONG = { timeout: 30_000 };
const BUTTONS = ["One", "Two"].map((name) => ({ key: name, kind: "button", name }));

/** The middle of the scene's red swatch in a screenshot. */
async function swatchIn({ data }: Picture) {
  const { data: rgb, info } = await sharp(Buffer.from(data, "base64")).raw().toBuffer({ resolveWithObject: true });
  const red: number[] = [];
  for (let at = 0; at < rgb.length; at += 3)
    if (rgb[at] > 220 && rgb[at + 1] < 40 && rgb[at + 2] < 40) red.push(at / 3);
  const mean = (of) => Math.round(red.reduce((sum, at) => sum + of(at), 0) / red.length);
  return red.length > 500 ? `${mean((at) => at % info.width)} ${mean((at) => Math.floor(at / info.width))}` : undefined;
}

function common(stage: Stage) {
  test("any text is typed exactly", async () => {
    const bus = await scene(stage, [AREA]);
    const text = `${ASCII}\n${FOREIGN}\nplain words\n`;
    await bus.dispatch(typed(text));
    await expect.poll(() => stage.app.value("area"), LONG).toBe(text);
  });

  test("a point read off a scaled screenshot is clicked", async () => {
    const bus = await scene(stage, [...BUTTONS, { key: "swatch", kind: "swatch" }]);
    const find = async () => swatchIn(await value<Picture>(bus, "S screen res 640; ? screen"));
    await expect.poll(find, LONG).toBeDefined();
    await bus.run(`m @img ${await find()} c`);
    await expect.poll(() => stage.app.clicks(), LONG).toEqual(["swatch"]);
  });

  test("after SIGKILL the app sees the key and the button come up", async () => {
    await stage.app.open([], { fullscreen: true });
    const clx = stage.session.start(process.execPath, [
      CLX,
      "run",
      "--desktop",
      "-e",
      "look; m 640 500; k d:ctrl; m d; w 60s",
    ]);
    const events = () => stage.app.ask("log", "events");
    await expect.poll(events, LONG).toEqual(expect.arrayContaining(["key-press Control_L", "button-press 1"]));
    clx.kill("SIGKILL");
    await once(clx, "exit");
    await expect.poll(events, LONG).toEqual(expect.arrayContaining(["key-release Control_L", "button-release 1"]));
  });

  test("the app sensor names the window, and the key sensor says why it cannot run", async () => {
    await stage.app.open([]);
    const bus = await openBus(stage.surface, {}, stage.surface.sources);
    expect(await value(bus, 'wf window "Scene" 20s; ? app')).toMatchObject({ app: "scene", title: "Scene" });
    await expect(bus.run("S key on")).rejects.toThrow("the key and mouse sensors need X11");
  });

  test("? clip reads what an app has copied", async () => {
    await stage.app.open([AREA]);
    const bus = await openBus(stage.surface, { allow: ["clip"] }, stage.surface.sources);
    await bus.run('wf window "Scene" 20s; fill Area "Zoë"; k c-a; k c-c');
    await expect.poll(() => value(bus, "? clip"), LONG).toBe("Zoë");
  });

  test("doctor says what the compositor cannot do", async () => {
    const report = await stage.session.run(process.execPath, CLX, "doctor", "desktop");
    expect(report).toMatch(
      /^ok +desktop +(wlroots|gnome), .*^limit +desktop +a person's Esc is not seen.*^ok +screenshots/ms,
    );
  });
}

describe("sway", () => {
  const stage = useStage(() => Session.sway());
  conformance("sway", sceneRig(stage), /clicking|typing|filling/);
  common(stage);

  test("on a second monitor at 150%, elements and screenshots agree with the pointer", async () => {
    const sway = (command) => stage.session.run("swaymsg", command);
    await sway("create_output");
    await sway("output HEADLESS-2 resolution 1200x900 position 1280 0 scale 1.5");
    await sway("focus output HEADLESS-2");
    const bus = await scene(stage, [...BUTTONS, { key: "swatch", kind: "swatch" }]);
    expect(Number(/@(\d+)/.exec(await value(bus, "click Two; wf Two"))?.[1])).toBeGreaterThan(1280);
    const find = async () => swatchIn(await value<Picture>(bus, "? screen"));
    await expect.poll(find, LONG).toBeDefined();
    await bus.run(`m @img ${await find()} c`);
    await expect.poll(() => stage.app.clicks(), LONG).toEqual(["Two", "swatch"]);
  });
});

describe("mutter", () => {
  const stage = useStage(() => Session.mutter());
  conformance("mutter", sceneRig(stage, true), /clicking|typing|filling/);
  common(stage);

  test("a window whose place is unknown lists no positions, takes a click, and refuses a hover", async () => {
    const bus = await scene(stage, [...BUTTONS, { key: "name", kind: "field", name: "Name" }]);
    expect(await value(bus, "click Two; look")).not.toContain("@");
    await expect.poll(() => stage.app.clicks(), LONG).toEqual(["Two"]);
    await expect(bus.run("hover One")).rejects.toThrow("this compositor does not tell where windows are");
    await expect(bus.run('k "你"')).rejects.toThrow('"你" was not typed: GNOME types only the keys of the layout');
    await bus.run("click Name; k x");
    await expect.poll(() => stage.app.value("name"), LONG).toBe("x");
  });
});
