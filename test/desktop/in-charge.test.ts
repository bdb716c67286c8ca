import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openDesktop } from "../../src/entries/desktop.ts";
import { useStage } from "./support/rig.ts";
import { SceneApp } from "./support/scene-app.ts";
import { Session, until } from "./support/session.ts";
import { AREA, scene, value } from "./support/turns.ts";

const CLX = join(import.meta.dirname, "../../dist/clx.js");
const LONG = { timeout: 30_000 };
const stage = useStage(() => Session.x11());

const held = () => stage.session.held();

async function holding(script) {
  await stage.app.open([AREA]);
  const clx = stage.session.start(process.execPath, [
    CLX,
    "run",
    "--desktop",
    "-e",
    `${script}; m 640 500; k d:shift; m d; w 60s`,
  ]);
  await expect.poll(held, LONG).toEqual(["key[50]", "button[1]"]);
  return clx;
}

test.each(["SIGINT", "SIGTERM", "SIGKILL"] as const)(
  "after %s nothing is held, and the keymap is put back",
  async (signal) => {
    const keymap = () => stage.session.run("xmodmap", "-pke");
    const before = await keymap();
    const clx = await holding('k "你好"');
    expect(await keymap()).toContain("U4F60");
    // The whole group, as a terminal's Ctrl+C is sent.
    process.kill(-(clx.pid as number), signal);
    expect(await once(clx, "exit")).toEqual(signal === "SIGKILL" ? [null, signal] : [130, null]);
    await expect.poll(held, LONG).toEqual([]);
    await expect.poll(keymap, LONG).toBe(before);
  },
);

test("a person's Esc ends the command as Ctrl+C does", async () => {
  const clx = await holding("w 1");
  const exited = once(clx, "exit");
  await stage.session.person("9");
  expect(await exited).toEqual([130, null]);
  expect(await held()).toEqual([]);
});

test("a person's Esc stops the run and its channels, and our own Esc does not", async () => {
  const bus = await scene(stage, [AREA]);
  await bus.run("k esc; k esc; look; @bg: r 0 { w 10 }");
  expect(bus.active.channels).toEqual(["bg"]);
  const stopped = bus.run('k d:ctrl; w 60s; k "late"').catch((error) => error.code);
  await expect.poll(held, LONG).toHaveLength(1);
  await stage.session.person("9");
  expect(await stopped).toBe("stopped");
  await expect.poll(held, LONG).toEqual([]);
  expect(bus.active.channels).toEqual([]);
  expect(await stage.app.value("area")).toBe("");
});

test("a failure lets go of what its script held", async () => {
  await stage.app.open([AREA]);
  await expect(
    stage.session.run(process.execPath, CLX, "run", "--desktop", "-e", "k d:alt; m 640 500 d:m; m 9000 1"),
  ).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringContaining("9000,1 is off every screen (1280x800 at 0,0)"),
  });
  expect(await held()).toEqual([]);
});

test("an app that hangs is named, the others still work, and it is used again once it is back", async () => {
  const bus = await scene(stage, [AREA, { key: "go", kind: "button", name: "Go" }]);
  await bus.run("look");
  stage.app.process.kill("SIGSTOP");
  try {
    await expect(bus.run('k "a"')).rejects.toThrow("the focused window is not responding");
    await expect(bus.run("click Go 100ms")).rejects.toThrow('btn "Go" is in "scene", which is not responding');
    expect(await value(bus, "look")).toContain('("scene" is not responding)');
    const other = new SceneApp(stage.session);
    await other.open([{ key: "ok", kind: "button", name: "OK" }], { title: "Other" });
    await bus.run("click OK 30s");
    expect(await other.clicks()).toEqual(["ok"]);
    await stage.session.end(other.process);
  } finally {
    stage.app.process.kill("SIGCONT");
  }
  await bus.run("click Go 30s");
  expect(await stage.app.clicks()).toEqual(["go"]);
});

test("an app that quits in mid-command fails it", async () => {
  const bus = await scene(stage, []);
  const other = new SceneApp(stage.session);
  await other.open([AREA], { title: "Other" });
  const [ref] = /^\w+(?= field "Area")/m.exec(await value(bus, 'wf field "Area" 20s; look')) ?? [];
  const typing = bus.run(`k "${"ab\\n".repeat(30_000)}"`).catch((error) => error.message);
  await until("typing to begin", () => other.value("area"));
  await stage.session.end(other.process);
  expect(await typing).toMatch(/another window took the focus; typing stopped after \d+ of 90000/);
  await expect(bus.run(`wf !window "Other" 20s; click ${ref}`)).rejects.toThrow("is gone");
});

test("with no display, or a dead one, opening fails with what to do", async () => {
  await expect(openDesktop({ env: {} })).rejects.toMatchObject({
    name: "SetupError",
    message: expect.stringContaining("There is no display"),
  });
  await expect(openDesktop({ env: { DISPLAY: "nonsense" } })).rejects.toThrow(
    /The display nonsense cannot be used.*Check DISPLAY/,
  );
  const env = { ...stage.session.env, WAYLAND_DISPLAY: "wayland-none" };
  await expect(openDesktop({ env })).rejects.toThrow("The compositor at wayland-none cannot be used");
});

test("with no accessibility bus, input works and elements say what is missing; a lost display is reported", async ({
  onTestFinished,
}) => {
  const session = await Session.x11({ accessible: false, manager: false });
  const bus = await openDesktop({ env: session.env });
  onTestFinished(() => bus.close().then(() => session.close()));
  await bus.run("m 12 34");
  expect(await session.run("xdotool", "getmouselocation")).toContain("x:12 y:34");
  await expect(bus.run("click Save")).rejects.toThrow(/There is no accessibility bus.*Install at-spi2-core/);
  expect(await value(bus, "look")).toContain("There is no accessibility bus");
  const closed = new Promise((resolve) => bus.on((event) => event.type === "surface" && resolve(event.kind)));
  await session.close();
  expect(await closed).toBe("closed");
  await expect(bus.run("m 1 1")).rejects.toThrow("the desktop session has ended");
});
