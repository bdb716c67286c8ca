import { afterEach, describe, expect, test } from "vitest";
import { openDesktop } from "../../src/entries/desktop.ts";
import { NAMED_KEYS } from "../../src/language/keys.ts";
import { useStage } from "./support/rig.ts";
import { Session, until } from "./support/session.ts";
import { AREA, ASCII, FOREIGN, scene, typed } from "./support/turns.ts";

const stage = useStage(() => Session.x11());
const run = (command, ...args) => stage.session.run(command, ...args);
const capsLock = async () => /Caps Lock: +on/.test(await run("xset", "q"));
const keymap = () => run("xkbcomp", "-w", "0", stage.session.env.DISPLAY, "-");
const symbols = async () => (await keymap()).replace(/.*xkb_symbols/s, "").replace(/xkb_geometry.*/s, "");

afterEach(async () => {
  if (await capsLock()) await stage.session.person("66");
  await run("setxkbmap", "-layout", "us", "-variant", "", "-option", "");
});

describe.each([
  ["us", ["us"]],
  ["de", ["de"]],
  ["fr", ["fr"]],
  ["Dvorak", ["us", "-variant", "dvorak"]],
  ["us and ru, in the second group", ["us,ru", "-option", "grp:sclk_toggle"]],
])("on %s", (name, layout) => {
  test.each([false, true])("every character is right, Caps Lock on: %s", async (caps) => {
    await run("setxkbmap", ...layout);
    const bus = await scene(stage, [AREA]);
    const second = name.includes("second");
    if (second) await stage.session.person("78");
    if (caps) await stage.session.person("66");
    const text = `${ASCII}\n${FOREIGN}\n`;
    await bus.dispatch(typed(text));
    await bus.run("k q; k Q; k @; k é; k c-a; k right; k .; look");
    expect(await stage.app.value("area")).toBe(`${text}qQ@é.`);
    expect(await capsLock()).toBe(caps);
    if (!second) return;
    // The key that is A in the first group is still in the second.
    await stage.session.person("38");
    await expect.poll(async () => (await stage.app.value("area")).at(-1), { timeout: 20_000 }).toBe(caps ? "Ф" : "ф");
    await stage.session.person("78");
  });
});

test.each([
  ["Shift Lock, which stays on,", "caps:shiftlock", ["66"], "A"],
  ["a sticky AltGr", "lv3:caps_switch_latch", ["+108", "66", "-108"], "a"],
])("%s changes no text", async (_name, option, keys, theirs) => {
  await run("setxkbmap", "de", "-option", option);
  const bus = await scene(stage, [AREA]);
  await stage.session.person(...keys);
  await bus.run('k "aB1!"; k q; k 2; k left; k right; k .; look');
  await stage.session.person("38");
  await expect.poll(() => stage.app.value("area"), { timeout: 5_000 }).toBe(`aB1!q2.${theirs}`);
  if (option.includes("shiftlock")) await stage.session.person(...keys);
});

test("more distinct characters than there are spare keys", async () => {
  const bus = await scene(stage, [AREA]);
  const text = Array.from({ length: 190 }, (_, index) => String.fromCodePoint(0x4e00 + index * 3)).join("");
  await bus.dispatch(typed(text));
  expect(await stage.app.value("area")).toBe(text);
});

test("a long line replaces the selection, leaves the caret after it, and keeps its line breaks", async () => {
  const bus = await scene(stage, [AREA]);
  const line = `${ASCII}${FOREIGN}`.repeat(8);
  await bus.run('k "<old>"; k left; k s-left; k s-left; k s-left');
  await bus.run([typed(`${line}\r\n${line}`), typed("!")]);
  expect(await stage.app.value("area")).toBe(`<${line}\n${line}!>`);
});

test("the keymap and the clipboard are as they were after a close", async () => {
  await run("setxkbmap", "de");
  await stage.app.open([AREA]);
  stage.session.start("sh", ["-c", "printf kept | xclip -quiet -selection clipboard"]);
  const clipboard = () => run("xclip", "-o", "-selection", "clipboard");
  await until("the clipboard", clipboard);
  const before = await symbols();
  const bus = await openDesktop({ env: stage.session.env });
  await bus.run([typed(FOREIGN), typed("你".repeat(500))]);
  expect(await symbols()).not.toBe(before);
  await bus.close();
  expect(await symbols()).toBe(before);
  expect(await clipboard()).toBe("kept");
  expect(await stage.app.value("area")).toBe(FOREIGN + "你".repeat(500));
});

test("every named key arrives as itself", async () => {
  const bus = await scene(stage, []);
  // The window manager keeps Print for itself.
  const keys = NAMED_KEYS.filter((key) => key !== "prtsc");
  await bus.run(`${keys.map((key) => `k ${key} 1ms`).join("\n")}\nlook`);
  const pressed = (await stage.app.ask<string[]>("log", "events")).filter((event) => event.startsWith("key-press"));
  const names =
    "Return Escape Tab space BackSpace Delete Up Down Left Right Home End Page_Up Page_Down Caps_Lock Insert Pause Menu Control_L Shift_L Alt_L Super_L";
  expect(pressed.map((event) => event.split(" ")[1])).toEqual([
    ...names.split(" "),
    ...Array.from({ length: 24 }, (_, n) => `F${n + 1}`),
  ]);
});

test("a Shift that we hold does not change a text, and is down again after it", async () => {
  const bus = await scene(stage, [AREA]);
  await bus.run('k d:shift; k "aB1"; k c; k u:shift; k d; look');
  expect(await stage.app.value("area")).toBe("aB1Cd");
});

test("a modifier that a person holds is waited out, and never released by us", async () => {
  const bus = await scene(stage, [AREA]);
  await stage.session.person("+62");
  await expect(bus.run('k "abc"')).rejects.toThrow("someone is holding a modifier key; typing stopped after 0");
  expect(await run("xinput", "query-state", "Virtual core XTEST keyboard")).toContain("key[62]=down");
  await stage.session.person("-62");
  await bus.run('k "aBc"');
  expect(await stage.app.value("area")).toBe("aBc");
  expect(await run("xinput", "query-state", "Virtual core XTEST keyboard")).not.toContain("=down");
});

test("a modifier that a person releases while we wait to type is not pressed again", async () => {
  const bus = await scene(stage, [AREA]);
  await stage.session.person("+62");
  // A slow machine may outlast the wait, which fails and types nothing.
  const typing = bus.run('k "aBc"').catch(() => stage.session.person("-62").then(() => bus.run('k "aBc"')));
  await stage.session.person("-62");
  await typing;
  expect(await stage.app.value("area")).toBe("aBc");
  expect(await stage.session.held()).toEqual([]);
});

test("typing stops when another window takes the focus, and that window gets nothing", async () => {
  const bus = await scene(stage, [{ ...AREA, stealAt: 10 }]);
  await expect(bus.dispatch(typed("x".repeat(190)))).rejects.toThrow(
    /another window took the focus; typing stopped after \d+ of 190/,
  );
  expect(await stage.app.value("thief")).toBe("");
});

test("text typed into a password field is masked", async () => {
  const bus = await scene(stage, [
    { key: "user", kind: "field", name: "User" },
    { key: "pin", kind: "password", name: "Pin" },
  ]);
  const { results } = await bus.run('k "ada"; k tab; k "sesame"');
  expect(results.map(({ source }) => source)).toEqual(['k "ada"', "k tab", 'k "•••"']);
  expect(await stage.app.value("pin")).toBe("sesame");
});

test("an unknown key or a control character is refused, and nothing is typed", async () => {
  const bus = await scene(stage, [AREA]);
  await expect(bus.run("k a; k hyperspace")).rejects.toThrow("hyperspace");
  await expect(bus.dispatch(typed("ab\u0007"))).rejects.toThrow("U+0007 is not a character that can be typed");
  expect(await stage.app.value("area")).toBe("");
});
