import { expect, test } from "vitest";
import { useStage } from "./support/rig.ts";
import { Session, until } from "./support/session.ts";
import { scene, value } from "./support/turns.ts";

const stage = useStage(() => Session.x11());
const button = (name, more = {}) => ({ key: name, kind: "button", name, ...more });
const PANE = {
  key: "pane",
  kind: "pane",
  name: "Pane",
  children: Array.from({ length: 60 }, (_, n) => button(`B${n}`)),
};

test("an element that is scrolled out of view is counted, found and scrolled to", async () => {
  const bus = await scene(stage, [PANE]);
  const listing = await value(bus, "look");
  expect(listing).toMatch(/not listed: 5\d controls below/);
  expect(listing).not.toContain("B40");
  await bus.run("click B40; click B2; click B59");
  expect(await stage.app.clicks()).toEqual(["B40", "B2", "B59"]);
});

test("scroll goes by pages, to the ends and to an element", async () => {
  const bus = await scene(stage, [PANE]);
  const offset = async (text) => Number(await bus.run(text).then(() => stage.app.value("pane")));
  expect(await offset("scroll down")).toBe(180);
  expect(await offset("scroll bottom")).toBeGreaterThan(1800);
  expect(await offset("scroll top")).toBe(0);
  expect(await value(bus, "scroll B30; look")).toContain('btn "B30"');
});

test("a list reads as rows, and a row far down is clicked by its text", async () => {
  const bus = await scene(stage, [{ key: "list", kind: "list", count: 60 }]);
  const rows = await value<object[]>(bus, "read table rows");
  expect([rows.length, rows[59]]).toEqual([60, { Name: "Item 59", Size: "413" }]);
  await bus.run('click "Item 50"');
  expect(await stage.app.value("list")).toBe("Item 50");
});

test("of a very long list only the rows near the view are read, and that is said", async () => {
  const bus = await scene(stage, [{ key: "list", kind: "list", count: 20_000 }]);
  expect(await value(bus, "look")).toMatch(/row "Item 0 \| 0".*more is scrolled out of view/s);
  await bus.run("focus table; k end");
  await expect.poll(() => value(bus, "look"), { timeout: 30_000 }).toContain('row "Item 19999 | 139993"');
});

test("sliders and spin buttons take numbers, and refuse those out of range", async () => {
  const bus = await scene(stage, [
    { key: "v", kind: "slider", name: "Volume" },
    { key: "n", kind: "spin", name: "Copies" },
  ]);
  await bus.run("fill Volume 40 Copies 7");
  expect([await stage.app.value("v"), await stage.app.value("n")]).toEqual(["40", "7"]);
  await expect(bus.run("fill Copies 500")).rejects.toThrow('holds "100", not "500"');
});

test("a line break is refused by a field of one line", async () => {
  const bus = await scene(stage, [{ key: "f", kind: "field", name: "Name", value: "kept" }]);
  await expect(bus.run('fill Name "a\\nb"')).rejects.toThrow("holds one line");
  expect(await stage.app.value("f")).toBe("kept");
});

test("an app's accessible id is a target and a handle", async () => {
  const bus = await scene(stage, [button("Store", { id: "save" })]);
  expect(await value(bus, "click save; look")).toMatch(/^save btn "Store"/m);
  expect(await stage.app.clicks()).toEqual(["Store"]);
});

test("a modal dialog is waited for, blocks its app's window, and is told as a change after the wf", async () => {
  const bus = await scene(stage, [button("Open", { onClick: [{ key: "Open", dialog: "Sure?", afterMs: 50 }] })]);
  await bus.observe();
  const { results } = await bus.stream(['click Open; wf btn "Confirm" 20s\n'], { raw: true, observeWaits: true });
  expect(results[1]?.value).toMatch(/^\[OK wf\] matched: btn "Confirm" @\d+,\d+$/);
  expect(results[1]?.seen?.text).toContain('btn "Confirm"');
  await expect(bus.run("click Open 200ms")).rejects.toThrow('btn "Open" is covered by dialog "Sure?"');
  await bus.run('wf btn "Confirm"; m @last c; wf !window "Sure?" 20s');
  expect(await stage.app.clicks()).toEqual(["Open", "Confirm"]);
});

test("the window in front wins; one behind is named, searched, raised for a click, and focused", async () => {
  const bus = await scene(stage, [button("Go", { key: "back" }), button("Only")]);
  await stage.app.ask("show", [button("Go", { key: "front" })], "Front");
  await until("the second window", () => stage.app.ask("ready", false));
  const listing = await value(bus, 'wf btn "Go" in window "Front" 20s; look');
  expect(listing).toMatch(/^page "Front" scene\n.*btn "Go".*\nwindow "Scene"$/);
  expect(await value(bus, 'look window "Scene"')).toContain('btn "Only"');
  await bus.run("click Go; click Only");
  expect(await stage.app.clicks()).toEqual(["front", "Only"]);
  const active = () => stage.session.run("xdotool", "getactivewindow", "getwindowname");
  await bus.run('focus window "Front"');
  expect(await active()).toBe("Front\n");
  await stage.session.run("xdotool", "getactivewindow", "windowminimize", "--sync");
  await bus.run('wf title to_have_value Scene 20s; focus window "Front"');
  expect(await active()).toBe("Front\n");
});

test("a combo box with more choices than are read says so, and still tells its value", async () => {
  const options = Array.from({ length: 1002 }, (_, index) => `n${index}`);
  const bus = await scene(stage, [{ key: "long", kind: "select", name: "Long", options }]);
  await expect(bus.run("fill Long n1001")).rejects.toThrow("in its first 1000 options");
  await bus.run("fill Long n999; hover Long; m s -1; expect Long to_have_value n1000 20s");
  expect(await stage.app.value("long")).toBe("n1000");
});
