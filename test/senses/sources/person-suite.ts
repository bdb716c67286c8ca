import { expect, test } from "vitest";
import { LONG, type Sensing, upTo } from "./listening.ts";

/** Someone else at the keyboard and the mouse. Keys are named as in the DOM. */
export interface Person {
  type(text: string): Promise<unknown>;
  key(way: "press" | "down" | "up", key: string): Promise<unknown>;
  move(x: number, y: number): Promise<unknown>;
  button(way: "down" | "up", button: "left" | "right"): Promise<unknown>;
  wheelDown(): Promise<unknown>;
  copy(text: string): Promise<unknown>;
}

/** `open` shows a field "User" that has the focus, and after it a password field. Nothing is at 600,450 or near it. */
export function personSuite(person: Person, open: (allow: string[]) => Promise<Sensing>): void {
  const lines = (sensor, texts) => texts.map((text) => `[${sensor}] ${text}`);

  test.each([
    ["event", ["left", "c-e", "shift", "f8"]],
    ["cooked", ['"Hi 5!"', "left", "c-e", "shift", "f8"]],
  ])("S key mode %s tells the person's keys, and none of ours", async (mode, expected) => {
    const bus = await open(mode === "event" ? [] : ["keys"]);
    await bus.run(`S key mode ${mode}; k "ours"; k home; k c-e`);
    await person.type("Hi 5!");
    for (const key of ["ArrowLeft", "Control+e", "Shift", "F8"]) await person.key("press", key);
    expect(await upTo(bus, "f8")).toEqual(lines("key", expected));
  });

  test("S key mode raw tells each down and up, ? key what is held, and S key off nothing", async () => {
    const bus = await open(["keys"]);
    await bus.run("S key mode raw");
    await person.key("press", "a");
    await person.key("down", "Shift");
    expect(await upTo(bus, "d:shift")).toEqual(lines("key", ["d:a", "u:a", "d:shift"]));
    expect(await bus.run("? key")).toEqual(["shift"]);
    await person.key("up", "Shift");
    await upTo(bus, "u:shift");
    await bus.run("S key off");
    await person.key("press", "b");
    await bus.run('wf field "User" to_have_value ab 20s; S key on');
    await person.key("press", "F8");
    expect(await upTo(bus, "u:f8")).toEqual(lines("key", ["d:f8", "u:f8"]));
  });

  test("typed text needs --allow keys, and a password is never told", async () => {
    await expect((await open([])).run("S key mode cooked")).rejects.toThrow("needs --allow keys");
    const bus = await open(["keys"]);
    await bus.run("S key mode cooked");
    await person.type("ada");
    await upTo(bus, '"ada"');
    await person.key("press", "Tab");
    await person.type("Sesame");
    await person.key("press", "F8");
    expect(await upTo(bus, "f8")).toEqual(lines("key", ["tab", "•••", "f8"]));
  });

  test("S mouse tells the person's clicks, positions, moves and rest, and none of ours", async () => {
    const bus = await open([]);
    await person.move(600, 450);
    await bus.run("S mouse mode event; m 610 440 c; m s -1; m 600 450");
    await person.button("down", "left");
    await person.button("up", "left");
    expect(await upTo(bus, "click")).toEqual(["[mouse] click @600,450"]);
    await person.wheelDown();
    expect(await upTo(bus, "scroll")).toEqual(["[mouse] scroll down @600,450"]);
    await bus.run("S mouse mode pos 30");
    await person.button("down", "left");
    await person.move(602, 450);
    await upTo(bus, "[mouse] @602,450");
    await person.move(640, 460);
    await person.button("up", "left");
    expect(await upTo(bus, "drag")).toContainEqual(expect.stringMatching(/^\[mouse\] drag @60[02],450 to @640,460$/));
    await bus.run("S mouse mode delta");
    await bus.take();
    await person.move(650, 455);
    expect(await upTo(bus, "+")).toEqual(["[mouse] +10 -5"]);
    await bus.run("S mouse mode moved; m 620 440; m 650 455");
    expect(await bus.take()).toEqual([]);
    await person.move(600, 450);
    expect(await upTo(bus, "idle")).toEqual(["[mouse] moved", "[mouse] idle"]);
  });

  test("the clipboard needs --allow clip, is read whole, and tells of a change", async () => {
    await expect((await open([])).run("? clip")).rejects.toThrow("needs --allow clip");
    const bus = await open(["clip"]);
    await person.copy("Zoë\n你好");
    await expect.poll(() => bus.run("? clip"), LONG).toBe("Zoë\n你好");
    await bus.run("S clip on");
    expect(await bus.take()).toEqual([]);
    await person.copy('a "b"\nc');
    expect((await upTo(bus, "b")).at(-1)).toBe('[clip] "a \\"b\\"\\nc"');
    await bus.run("S clip off");
    await person.copy("x".repeat(3_000_000));
    await expect.poll(() => bus.run("? clip"), LONG).toBe("x".repeat(20_000));
  });
}
