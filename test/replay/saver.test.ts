import { afterAll, beforeAll, expect, it } from "vitest";
import { openBrowser } from "../../src/entries/browser.ts";
import { Saver } from "../../src/replay/saver.ts";
import type { Bus } from "../../src/runtime/bus.ts";
import { orders } from "./orders.ts";

let bus: Bus;
beforeAll(async () => {
  bus = await openBrowser({ vars: { who: "Ada" } });
});
afterAll(() => bus.close());

// NOTE, GIFT and BOLT stand for refs.
it.each([
  [
    "a ref in a check",
    ["fill NOTE a\nwf NOTE to_have_value a"],
    'fill field "Note" "a"\nexpect field "Note" to_have_value "a"',
  ],
  [
    "a ref in a block",
    ["r 2 { click GIFT }\nclick GIFT"],
    'r 2 {\n  click checkbox "Gift"\n}\nclick checkbox "Gift"\nexpect checkbox "Gift" to_be_checked',
  ],
  [
    "a branch whose ref was never used",
    ["if !BOLT { click BOLT }\nif NOTE { fill Speed Fast }"],
    'fill Speed "Fast"\nexpect combobox "Speed" to_have_value "Fast"',
  ],
  [
    "a block that failed midway",
    ["r 2 { fill Note $who; click Nothing 50ms }"],
    '# Run with: URL --var who=…\nfill Note "$who"\nexpect field "Note" to_have_value "Ada"',
  ],
  [
    "a typed password",
    ["fill Password abc Gift on\ntry click Nothing 50ms"],
    '# Run with: URL --secret PASSWORD\nfill Password "$PASSWORD" Gift "on"\nexpect checkbox "Gift" to_be_checked',
  ],
  [
    "an answer that is read",
    ['click BOLT\nwf Shipped\nread status\n$x = read status\ndone "$x"'],
    'click btn "Ship" in row "Bolt"\nwf Shipped\n$x = read "status"\ndone $x',
  ],
  [
    "an endless channel",
    ["@a: r 0 { w 10 }\nfill Gift on", "stop a"],
    '@a: r 0 {\n  w 10ms\n}\nfill Gift "on"\nstop a\nexpect checkbox "Gift" to_be_checked',
  ],
])("writes %s so that it runs again", async (_name, turns, wanted) => {
  const { url } = await orders();
  await bus.run(`navigate ${url}`);
  const screen = await bus.dispatch({ type: "look" });
  const refs = { NOTE: /(\w+) field "Note"/, GIFT: /(\w+) checkbox/, BOLT: /"Bolt"\W+(\w+) btn/ };
  const saver = new Saver(bus);
  for (const turn of turns)
    await bus.run(turn.replace(/NOTE|GIFT|BOLT/g, (name) => refs[name].exec(screen)[1])).catch(() => {});
  saver.stop();
  const { text } = await saver.script("", new AbortController().signal);
  const shown = text.replace(`--url ${url}/`, "URL").replace(/^# (clx: 1|Run with: URL)\n/gm, "");
  expect(shown.trim()).toBe(wanted);
  bus.vars.PASSWORD = "abc";
  await bus.run("reload");
  await bus.run(text, { script: true });
  delete bus.vars.PASSWORD;
  delete bus.vars.x;
});

it("says when nothing on screen can close the script", async () => {
  await bus.run(`navigate ${(await orders()).url}`);
  const saver = new Saver(bus);
  await bus.run("hover Note");
  saver.stop();
  expect(await saver.script("", new AbortController().signal)).toMatchObject({ checked: false });
});
