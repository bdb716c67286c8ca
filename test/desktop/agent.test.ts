import { join } from "node:path";
import { expect, test } from "vitest";
import { systemPrompt } from "../../src/agent/prompt.ts";
import { runAgent } from "../../src/entries/agent.ts";
import { useStage } from "./support/rig.ts";
import { Session, until } from "./support/session.ts";
import { scene } from "./support/turns.ts";

const CLX = join(import.meta.dirname, "../../dist/clx.js");
const stage = useStage(() => Session.x11());
const clx = (...args) => stage.session.run(process.execPath, CLX, ...args);
const SCENE = [
  { key: "status", kind: "text", name: "Idle" },
  ...["One", "Two", "Three", "Four", "Five"].map((name) => ({ key: name, kind: "button", name })),
  { key: "name", kind: "field", name: "Name" },
];

test("a change while the model writes reaches it as [AX CHANGED], and is not told again at the turn's end", async () => {
  const bus = await scene(stage, SCENE);
  const observed: string[] = [];
  const observe = bus.observe.bind(bus);
  bus.observe = async (options) => {
    const seen = await observe(options);
    observed.push(seen.text);
    return seen;
  };
  let told = "";
  async function* model({ messages }) {
    if (messages.length > 1) {
      told = messages.at(-1).content;
      return yield "Done.";
    }
    await stage.app.ask("change", [{ key: "status", name: "Mail arrived" }]);
    await until("the background look", () => observed.some((text) => text.includes("Mail arrived")));
    yield "```action\nfill Name Ada\n```\n";
  }
  expect(await runAgent({ bus, model, task: "Fill in the name" })).toMatchObject({ status: "done" });
  expect(told).toMatch(
    /Changes \[AX CHANGED\]:\n- "Idle"\n\+ "Mail arrived"\nChanges.*:\n(.*\n)*~ \w+ field "Name" ="Ada"/,
  );
  expect(told.split("Mail arrived")).toHaveLength(2);
  expect(await stage.app.value("name")).toBe("Ada");
});

test("a person's Esc stops an agent that is waiting for its model", async () => {
  const bus = await scene(stage, SCENE);
  async function* model() {
    await stage.session.person("9");
    yield await new Promise<string>(() => {});
  }
  expect(await runAgent({ bus, model, task: "Wait" })).toMatchObject({ status: "failed", stopped: true });
});

test("clx prompt --desktop is the prompt of the real desktop", async () => {
  const bus = await scene(stage, [], { allow: ["apps", "files"] });
  expect(await clx("prompt", "--desktop", "--allow", "apps,files")).toBe(`${systemPrompt(bus.offer())}\n`);
});

test("clx run --desktop operates it, and takes no browser flag and no launch without leave", async () => {
  await scene(stage, SCENE);
  expect(await clx("run", "--desktop", "-e", 'click Two; fill Name "Zoë"; read Name')).toBe("Zoë\n");
  expect(await stage.app.clicks()).toEqual(["Two"]);
  await expect(clx("run", "--desktop", "--headed", "-e", "look")).rejects.toMatchObject({ code: 2 });
  await expect(clx("run", "--desktop", "-e", "launch mousepad")).rejects.toThrow("needs --allow apps");
});

test("clx doctor reports what works, and for a lack the fix", async () => {
  await scene(stage, SCENE);
  const report = await clx("doctor");
  for (const line of [
    /^ok +browser /m,
    /^ok +desktop +x11, 1280x800 at 0,0$/m,
    /^ok +screenshots/m,
    /^ok +accessibility +1 of 1 windows/m,
  ])
    expect(report).toMatch(line);
  const without = (name) =>
    stage.session.run("env", `${name}=`, "XDG_RUNTIME_DIR=", process.execPath, CLX, "doctor", "desktop", "--json");
  await expect(without("DISPLAY")).rejects.toMatchObject({
    code: 2,
    stdout: expect.stringContaining('"missing","text":"There is no display'),
  });
  await expect(without("DBUS_SESSION_BUS_ADDRESS")).rejects.toMatchObject({
    code: 2,
    stdout: expect.stringContaining("Install at-spi2-core"),
  });
});
