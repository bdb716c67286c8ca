import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openDesktop } from "../../src/entries/desktop.ts";
import { folder, until } from "../cli/clx.ts";
import { useStage } from "../desktop/support/rig.ts";
import { Session } from "../desktop/support/session.ts";
import { scene } from "../desktop/support/turns.ts";
import { fenced } from "../runtime/rig.ts";

const stage = useStage(() => Session.x11());
const VALUE = "Zq9x-77";
const WIDGETS = [
  { key: "note", kind: "field", name: "Note" },
  { key: "code", kind: "password", name: "Code" },
  { key: "echo", kind: "text", name: "Nothing yet" },
];

async function play(statements, origin = "scene") {
  const bus = await scene(stage, WIDGETS, { secrets: { PW: { value: VALUE, origin } } });
  const events = [];
  bus.on((event) => events.push(event));
  const { error } = await bus.stream([fenced(statements)], { script: true });
  const told = async () => JSON.stringify([events, bus.history, await bus.observe({ whole: true })]);
  return { bus, code: error?.code, told };
}

test.each([
  ["a plain field", "fill Note $PW"],
  ["a plain field, by k", "focus Note; k $PW"],
  ["the field that a Tab has moved on to", "focus Code; k tab; k $PW"],
  ["another app's password field", "fill Code $PW", "other"],
  ["any app, if it is bound to a site", "fill Code $PW", "https://scene"],
  ["any app, if it is bound to none", "fill Code $PW", ""],
])("a secret is not typed into %s", async (_name, statements, origin) => {
  expect((await play(statements, origin)).code).toBe("refused");
  expect([await stage.app.value("note"), await stage.app.value("code")]).toEqual(["", ""]);
});

test.each(["fill Code $PW", "focus Code; k $PW"])(
  "%s types it unseen, also where the app then shows it",
  async (statements) => {
    const { bus, told } = await play(`${statements}; read Code`);
    await stage.app.ask("change", [{ key: "echo", name: `Yours is ${VALUE}` }]);
    await bus.run('wf "Yours is"; read; look');
    expect(await stage.app.value("code")).toBe(VALUE);
    expect(await told()).toContain("Yours is $PW");
    expect(await told()).not.toContain("Zq9x");
  },
);

test.each([
  ["as text", 'focus Code; k "zq9"'],
  ["after a Tab in the same text", 'focus Note; k "a\\tzq9"'],
  ["key by key", "focus Code; k z; k q; k 9"],
  ["key by key, after keys in another field", "focus Note; k a; k tab; k z; k d:q; k u:q; k 9 1ms"],
])("a password that is typed %s is in no echo, result or history", async (_name, statements) => {
  const { told } = await play(statements);
  expect((await told()).match(/zq9|\bk ([du]:)?[zq9]\b|"key":"[zq9]"/g)).toBeNull();
  expect(await stage.app.value("code")).toBe("zq9");
});

test("an app that is launched does not inherit a secret", async () => {
  const home = folder();
  const seen = join(home, "seen");
  mkdirSync(join(home, "applications"));
  writeFileSync(join(home, "app"), `#!/bin/sh\nenv > ${seen}.tmp; mv ${seen}.tmp ${seen}; exit 1\n`, { mode: 0o755 });
  writeFileSync(
    join(home, "applications/probe.desktop"),
    `[Desktop Entry]\nType=Application\nName=Probe\nExec=${join(home, "app")}\n`,
  );
  const env = { ...stage.session.env, XDG_DATA_HOME: home, PW: VALUE, OTHER: "kept" };
  const bus = await openDesktop({ env, allow: ["apps"], secrets: { PW: VALUE } });
  onTestFinished(() => bus.close());
  await bus.run("try launch Probe");
  await until(() => existsSync(seen));
  expect(readFileSync(seen, "utf8").match(/^(PW|OTHER)=.*/gm)).toEqual(["OTHER=kept"]);
});
