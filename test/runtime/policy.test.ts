import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { SetupError } from "../../src/runtime/errors.ts";
import { type ConfirmRequest, Policy } from "../../src/runtime/policy.ts";
import type { MemoryNode } from "../support/memory-tree.ts";
import { fenced, form, rig } from "./rig.ts";

describe("permissions", () => {
  const ran = () => "ran";
  const handlers = { "!": ran, launch: ran, eval: ran, upload: ran, "?": ran, S: ran };

  test.each([
    ["! ls", "shell"],
    ["launch calc", "apps"],
    ['eval "1"', "eval"],
    ["upload name a.txt", "files"],
    ["S key mode cooked", "keys"],
    ["? clip", "clip"],
    ["S voice on", "mic"],
    ["S audio mode fft", "audio"],
  ] as const)("%s needs %s", async (statement, permission) => {
    const refused = await rig(form(), { handlers }).script(`@c: r 1 {\n${statement}\n}`);
    expect(refused.error).toMatchObject({ code: "refused", message: expect.stringContaining(`--allow ${permission}`) });
    const { results } = await rig(form(), { handlers, allow: [permission] }).turn(statement);
    expect(results[0].value).toBe("ran");
  });

  test("an offer holds only what is allowed and can be done", () => {
    const { verbs } = rig(form(), { handlers, allow: ["apps"] }).bus.offer();
    expect(["launch", "click", "r", "!", "eval", "p", "run"].filter((verb) => verbs.includes(verb))).toEqual([
      "launch",
      "click",
      "r",
    ]);
    expect(() => rig(form(), { allow: ["all" as never] })).toThrow(SetupError);
  });

  test("eval is refused beside secrets", async () => {
    const { turn } = rig(form(), { handlers, allow: ["eval"], secrets: { PW: "s3cret!" } });
    expect((await turn('eval "1"')).error?.message).toMatch(/refused while secrets are set/);
  });

  test.each([
    ["https://a.example.com/x", "http://app.test/", true],
    ["https://evilexample.com/", "http://app.test/", false],
    ["http://a.example.com/", "http://app.test/", false],
    ["javascript:alert(1)", "http://app.test/", false],
    ["file:///app/index.html#x", "file:///app/index.html", true],
    ["file:///app/other.html", "file:///app/index.html", false],
    ["file:///", "http://app.test/", false],
  ])("may %s be opened from %s: %s", (url, start, allowed) => {
    const policy = new Policy({ origins: ["*.example.com"] });
    expect(policy.urlRefusal(new URL(url), new URL(start)) === undefined).toBe(allowed);
  });
});

describe("the danger gate", () => {
  function dangerous(options = {}) {
    const happened: string[] = [];
    const button: MemoryNode = { role: "button", name: "Delete", id: "delete", facts: { danger: true } };
    button.onClick = () => happened.push("deleted");
    const children = [button, { role: "field", name: "Why", id: "why" }];
    return { happened, ...rig([{ role: "form", children, onSubmit: () => happened.push("submitted") }], options) };
  }

  test.each([
    "click delete",
    "wf Delete; m @last c",
    "m 5 5 c",
    "focus delete; k ret",
    "submit why",
    "focus why; k ret",
    "drag why delete",
  ])("%s is refused when nobody can confirm", async (text) => {
    const { turn, happened } = dangerous();
    expect((await turn(text)).error?.code).toBe("refused");
    expect(happened).toEqual([]);
  });

  test("a confirmation holds once, and only a plain yes is one", async () => {
    const asked: ConfirmRequest[] = [];
    const answers = [true, false, "yes"];
    const { turn, happened } = dangerous({ confirm: (request) => answers[asked.push(request) - 1] });
    const { results } = await turn("click delete; try click delete; try click delete; try m 5 5 c");
    expect(results.map(({ code }) => code)).toEqual([undefined, "refused", "refused", "refused"]);
    expect(asked[0]).toMatchObject({ source: "click delete", role: "btn", name: "Delete" });
    expect(happened).toEqual(["deleted"]);
  });

  test("it is bound to the element that was shown", async () => {
    const app = dangerous({ confirm: () => app.tree.update("delete", { name: "Delete all" }) ?? true });
    expect((await app.turn("click delete")).error?.code).toBe("stale");
    expect(app.happened).toEqual([]);
  });

  test("a yes that comes after a stop does nothing", async () => {
    const app = dangerous({ confirm: () => app.clock.sleep(100).then(() => true) });
    app.after(50, () => app.bus.stop());
    await app.turn("click delete");
    await app.clock.advance(100);
    expect(app.happened).toEqual([]);
  });

  test("allow danger opens it", async () => {
    const { turn, happened } = dangerous({ allow: ["danger"] });
    await turn("m 5 5 c; submit why");
    expect(happened).toEqual(["deleted", "submitted"]);
  });
});

/** All that a bus has given out, errors' stacks and causes included. */
function outputs({ events, bus }: ReturnType<typeof rig>, ...more: unknown[]): string {
  return inspect([events, bus.history, more], { depth: null, maxStringLength: null, maxArrayLength: null });
}

describe("secrets", () => {
  const VALUE = "Zq9 p&ss/é";
  const secrets = { PW: VALUE };

  test.each(["fill code $PW", "fill name Ada code $PW", "focus code; k $PW"])("%s types it unseen", async (text) => {
    const app = rig(form(), { secrets, durable: true });
    const hooked: unknown[] = [];
    app.bus.beforeCommand((command) => hooked.push(command));
    const report = await app.turn(`${text}; look; read code; done "Used $PW"`);
    expect(app.tree.get("code").facts?.value).toBe(VALUE);
    expect(report.ending?.text).toBe("Used $PW");
    expect(outputs(app, report, hooked, app.bus.vars)).not.toContain("Zq9");
  });

  test.each([
    "fill name $PW",
    'fill code x name "a$PW"',
    "focus name; k $PW",
    "k $PW",
    "set x $PW",
    "click $PW",
    'navigate "/?p=$PW"',
    "expect code to_have_value $PW",
    "$PW = read total",
  ])("%s is refused", async (text) => {
    const app = rig(form(), { secrets });
    const report = await app.turn(text);
    expect(report.error?.code).toBe("refused");
    expect(outputs(app, report, app.surface.log, app.tree.url, app.bus.vars)).not.toContain("Zq9");
  });

  test("it is typed only on its origin, by default the start page's", async () => {
    const { turn, tree } = rig(form(), { secrets: { ...secrets, BANK: { value: "b4nk!!", origin: "bank.test" } } });
    expect((await turn("fill code $BANK")).error?.message).toMatch(/is for bank.test, and this field is on https/);
    tree.url = "https://bank.test/login";
    expect((await turn("fill code $PW")).error?.code).toBe("refused");
    expect((await turn("fill code $BANK")).ok).toBe(true);
  });

  test("it is masked wherever it turns up, URL-encoded too", async () => {
    const written: string[] = [];
    const app = rig([{ id: "leak", children: [`Yours is ${VALUE}`] }], {
      secrets,
      append: async (_file, text) => void written.push(text),
    });
    app.tree.url = `https://app.test/?a=${encodeURIComponent(VALUE)}&${new URLSearchParams({ b: VALUE })}`;
    app.bus.register("boom", () => {
      throw new Error(`bad ${VALUE}`);
    });
    app.surface.emit({ kind: "dialog", text: VALUE });
    const report = await app.turn(
      "$x = read leak; read url; look; wf Yours; read leak >> f; try expect leak to_contain no 1ms; boom",
    );
    expect(report.results.slice(0, 2).map(({ value }) => value)).toEqual([
      "Yours is $PW",
      "https://app.test/?a=$PW&b=$PW",
    ]);
    expect(outputs(app, report, written, app.bus.vars, await app.bus.observe({ whole: true }))).not.toContain("Zq9");
  });
});

describe("passwords that are written out", () => {
  test.each([
    "fill code WORD; look; read code",
    "fill name Ada code WORD",
    'focus code; k "WORD"',
    'focus code; k "WORD" 100ms',
    "r 2 { if save { fill code WORD } }",
    "fill code WORD | w 9",
    "@c: fill code WORD; w 9",
    "fill code WORD; expect code to_be_visible; click nothing; fill code WORD",
    "$pw = WORD; fill code $pw",
    "fill password WORD",
    "click nothing; fill password WORD",
    "click nothing; r 2 { fill name a password WORD }",
    "{ click nothing; fill password WORD }",
    "if nothing { fill password WORD }",
    "@c: click nothing 1ms; w 9; @c: fill password WORD",
    'fill password "WORD',
    "fill password a WORD",
    "type password WORD",
    'r 2 { fill password "WORD" x }',
  ])("%s", async (text) => {
    for (const word of ["hunter2", "abc"]) {
      const app = rig(form(), { durable: true });
      const report = await app.stream([fenced(text.replaceAll("WORD", word))]);
      expect(outputs(app, report)).toContain("•••");
      expect(outputs(app, report)).not.toContain(word);
    }
  });

  test("in a statement that was cut off", async () => {
    const app = rig();
    expect(outputs(app, await app.stream(['```action\nfill password "hunter2', new Error("cut")]))).not.toContain(
      "hunt",
    );
  });

  test.each(["fill code abc", 'focus code; k "abc"'])("in the failure of %s", async (text) => {
    const app = rig();
    app.surface.beforeInput = (input) => {
      if (input.kind !== "focus") throw new Error(input.kind === "fill" ? 'it did not take "abc"' : "lost");
    };
    const report = await app.turn(text);
    expect(report.ok).toBe(false);
    expect(outputs(app, report)).not.toContain("abc");
  });

  test.each(["hunter2", "correcthorse"])("%s is masked when the page shows it", async (word) => {
    const { turn, tree } = rig();
    await turn(`fill code ${word}`);
    tree.update("total", { children: [`sent ${word}`] });
    expect((await turn("read total")).results[0].value).toBe("sent •••");
  });

  test("a field that only sounds like one is not masked", async () => {
    const { turn } = rig([{ role: "checkbox", name: "Show password" }]);
    expect((await turn('fill "Show password" on')).results[0].source).toBe('fill "Show password" on');
  });
});
