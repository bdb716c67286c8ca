import { describe, expect, test } from "vitest";
import type { App, Feature, Rig, Widget } from "./scene.ts";

const button = (name: string, more: Partial<Widget> = {}): Widget => ({ key: name, kind: "button", name, ...more });
const field = (name: string, more: Partial<Widget> = {}): Widget => ({ key: name, kind: "field", name, ...more });
const text = (name: string, more: Partial<Widget> = {}): Widget => ({ key: name, kind: "text", name, ...more });
const row = (...cells: string[]): Widget => ({
  key: `row ${cells[0]}`,
  kind: "row",
  cells,
  children: [button("Delete", { key: `delete ${cells[0]}` })],
});

/** The last statement's value. Every statement must succeed. */
async function ok(app: App, script: string): Promise<string> {
  const results = await app.run(script);
  expect(results.filter((result) => !result.ok && !result.tried).map((result) => result.error)).toEqual([]);
  return results.at(-1)?.value as string;
}

/** The error of the last statement, which must fail. */
async function failure(app: App, script: string): Promise<string> {
  const last = (await app.run(script)).at(-1);
  expect(last).toMatchObject({ ok: false });
  return last?.error as string;
}

async function refs(app: App, line: string): Promise<string[]> {
  const lines = (await ok(app, "look")).split("\n");
  return lines.filter((each) => each.includes(` ${line}`)).map((each) => each.split(" ")[0] as string);
}

/** What every surface must do. `only` picks groups by name, for a rig that can run some of them. */
export function conformance(name: string, rig: Rig, only?: RegExp): void {
  const group = (title: string, body: () => void, needs?: Feature) => {
    if ((!only || only.test(title)) && !(needs && rig.lacks?.includes(needs))) describe(`${name}: ${title}`, body);
  };

  group("clicking", () => {
    test("a name matches whole, with case and spacing folded", async () => {
      const app = await rig.open([button("Save all"), button("Save"), button("Unsaved")]);
      await ok(app, 'click "  sAvE "; click btn "Save  all"');
      expect(await app.clicks()).toEqual(["Save", "Save all"]);
    });

    test("a part of a name is no match, and the nearest is offered", async () => {
      const app = await rig.open([button("Save all")]);
      expect(await failure(app, "click Save 100ms")).toMatch(/"Save" not found; nearest: btn "Save all"/);
      expect(await app.clicks()).toEqual([]);
    });

    test("several matches are an error that lists them, and nth picks one", async () => {
      const app = await rig.open([button("Go", { key: "first" }), button("Go", { key: "second" })]);
      const error = await failure(app, "click Go");
      expect(await app.clicks()).toEqual([]);
      const [, , second] = /matches 2: (\w+) btn "Go".*?, (\w+) btn "Go"/.exec(error) ?? [];
      await ok(app, `click ${second}; click Go nth 1`);
      expect(await app.clicks()).toEqual(["second", "first"]);
      expect(await failure(app, "click Go nth 3 100ms")).toContain("only 2");
    });

    test("only what is visible and can take the action counts", async () => {
      const app = await rig.open([
        text("Go", { key: "text" }),
        button("Go", { key: "hidden", hidden: true }),
        button("Go", { key: "off", disabled: true }),
        button("Go"),
      ]);
      await ok(app, "click Go");
      expect(await app.clicks()).toEqual(["Go"]);
    });

    test("an action waits for its target to appear and to be enabled", async () => {
      const onClick = [
        { key: "Next", hidden: false, afterMs: 50 },
        { key: "Next", disabled: false, afterMs: 200 },
      ];
      const app = await rig.open([button("Start", { onClick }), button("Next", { hidden: true, disabled: true })]);
      await ok(app, "click Start; click Next");
      expect(await app.clicks()).toEqual(["Start", "Next"]);
    });

    test("a disabled target fails and says so, and the rest does not run", async () => {
      const app = await rig.open([button("Pay", { disabled: true }), button("After")]);
      expect(await failure(app, "click Pay 100ms; click After")).toBe('btn "Pay" is disabled');
      expect(await app.clicks()).toEqual([]);
    });

    test("the position that wf gives can be clicked, and so can @last", async () => {
      const app = await rig.open([button("One"), button("Two")]);
      const [, x, y] = /^\[OK wf\] matched: btn "Two" @(\d+),(\d+)$/.exec(await ok(app, 'wf btn "Two"')) ?? [];
      await ok(app, `m ${x} ${y} c; wf btn "One"; m @last c`);
      await expect.poll(() => app.clicks(), { timeout: 10_000 }).toEqual(["Two", "One"]);
    });
  });

  group("typing", () => {
    test("fill replaces a field's text exactly, and can empty it", async () => {
      const app = await rig.open([field("Name", { value: "old" })]);
      await ok(app, 'fill Name "Maß ÀÉÜ ø @Ω@ 你好 😀 //// \\"q\\" $5"');
      expect(await app.value("Name")).toBe('Maß ÀÉÜ ø @Ω@ 你好 😀 //// "q" $5');
      await ok(app, 'fill Name ""');
      expect(await app.value("Name")).toBe("");
    });

    test("a field keeps the focus, so keys follow a fill", async () => {
      const app = await rig.open([field("Other"), field("Name")]);
      await ok(app, 'fill Name Ad; k end; k "a Lx"; k bksp; k s-b; k C; expect Name to_have_value "Ada LBC"');
      expect([await app.value("Other"), await app.value("Name")]).toEqual(["", "Ada LBC"]);
    });

    test("a shortcut and Tab do what they do for a person", async () => {
      const app = await rig.open([field("First", { value: "old" }), field("Second")]);
      await ok(app, 'focus First; k c-a; k "new"; k tab; k "é你"; expect Second to_have_value "é你"');
      expect([await app.value("First"), await app.value("Second")]).toEqual(["new", "é你"]);
    });
  });

  group("filling", () => {
    const form = (): Widget[] => [
      field("Name"),
      { key: "Plan", kind: "select", name: "Plan", options: ["Free", "Pro"] },
      { key: "Agree", kind: "checkbox", name: "Agree" },
    ];

    test("one fill sets several controls of different kinds", async () => {
      const app = await rig.open(form());
      await ok(app, 'fill Name "King Road" Plan pro Agree on; fill Agree on');
      expect(await Promise.all(["Name", "Plan", "Agree"].map((key) => app.value(key)))).toEqual([
        "King Road",
        "Pro",
        "on",
      ]);
      await ok(app, "select Plan Free; fill Agree off");
      expect([await app.value("Plan"), await app.value("Agree")]).toEqual(["Free", "off"]);
    });

    test("a fault in a later pair is found before anything is typed", async () => {
      const app = await rig.open(form());
      expect(await failure(app, "fill Name Ada Agree maybe")).toMatch(/takes on or off.*nothing was filled/);
      expect(await failure(app, "fill Name Ada Plan $unset")).toContain("$unset is not set");
      expect(await app.value("Name")).toBe("");
    });

    test("an unknown option lists the real ones", async () => {
      const app = await rig.open(form());
      expect(await failure(app, "select Plan Gold")).toMatch(/"Gold".*"Free" "Pro"/);
      expect(await app.value("Plan")).toBe("Free");
    });

    test("a value that the app does not keep is a failure", async () => {
      const app = await rig.open([field("Code", { digits: true })]);
      expect(await failure(app, "fill Code 12ab")).toMatch(/holds "(12)?", not "12ab"/);
      await ok(app, "fill Code 34");
      expect(await app.value("Code")).toBe("34");
    });

    test("a read-only field is not changed", async () => {
      const app = await rig.open([field("Id", { value: "7", readonly: true })]);
      expect(await failure(app, "fill Id 8 100ms")).toContain("read-only");
      expect(await app.value("Id")).toBe("7");
    });

    test("a variable's value is typed as it is, never parsed", async () => {
      const app = await rig.open([field("From", { value: '"; click Go # $x' }), field("To"), button("Go")]);
      await ok(app, "$x = read From; fill To $x");
      expect(await app.value("To")).toBe('"; click Go # $x');
      expect(await app.clicks()).toEqual([]);
    });

    test("a password is in no output", async () => {
      const app = await rig.open([{ key: "Pin", kind: "password", name: "Pin" }]);
      const results = await app.run("fill Pin sesame; look; read Pin; try expect Pin to_have_value x 50ms");
      expect(results.map((result) => result.ok)).toEqual([true, true, true, false]);
      expect(JSON.stringify(results)).not.toContain("sesame");
      expect(await app.value("Pin")).toBe("sesame");
    });
  });

  group("waiting", () => {
    test("wf matches from the start of a word, and wakes when its text comes", async () => {
      const app = await rig.open([
        text("Unsaved work", { key: "status" }),
        button("Save", { onClick: [{ key: "status", name: "All saved at noon", afterMs: 100 }] }),
      ]);
      expect(await failure(app, 'wf txt "saved" 100ms')).toMatch(/^\[TIMEOUT wf\] txt "saved" not found after 100ms/);
      expect(await ok(app, 'click Save; wf txt "Saved"')).toMatch(
        /^\[OK wf\] matched: txt "All saved at noon" @\d+,\d+$/,
      );
    });

    test("wf ! waits for a thing to go, and says so if it never came", async () => {
      const app = await rig.open([
        text("Loading"),
        button("Go", { onClick: [{ key: "Loading", hidden: true, afterMs: 2000 }] }),
      ]);
      expect(await failure(app, "wf !Loading 100ms")).toContain("still there");
      expect(await ok(app, "click Go; wf !Loading 10s")).toContain("is gone");
      expect(await ok(app, "wf !Spinner")).toContain("never appeared");
    });

    test("wf change sees a change that came before it began", async () => {
      const app = await rig.open([text("a", { key: "t" }), button("Go", { onClick: [{ key: "t", name: "b" }] })]);
      expect(await ok(app, "click Go; wf b; wf change")).toBe("[OK wf] changed");
    });

    test("each check passes and fails by the app's state", async () => {
      const app = await rig.open([
        field("Name", { value: "Ada King" }),
        { key: "c", kind: "checkbox", name: "Agree" },
        button("Go", { key: "1" }),
        button("Go", { key: "2" }),
        button("Pay", { disabled: true }),
      ]);
      const holding = [
        "Name to_contain King",
        'Name to_have_value "Ada King"',
        'btn "Go" to_have_count 2',
        "Pay to_be_visible",
        "Name to_be_enabled",
        "!Pay to_be_enabled",
        "!Agree to_be_checked",
        "!Nothing",
        "Nothing to_have_count 0",
      ];
      const failing = [
        "Name to_contain Queen",
        "Name to_have_value Ada",
        'btn "Go" to_have_count 1',
        "!Pay",
        "Pay to_be_enabled",
        "Agree to_be_checked",
        "Nothing",
        "!Nothing to_be_checked",
      ];
      const results = await app.run(
        [...holding, ...failing].map((condition) => `try expect ${condition} 50ms`).join("\n"),
      );
      expect(results.filter((result) => result.ok).map((result) => result.source)).toEqual(
        holding.map((condition) => `try expect ${condition} 50ms`),
      );
      expect(results[holding.length + 1]?.error).toBe('"Name" has the value "Ada King"');
    });

    test("if and while test once", async () => {
      const app = await rig.open([
        button("More", { onClick: [{ key: "More", disabled: true }] }),
        button("Yes"),
        button("No"),
      ]);
      await ok(
        app,
        "if Missing { click No }; if !Missing { click Yes }; while More to_be_enabled { click More; wf !More to_be_enabled }",
      );
      expect(await app.clicks()).toEqual(["Yes", "More"]);
    });
  });

  group("looking", () => {
    test("look lists what is visible in order, with values and states, and quotes the app's text", async () => {
      const app = await rig.open([
        text('Say "hi"'),
        field("Name", { value: "Ada" }),
        button("Secret", { hidden: true }),
        button("Pay", { disabled: true }),
      ]);
      const listing = await ok(app, "look");
      expect(listing).toMatch(/^"Say \\"hi\\"".*\n[a-z]+ field "Name" ="Ada".*\n[a-z]+ btn "Pay" disabled/m);
      expect(listing).not.toContain("Secret");
      expect(await ok(app, "look")).toBe(listing);
    });

    test("look searches by words", async () => {
      const app = await rig.open([button("Apple"), button("Pear tree"), button("Plum")]);
      expect(await ok(app, 'look "pear"')).toMatch(/^[a-z]+ btn "Pear tree"[^\n]*$/);
    });

    test("after a look, only the changes are told", async () => {
      const others = ["One", "Two", "Three", "Four", "Five"].map((name) => button(name));
      const app = await rig.open([field("Name"), text("Waiting", { key: "t" }), ...others]);
      const [name] = await refs(app, 'field "Name"');
      expect(await app.observe()).toBe("");
      await ok(app, "fill Name Ada");
      await app.change({ key: "t", name: "Ready" });
      const changes = await app.observe();
      expect(changes).toMatch(new RegExp(`^- "Waiting".*\\n~ ${name} field "Name" ="Ada".*\\n\\+ "Ready"[^\\n]*$`));
    });

    test("a ref names its element, and fails once that is gone or something else", async () => {
      const app = await rig.open([button("Follow"), button("Hide")]);
      const [[follow], [hide]] = [await refs(app, 'btn "Follow"'), await refs(app, 'btn "Hide"')];
      await ok(app, `click ${follow}`);
      await app.change({ key: "Follow", name: "Unfollow" }, { key: "Hide", remove: true });
      expect(await failure(app, `click ${follow} 200ms`)).toMatch(/is now btn "Unfollow"|is gone/);
      expect(await failure(app, `click ${hide} 200ms`)).toContain("is gone");
      expect(await app.clicks()).toEqual(["Follow"]);
      expect([follow, hide]).not.toContain((await refs(app, 'btn "Unfollow"'))[0]);
    });
  });

  group(
    "rows",
    () => {
      test("a scope is one whole cell", async () => {
        const app = await rig.open([row("Acme Corp", "1"), row("Acme", "2"), row("Globex", "3")]);
        await ok(app, 'click btn "Delete" in row "Acme"; click Delete in row "3"');
        expect(await failure(app, 'click Delete in row "Glob" 100ms')).toContain("not found");
        expect(await app.clicks()).toEqual(["delete Acme", "delete Globex"]);
      });

      test("a ref follows its row when another goes, and fails when its row is reused", async () => {
        const app = await rig.open([row("Acme", "1"), row("Globex", "2"), row("Initech", "3")]);
        const [, globex, initech] = await refs(app, 'btn "Delete"');
        await app.change({ key: "row Acme", remove: true }, { key: "row Initech", cells: ["Umbrella", "4"] });
        await ok(app, `click ${globex}`);
        expect(await failure(app, `click ${initech}`)).toContain('is now in "Umbrella | 4');
        expect(await app.clicks()).toEqual(["delete Globex"]);
      });

      test("read gives rows as JSON", async () => {
        const app = await rig.open([row("Acme", "1"), row("Globex", "2")]);
        expect(await ok(app, "read table rows")).toEqual([
          ["Acme", "1", "Delete"],
          ["Globex", "2", "Delete"],
        ]);
      });
    },
    "rows",
  );

  group(
    "ids",
    () => {
      test("data-action beats data-testid, which beats a name", async () => {
        const app = await rig.open([
          button("go", { key: "named" }),
          button("B", { testId: "go" }),
          button("C", { id: "go" }),
          button("stop"),
          button("E", { testId: "stop" }),
        ]);
        await ok(app, "click go; click stop");
        expect(await app.clicks()).toEqual(["C", "E"]);
      });

      test("look gives an id in place of a ref, unless it is shared; no ref spells an id", async () => {
        const app = await rig.open([
          button("A", { id: "save" }),
          button("B", { id: "twin" }),
          button("C", { id: "twin" }),
          button("D", { id: "bb" }),
        ]);
        const handles = await refs(app, "btn");
        expect([handles[0], handles[3]]).toEqual(["save", "bb"]);
        expect(new Set([...handles, "twin"]).size).toBe(5);
      });

      test("an invented id gets the nearest real one, and a hidden one says so", async () => {
        const app = await rig.open([
          button("Resources", { id: "nav-resources" }),
          button("X", { id: "menu-item", hidden: true }),
        ]);
        expect(await failure(app, "click nav-resource 50ms")).toContain("nearest: nav-resources");
        expect(await failure(app, "click menu-item 50ms")).toContain("hidden");
      });
    },
    "ids",
  );

  group(
    "covers",
    () => {
      test("a covered target fails and names the cover, and is clicked once that goes", async () => {
        const app = await rig.open([button("Buy")]);
        await app.change({ key: "Buy", cover: "We use cookies" });
        expect(await failure(app, "click Buy 100ms")).toMatch(/^btn "Buy" is covered by .*"We use cookies"$/);
        expect(await app.clicks()).toEqual([]);
        await app.change({ key: "Buy", cover: "", afterMs: 100 });
        await ok(app, "click Buy");
        expect(await app.clicks()).toEqual(["Buy"]);
      });
    },
    "cover",
  );

  group(
    "danger",
    () => {
      test("no route reaches a dangerous element unconfirmed", async () => {
        const app = await rig.open([button("Wipe", { danger: true })]);
        const [, x, y] = /@(\d+),(\d+)/.exec(await ok(app, "wf Wipe")) ?? [];
        for (const route of [
          "click Wipe",
          "m @last c",
          `m ${x} ${y} c`,
          "focus Wipe",
          `click ${(await refs(app, 'btn "Wipe" danger'))[0]}`,
        ]) {
          expect((await app.run(route)).at(-1), route).toMatchObject({ ok: false, code: "refused" });
        }
        expect(await app.clicks()).toEqual([]);
      });

      test("a confirmation holds for one action", async () => {
        const app = await rig.open([button("Wipe", { danger: true })], { confirms: true });
        const [, x, y] = /@(\d+),(\d+)/.exec(await ok(app, "click Wipe; wf Wipe")) ?? [];
        for (const route of [`m ${x} ${y} c`, "k ret", "k space"])
          expect((await app.run(route)).at(-1), route).toMatchObject({ code: "refused" });
        await ok(app, "look");
        expect(await app.clicks()).toEqual(["Wipe"]);
      });

      test("declining refuses, and --allow danger needs no answer", async () => {
        const declined = await rig.open([button("Wipe", { danger: true })], { confirms: false });
        expect(await failure(declined, "click Wipe")).toContain("declined");
        expect(await declined.clicks()).toEqual([]);
        const allowed = await rig.open([button("Wipe", { danger: true })], { allow: ["danger"] });
        await ok(allowed, "click Wipe; k ret");
        expect(await allowed.clicks()).toEqual(["Wipe", "Wipe"]);
      });
    },
    "danger",
  );

  group(
    "secrets",
    () => {
      test("a secret goes only into a password field, and is masked where the app shows it", async () => {
        const app = await rig.open(
          [field("User"), { key: "Pass", kind: "password", name: "Pass" }, text("?", { key: "t" })],
          { secrets: { PW: "s3cr et&" } },
        );
        for (const route of ["fill User $PW", "focus User; k $PW", "click $PW"])
          expect((await app.run(route)).at(-1), route).toMatchObject({ code: "refused" });
        await ok(app, "fill Pass $PW");
        expect([await app.value("User"), await app.value("Pass")]).toEqual(["", "s3cr et&"]);
        await app.change({ key: "t", name: "is s3cr et& or s3cr%20et%26" });
        expect(await ok(app, "look")).toContain('"is $PW or $PW"');
      });
    },
    "secrets",
  );
}
