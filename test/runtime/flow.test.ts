import { describe, expect, test, vi } from "vitest";
import { ScriptError } from "../../src/language/errors.ts";
import { form, rig } from "./rig.ts";

describe("loops, conditions and jumps", () => {
  test.each([
    ['r 2 { k "a"; r 2 { k "b" } }', "abbabb"],
    ['if save { k "a" }; if !save { k "b" }; if nothing { k "c" }; if !nothing { k "d" }', "ad"],
    ['while !name to_have_value xxx { focus name; k "x" }', "xxx"],
    ['$want = 42; while total to_contain $want { k "a"; $want = 43 }', "a"],
    ['j b; k "a"; :b; k "b"', "b"],
    ['r 0 { k "a"; r 0 { j out } }; k "b"; :out; k "c"', "ac"],
    ['r 2 { j next; k "a"; :next; k "b" }', "bb"],
    ['focus name; :top; k "x"; if !name to_have_value xx { j top }; k "."', "xx."],
    ['try click nothing; k "a"; try { k "b"; click nothing; k "c" }; k "d"', "abd"],
  ])("%s", async (text, trace) => {
    const { script, typed } = rig();
    expect((await script(text)).ok).toBe(true);
    expect(typed()).toBe(trace);
  });

  test("if tests once, with no waiting", async () => {
    const { script, clock } = rig();
    await script("if nothing { k a }");
    expect(clock.now()).toBe(0);
  });

  test("a failure ends the script, and the report says what did not run", async () => {
    const { script, typed } = rig();
    const report = await script('k "a"\nr 2 { expect total to_contain 7 1ms }\nk "b"\nclick save');
    expect(typed()).toBe("a");
    expect(report).toMatchObject({ ok: false, skipped: ['k "b"', "click save"] });
    expect(report.results[1].error).toBe('expect total to_contain "7" 1ms: "total" shows "42"');
  });

  test("with keepGoing it goes on, and still fails", async () => {
    const { script, typed } = rig();
    expect((await script('click nothing; k "b"', { keepGoing: true })).ok).toBe(false);
    expect(typed()).toBe("b");
  });

  test("a script with any error runs nothing, and gives every error", async () => {
    const { script, surface } = rig();
    const error = await script("k a\nclik b\nj nowhere").catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ScriptError);
    expect(error.errors.map(({ line }) => line)).toEqual([2, 3]);
    expect(surface.log).toEqual([]);
  });

  test.each([
    "r 0 { }",
    "r 0 { set x 1 }",
    ":a; j a",
    "while save { }",
    "try r 0 { try r 0 { } }",
    "r 0 { } | r 0 { }",
  ])("%s yields to the event loop, and can be stopped", async (text) => {
    const { turn, bus, clock, after } = rig();
    clock.lateness = 1;
    after(3, () => bus.stop());
    expect((await turn(text)).error?.code).toBe("stopped");
    expect((await turn("read total")).ok).toBe(true);
  });

  test("a turn has a time limit, counted from the end of its text; a script has none", async () => {
    const { turn, script, stream, clock } = rig();
    expect((await turn("r 0 { w 1s }")).error).toMatchObject({
      code: "timeout",
      message: expect.stringContaining("on a channel"),
    });
    expect(clock.now()).toBe(120_000);
    expect((await stream([500, "w 90"], { raw: true, timeLimitMs: 100 })).ok).toBe(true);
    expect((await script("w 200s")).ok).toBe(true);
    expect((await turn("w 200s", { timeLimitMs: 0 })).ok).toBe(true);
  });
});

describe("|", () => {
  test("both start together, and the line ends when both have", async () => {
    const { script, surface } = rig();
    await script('k a 100ms | k b 300ms | @c: k c 200ms; k "."');
    expect(surface.timeline.join()).toBe("0 down a,0 down b,0 down c,100 up a,200 up c,300 up b,300 type .");
  });

  test.each(["", "@c: "])("one failing cancels the other %s", async (prefix) => {
    const { turn, surface, clock } = rig();
    const report = await turn(`${prefix}{ w 500; k "a" } | click nothing 100ms`);
    await clock.advance(1000);
    expect(report.error).toMatchObject({ code: "missing", source: "click nothing 100ms" });
    expect(surface.log).toEqual([]);
  });

  test("many sides raise no warning", async () => {
    const warn = vi.spyOn(process, "emitWarning");
    await rig().script(Array(12).fill("w 10").join(" | "));
    expect(warn).not.toHaveBeenCalled();
  });
});

describe("channels", () => {
  test("each keeps its order, and the main queue moves on; a script waits for all", async () => {
    const { script, surface, clock } = rig();
    await script('@a: w 100; @b: w 50; @a: k "a"; @b: k "b"; k "m"');
    expect(surface.timeline).toEqual(["0 type m", "50 type b", "100 type a"]);
    expect(clock.now()).toBe(100);
  });

  test("they last across turns; a new r 0 replaces the running one; stop ends them", async () => {
    const { turn, clock, typed, bus } = rig();
    await turn('@a: r 0 { w 100; k "a" }; @b: r 0 { w 1000; k "B" }');
    await clock.advance(250);
    expect(bus.active.channels).toEqual(["a", "b"]);
    expect((await turn('@a: r 0 { w 300; k "n" }')).ok).toBe(true);
    await clock.advance(800);
    await turn("stop a");
    await clock.advance(1000);
    expect((await turn("stop; stop a")).results[1].notes).toEqual(["no channel @a is running"]);
    await clock.advance(3000);
    expect(typed()).toBe("aannBB");
    expect(bus.active.channels).toEqual([]);
  });

  const FAILING = '@a: click nothing 50ms; @a: k "a"; @b: { w 80; k "b" }; w 100; @a: k "A"; k "m"';

  test("in a script, a failure ends all queues", async () => {
    const { script, typed, clock } = rig();
    expect((await script(FAILING)).error?.source).toBe("@a: click nothing 50ms");
    await clock.advance(1000);
    expect(typed()).toBe("");
  });

  test("in a turn it ends only its own, and what it dropped is reported", async () => {
    const { turn, typed } = rig();
    expect(await turn(FAILING)).toMatchObject({ ok: false, skipped: ['@a: k "a"', '@a: k "A"'] });
    expect(typed()).toBe("bm");
    await turn('@a: k "again"; w 1');
    expect(typed()).toBe("bmagain");
  });

  test("a failure after its turn has ended is an event", async () => {
    const { turn, clock, bus } = rig();
    const report = await turn("@a: click nothing");
    await clock.advance(5000);
    expect(report.ok).toBe(true);
    expect(bus.history.at(-1)).toMatchObject({ channel: "a", ok: false, code: "missing" });
  });

  test("an ending cannot leave one, and their number is limited", async () => {
    expect((await rig().script("@a: done")).error?.message).toMatch(/cannot leave the channel @a/);
    const many = Array.from({ length: 65 }, (_, index) => `@c${index}: w 1s`).join("\n");
    expect((await rig().script(many)).error?.message).toMatch(/more than 64 channels/);
  });
});

describe("endings", () => {
  test.each([
    ["done", true],
    ["fail", false],
    ["ask", true],
  ])("%s ends the turn", async (verb, ok) => {
    const { turn, typed } = rig();
    const report = await turn(`$n = read total; if save { ${verb} "It is $n" }; k "a"`);
    expect(report).toMatchObject({ ok, ending: { verb, text: "It is 42" }, skipped: ['k "a"'] });
    expect(typed()).toBe("");
  });

  test("done counts only if all before it succeeded", async () => {
    const { turn } = rig();
    expect((await turn("click nothing; done")).ending).toBeUndefined();
    expect((await turn("try click nothing; done")).ending).toEqual({ verb: "done", text: "" });
    const report = await turn("@a: click nothing 1ms; w 9; done");
    expect(report.ending).toBeUndefined();
    expect(report.results.at(-1)?.notes).toEqual(["it does not count: a statement failed"]);
  });
});

describe("variables", () => {
  test("a value is never parsed or replaced again", async () => {
    const nasty = '"; click save; $other \\n {';
    const { script, tree, surface } = rig(form(), { vars: { nasty, other: "no" } });
    await script('$copy = $nasty; fill name "<$copy>"; $back = read name; k $back');
    expect(surface.inputs).toEqual([`fill name <${nasty}>`, `type <${nasty}>`]);
    expect(tree.get("name").facts?.value).toContain(nasty);
  });

  test.each([
    ['k "echo $HOME $5 $x$x"', "echo $HOME $5 11"],
    ["k '$x'", "$x"],
    [String.raw`k "\$x \\$x \d"`, String.raw`$x \1 \d`],
    [String.raw`k "C:\temp\new\$x"`, String.raw`C:\temp\new\$x`],
    ['k "$constructor."', "$constructor."],
  ])("%s types %s", async (statement, text) => {
    const { script, typed } = rig();
    await script(`$x = 1; ${statement}`);
    expect(typed()).toBe(text);
  });

  test("they stand for numbers, durations and targets", async () => {
    const { script, surface } = rig();
    await script("$x = 500; $t = 0.1s; $n = 2; set id save; w $t; m $x 300; r $n { click $id }");
    await script("$none = 0; r $none { click save }");
    expect(surface.timeline).toEqual(["100 move 500,300", "100 click save", "100 click save"]);
  });

  test.each([
    ["click $id", "$id is not set. For the text itself, write '$id'"],
    ["$x = abc; m $x 1", '$x is "abc", not a number'],
    ["$x = -5; m $x 1", "$x is -5, which m cannot take there"],
    ["$x = 1.5; r $x { k a }", "$x is 1.5, which r cannot take there"],
    ["$x = read total; try $x = read nothing; k $x", "$x is not set. For the text itself, write '$x'"],
  ])("%s fails", async (text, message) => {
    const { script, surface } = rig();
    expect((await script(text)).error?.message).toBe(message);
    expect(surface.log).toEqual([]);
  });
});

describe("includes", () => {
  function withScripts(files: Record<string, string>) {
    const loadScript = async (id: string) => {
      if (!(id in files)) throw new Error(`no script ${id}`);
      return { id, text: files[id] };
    };
    return rig(form(), { loadScript });
  }

  test("they share variables, and keep their labels and headers to themselves", async () => {
    const { script, surface } = withScripts({ a: '# fps: 10\nj x; k "no"; :x; w 1f; k $v; $v = b', b: "run a" });
    await script(':x; $v = a; run a; run $v; w 6f; k "."');
    expect(surface.timeline).toEqual(["100 type a", "200 type b", "300 type ."]);
  });

  test.each([
    [{ a: "run b", b: "k a\nif x { run a }" }, /^b:2:8: the scripts run each other in a cycle: a → b → a/],
    [{ a: "k a\nclik x" }, /^a:2:1: unknown verb/],
    [{}, /^1:6: no script a/],
  ])("a fault in %j is found before anything runs", async (files, message) => {
    const { script, surface } = withScripts(files);
    await expect(script("k a; run a")).rejects.toThrow(message);
    expect(surface.log).toEqual([]);
  });

  test("a cycle through a variable, or in a stream, fails when it is reached", async () => {
    const { script, stream, typed } = withScripts({ a: 'k "a"; run $next', b: 'k "b"; run b' });
    expect((await script("$next = a; run a")).error?.message).toMatch(/cycle: a → a/);
    expect((await stream(["run b"], { raw: true })).error?.message).toMatch(/cycle: b → b/);
    expect(typed()).toBe("a");
  });
});
