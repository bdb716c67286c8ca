import { describe, expect, test } from "vitest";
import { ScriptError } from "../../src/language/errors.ts";
import { resultText } from "../../src/runtime/echo.ts";
import { CommandError } from "../../src/runtime/errors.ts";
import { form, rig } from "./rig.ts";

test("dispatch gives the bare value, stores it, and rejects with a typed error", async () => {
  const { bus, clock, tree, surface } = rig();
  tree.update("total", { children: ["save"] });
  expect(await bus.dispatch({ type: "read", target: "total", as: "id" })).toBe("save");
  await bus.dispatch({ type: "click", target: "$id" });
  expect(surface.inputs).toEqual(["click save"]);
  await expect(clock.run(bus.dispatch({ type: "click", target: "nothing" }))).rejects.toBeInstanceOf(CommandError);
  await expect(bus.dispatch({ type: "click" })).rejects.toBeInstanceOf(ScriptError);
  expect(bus.history.map(({ source, ok }) => [source, ok])).toEqual([
    ["$id = read total", true],
    ["click $id", true],
    ["click nothing", false],
  ]);
});

test("turns take the main queue in order, and stop ends those that wait", async () => {
  const { bus, clock, typed, after, turn } = rig();
  await clock.run(Promise.all([bus.run('w 50; k "a"'), bus.stream(['k "b"'], { raw: true }), bus.run('k "c"')]));
  after(9, () => bus.stop());
  const reports = await Promise.all([turn("w 1s"), turn('k "d"')]);
  expect(reports.map(({ error }) => error?.code)).toEqual(["stopped", "stopped"]);
  expect(typed()).toBe("abc");
});

test("a closed bus runs nothing", async () => {
  const { bus, surface, turn } = rig();
  await bus.close();
  expect((await turn("k a")).error?.message).toBe("the bus is closed");
  expect([surface.closed, surface.log]).toEqual([true, []]);
});

describe("handlers", () => {
  test("a registered verb works in text and JSON until it is removed", async () => {
    const { bus, turn } = rig();
    const remove = bus.register("ring", (command) => command, "ring an element");
    const { results } = await turn('$c = red; ring btn "Save" $c 2 5s');
    const target = { role: "btn", name: "Save" };
    expect(results[1].value).toEqual({ type: "ring", target, value: "red", args: ["2", "5s"] });
    expect(bus.offer().custom).toEqual([{ verb: "ring", help: "ring an element" }]);
    remove();
    await expect(turn("ring a")).rejects.toThrow('unknown verb "ring"');
    expect(() => bus.register("if", () => {})).toThrow(TypeError);
  });

  test("its fields may be any JSON, whatever their names", async () => {
    const { bus } = rig(form(), { vars: { x: "1" }, durable: true });
    bus.register("post", (command) => command);
    const command = { type: "post", body: "n=$x", fields: 3, commands: [{ key: "$x" }] };
    expect(await bus.dispatch(command)).toEqual({ ...command, body: "n=1", commands: [{ key: "1" }] });
    await expect(bus.dispatch({ type: "post", channel: "a b" })).rejects.toBeInstanceOf(ScriptError);
  });

  test("one can take over a built-in verb, and give it back", async () => {
    const { bus, turn, surface } = rig();
    const remove = bus.register("click", () => {
      throw new Error("not today");
    });
    expect((await turn("click save")).error).toMatchObject({ code: "failed", message: "not today" });
    remove();
    await turn("click save");
    expect(surface.inputs).toEqual(["click save"]);
  });

  test("one may dispatch, to any depth, and what it dispatches keeps its order", async () => {
    const { bus, turn, typed } = rig();
    bus.register("inner", () => bus.run('w 50; k "a"'));
    bus.register("outer", () => Promise.all([bus.run("inner"), bus.run('k "b"')]));
    await turn('outer; k "c"');
    expect(typed()).toBe("abc");
  });

  test("one that never returns can be stopped", async () => {
    const { bus, turn, after } = rig();
    bus.register("hang", () => new Promise(() => {}));
    after(9, () => bus.stop());
    expect((await turn("hang")).error?.code).toBe("stopped");
    expect((await turn("read total")).ok).toBe(true);
  });
});

test("a hook sees each command with its variables replaced, and may refuse it", async () => {
  const { bus, turn, surface } = rig();
  const seen: unknown[] = [];
  const remove = bus.beforeCommand((command) => seen.push(command) && command.type !== "k");
  expect((await turn("$t = save; r 1 { click $t }; k a")).error?.code).toBe("refused");
  remove();
  await turn("click agree");
  expect(seen).toEqual([
    { type: "click", target: "save" },
    { type: "k", key: "a" },
  ]);
  expect(surface.inputs).toEqual(["click save", "click agree"]);
});

test("handlers are told the speed of animations, unless the run is silent", async () => {
  const { bus, turn } = rig();
  bus.register("speed", (_command, { speed }) => speed);
  const speeds = [turn("speed"), turn("# speed: 0.5\nspeed"), turn("speed", { silent: true })];
  expect((await Promise.all(speeds)).map(({ results }) => results[0].value)).toEqual([1, 0.5, undefined]);
});

test(">> appends a result, and the producer gets only the count", async () => {
  const row = (role: string, ...cells: string[]) => ({ role: "row", children: cells.map((name) => ({ role, name })) });
  const table = { role: "table", id: "t", children: [row("columnheader", "N"), row("cell", "1"), row("cell", "2")] };
  const written: string[][] = [];
  const { turn } = rig([table, ...form()], { append: async (...call) => void written.push(call) });
  const { results } = await turn("read t rows >> rows.jsonl; read total >> t.txt");
  expect(written).toEqual([
    ["rows.jsonl", '{"N":"1"}\n{"N":"2"}\n'],
    ["t.txt", "42\n"],
  ]);
  expect(results.map(resultText)).toEqual(["[2 appended to rows.jsonl]", "[1 appended to t.txt]"]);
  expect((await rig().turn("read total >> t.txt")).error?.message).toMatch(/--out/);
});

test("with durable, a result names its element in a lasting way", async () => {
  const { turn } = rig(form(), { durable: true });
  const { results } = await turn("click Save; fill Name Ada Agree on");
  expect(results[0].durable).toEqual({ type: "click", target: "save" });
  expect(results[1].durable).toMatchObject({ fields: [{ target: "name" }, { target: "agree" }] });
});

test("observe gives the whole screen, and then only its changes", async () => {
  const { bus, turn, clock } = rig();
  expect(await bus.observe()).toMatchObject({ whole: true });
  expect(await bus.observe()).toEqual({ whole: false, text: "" });
  await turn("focus name; k a");
  expect(await clock.run(bus.observe())).toEqual({ whole: false, text: expect.stringMatching(/^.*Name.*"a".*$/) });
});
