import sharp from "sharp";
import { expect, onTestFinished, test } from "vitest";
import { openBus } from "../../src/entries/node/open-bus.ts";
import type { Picture } from "../../src/runtime/surface.ts";
import { useStage } from "./support/rig.ts";
import { SceneApp } from "./support/scene-app.ts";
import { Session } from "./support/session.ts";
import { scene, value } from "./support/turns.ts";

const stage = useStage(() => Session.x11({ size: "1920x1080" }));
const position = async () =>
  (await stage.session.run("xdotool", "getmouselocation")).match(/\d+/g)?.slice(0, 2).map(Number);
const run = async (text) => value(await openBus(stage.surface, {}), text);
const BUTTONS = ["One", "Two", "Three"].map((name) => ({ key: name, kind: "button", name }));

test("absolute, relative and gliding moves end on their pixel", async () => {
  const moves = {
    "m 500 300": [500, 300],
    "m +10 -5": [510, 295],
    "m ~800 400 50ms": [800, 400],
    "m ~+7 -3 30ms": [807, 397],
    "m 1919 1079": [1919, 1079],
  };
  for (const [move, end] of Object.entries(moves)) {
    await run(move);
    expect(await position(), move).toEqual(end);
  }
  await stage.session.run("xdotool", "mousemove", "40", "50");
  expect(await run("? mouse")).toEqual({ x: 40, y: 50 });
});

test.each([
  ["as they come", "default"],
  ["set for the left hand, with the wheel reversed", "3 2 1 5 4 7 6"],
])("buttons, double clicks, drags and the wheel reach a window as such, %s", async (_name, map) => {
  const remap = (to) => stage.session.run("xmodmap", "-e", `pointer = ${to}`);
  await remap(map);
  onTestFinished(() => remap("default").then(() => {}));
  const xev = stage.session.start("xev", ["-event", "mouse", "-geometry", "400x300+100+100"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  let log = "";
  xev.stdout?.on("data", (text) => {
    log += text;
  });
  await run(
    'wf window "Event Tester" 20s; m 300 300 c:r; m c:m; m c 2; m s +2; m s -1; m s 0 1; m d; m ~350 320 30ms; m u',
  );
  const seen = () =>
    [...log.matchAll(/Button(P|R)\w+ event.*?root:\((\d+),\d+\).*?button (\d)/gs)].map(
      ([, way, x, button]) => `${way}${button}@${x}`,
    );
  const clicks = [3, 2, 1, 1, 4, 4, 5, 7].flatMap((button) => [`P${button}@300`, `R${button}@300`]);
  await expect.poll(seen, { timeout: 20_000 }).toEqual([...clicks, "P1@300", "R1@350"]);
  expect(await run("look")).toMatch(/"Event Tester" exposes no accessibility tree.*ACCESSIBILITY_ENABLED=1/);
  await expect(run("click Nothing 50ms")).rejects.toThrow("exposes no accessibility tree");
  await stage.session.end(xev);
});

test("a screenshot has the screen's colours, and a point read off a scaled one is clicked", async () => {
  await stage.session.run("xsetroot", "-solid", "#c83214");
  const bus = await scene(stage, BUTTONS);
  const [x, y] = (await value(bus, "wf Two")).match(/\d+/g)?.map(Number) ?? [];
  const picture = await value<Picture>(bus, "S screen res 640; ? screen");
  const { data, info } = await sharp(Buffer.from(picture.data, "base64")).raw().toBuffer({ resolveWithObject: true });
  expect([info.width, info.height]).toEqual([640, 360]);
  for (const [channel, level] of [200, 50, 20].entries()) expect(Math.abs(data[channel] - level)).toBeLessThan(6);
  expect([...(await stage.surface.pixels({ x: 1, y: 1, width: 3, height: 1 }))]).toEqual([
    200, 50, 20, 200, 50, 20, 200, 50, 20,
  ]);
  await bus.run(`m @img ${Math.round(x / 3)} ${Math.round(y / 3)} c; look`);
  expect(await stage.app.clicks()).toEqual(["Two"]);
  await expect(bus.run("S screen region 3000 0 10 10; ? screen")).rejects.toThrow("the region is off every screen");
});

test("an app on a scaled display is clicked where it is drawn", async () => {
  const scaled = new SceneApp(stage.session, { GDK_SCALE: "2" });
  await scaled.open(BUTTONS, { title: "Scaled" });
  await run('click Three in window "Scaled" 20s; click One');
  expect(await scaled.clicks()).toEqual(["Three", "One"]);
  await stage.session.end(scaled.process);
});

test("a second monitor takes clicks, and the gap beside it does not", async () => {
  const { session, app } = stage;
  await session.run("xrandr", "--setmonitor", "left", "1000/300x1080/300+0+0", "screen");
  await session.run("xrandr", "--setmonitor", "right", "920/300x700/200+1000+0", "none");
  const bus = await scene(stage, BUTTONS);
  await session.run("xdotool", "getactivewindow", "windowmove", "--sync", "1200", "100");
  await bus.run("click Two");
  expect(await app.clicks()).toEqual(["Two"]);
  expect((await position())?.[0]).toBeGreaterThan(1200);
  await expect(bus.run("m 1500 900 c")).rejects.toThrow(
    "1500,900 is off every screen (1000x1080 at 0,0, 920x700 at 1000,0)",
  );
});
