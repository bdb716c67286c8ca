import { afterAll, expect, test, vi } from "vitest";
import { systemApp } from "../../src/desktop/installed-apps.ts";
import type { Picture } from "../../src/runtime/surface.ts";
import { conformance } from "../conformance/suite.ts";
import { sceneRig, useStage } from "./support/rig.ts";
import { Session } from "./support/session.ts";
import { AREA, scene, value } from "./support/turns.ts";

// The adapter for macOS and Windows, on the library's own Linux back end. That finds its session by this process's environment.
const stage = useStage(async () => {
  const session = await Session.x11();
  for (const name of ["WAYLAND_DISPLAY", "AT_SPI_BUS_ADDRESS", "XDG_SESSION_TYPE"]) vi.stubEnv(name, undefined);
  for (const [name, setting] of Object.entries(session.env)) vi.stubEnv(name, setting);
  return session;
}, "native");

afterAll(() => vi.unstubAllEnvs());

conformance("xa11y", sceneRig(stage), /clicking|filling|waiting|looking/);

// On Linux the library types only what the layout has, so the suite's typing group is beyond it.
test("text, keys and chords arrive", async () => {
  const bus = await scene(stage, [AREA]);
  await bus.run('k "old"; k c-a; k "Hi, there!\\n"; k B; k x; k bksp');
  await expect.poll(() => stage.app.value("area"), { timeout: 30_000 }).toBe("Hi, there!\nB");
  await expect(bus.run("k prtsc")).rejects.toThrow("the key prtsc cannot be pressed on this system");
});

test("a screenshot has the screen's size and colours", async () => {
  await stage.session.run("xsetroot", "-solid", "#c83214");
  const picture = await value<Picture>(await scene(stage, []), "S screen res 640; ? screen");
  expect(picture).toMatchObject({ width: 640, height: 400, region: { width: 1280, height: 800 } });
  expect([...(await stage.surface.pixels({ x: 1, y: 1, width: 1, height: 1 }))]).toEqual([200, 50, 20]);
});

test("after SIGKILL the guardian lets go", async () => {
  const desktop = new URL("../../dist/desktop.js", import.meta.url).href;
  const script = `(await (await import("${desktop}")).openDesktop({ system: "native" })).run("m 640 500; k d:shift; m d; w 60s")`;
  const child = stage.session.start(process.execPath, ["--input-type=module", "-e", script]);
  await expect.poll(() => stage.session.held(), { timeout: 30_000 }).toHaveLength(2);
  child.kill("SIGKILL");
  await expect.poll(() => stage.session.held(), { timeout: 30_000 }).toEqual([]);
});

test("an app's name reaches macOS and Windows as data, and may not be a path or a flag", () => {
  const name = "x'; calc; '";
  expect(systemApp(name, "darwin")?.command).toEqual(["open", "-a", name]);
  expect(systemApp(name, "win32")?.command.join()).not.toContain("calc");
  expect(systemApp(name, "win32")?.env).toEqual({ CLX_APP: name });
  expect(["/tmp/evil.app", "C:\\evil.exe", "-e"].map((path) => systemApp(path, "darwin"))).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});
