import { expect, test } from "vitest";
import { form, rig } from "./rig.ts";

test("element and device verbs mix, and act on the app", async () => {
  const { turn, surface, tree, after } = rig();
  tree.update("save", { onClick: () => after(200, () => tree.append("Saved")) });
  const { results } = await turn('fill name Ad; k a; w 100; m 5 45 c; click Save; wf "Saved"; look');
  expect(surface.timeline).toEqual([
    "0 fill name Ad",
    "0 down a",
    "50 up a",
    "100 move 5,45",
    "100 down left",
    "100 up left",
    "100 click save",
  ]);
  expect(results.at(-1)?.atMs).toBe(300);
  expect(results.at(-1)?.value).toMatch(/name field "Name" .*Ada.*agree checkbox "Agree" checked/s);
});

test("an action waits 5s for its target, or as long as it is told", async () => {
  const { turn, tree, after, surface, clock } = rig();
  tree.update("save", { facts: { disabled: true } });
  after(4000, () => tree.update("save", { facts: { disabled: false } }));
  await turn("click save");
  expect(surface.timeline).toEqual(["4000 click save"]);
  expect((await turn("click nothing")).error?.code).toBe("missing");
  expect(clock.now()).toBe(9000);
  await turn("click nothing 300ms");
  expect(clock.now()).toBe(9300);
});

test("several matches are an error, never the first", async () => {
  const { turn, surface } = rig([
    { role: "button", name: "Go" },
    { role: "button", name: "Go", id: "second" },
  ]);
  expect((await turn("click Go")).error?.code).toBe("ambiguous");
  await turn("click Go nth 2");
  expect(surface.inputs).toEqual(["click second"]);
});

test("fill finds a fault in its arguments before it types, and says how far it got", async () => {
  const { turn, surface } = rig();
  expect((await turn("fill name Ada agree maybe")).error?.message).toBe(
    'agree takes on or off, not "maybe"; nothing was filled',
  );
  expect(surface.inputs).toEqual([]);
  expect((await turn("fill name Ada gone x 1s")).error?.message).toMatch(/the field before it was filled/);
});

test("wf reports its match, wakes on the change, and times out after 5s", async () => {
  const { turn, tree, after, clock } = rig([]);
  after(37, () => tree.append({ role: "button", name: "Save", box: { x: 380, y: 290, width: 40, height: 20 } }));
  const [found] = (await turn('wf btn "Save" 5s')).results;
  expect(found).toMatchObject({ value: '[OK wf] matched: btn "Save" @400,300', tookMs: 37 });
  expect((await turn('wf "Quux"')).error?.message).toMatch(/^\[TIMEOUT wf\] "Quux" not found after 5s/);
  expect(clock.now()).toBe(5037);
  after(60_000, () => tree.append("Late"));
  expect((await turn("wf Late 0")).results[0]).toMatchObject({ ok: true, tookMs: 60_000 });
});

test("wf !X gives X 300ms from the last input to appear", async () => {
  const { turn, tree, after } = rig();
  const never = (await turn("click save; w 100; wf !Loading")).results[2];
  expect(never).toMatchObject({ tookMs: 200, value: expect.stringContaining("never appeared") });
  after(250, () => tree.append("Loading"));
  after(900, () => tree.remove("Loading"));
  const gone = (await turn("click save; wf !Loading")).results[1];
  expect(gone).toMatchObject({ tookMs: 900, value: '[OK wf] "Loading" is gone' });
});

test("wf change counts from when the last input began", async () => {
  const { turn } = rig();
  expect((await turn("click agree; w 10; wf change")).results[2]).toMatchObject({ ok: true, tookMs: 0 });
  expect((await turn("click save; wf change 1s")).error?.message).toBe("[TIMEOUT wf] nothing changed after 1s");
});

test("expect retries until its time is up", async () => {
  const { turn, tree, after } = rig();
  after(700, () => tree.update("total", { children: ["43"] }));
  expect((await turn("expect total to_contain 43")).results[0]).toMatchObject({ ok: true, tookMs: 700 });
  expect((await turn("expect total to_contain 44 1s")).error?.message).toBe('"total" shows "43"');
  expect((await turn("expect title to_contain App; expect url to_contain app.test")).ok).toBe(true);
});

test("@last is the queue's own last match, and a failed wait forgets it", async () => {
  const { turn, surface } = rig();
  await turn("wf Save; m @last c; click @last");
  expect(surface.inputs).toEqual(["click save", "click save"]);
  expect((await turn("@other: click @last", { script: true })).error?.message).toMatch(/@last has no element/);
  expect((await turn("wf Save; try wf Quux 10ms; click @last")).error?.message).toMatch(/@last has no element/);
});

test("m @img converts from the last image; a sign makes a move relative", async () => {
  const picture = { mediaType: "image/png", data: "", width: 100, height: 50 };
  const region = { x: 10, y: 20, width: 400, height: 200 };
  const { turn, surface } = rig(form(), { handlers: { "?": () => ({ ...picture, region }) } });
  expect((await turn("m @img 1 1")).error?.message).toMatch(/no image/);
  await turn("? screen; m @img 50 25; m 10 -5; m s -2");
  expect(surface.inputs).toEqual(["move 210,120", "move by 10,-5", "wheel 0,2"]);
  expect((await turn("m @img 101 1")).error?.message).toMatch(/outside the 100x50 image/);
});

test("a long text is read in pages", async () => {
  const { turn } = rig([{ id: "doc", children: ["x".repeat(4500)] }]);
  const [first, second] = (await turn("read doc; read doc page 2")).results;
  expect(first).toMatchObject({ value: "x".repeat(4000), notes: ["page 1 of 2; next: read doc page 2"] });
  expect(second.value).toBe("x".repeat(500));
});

test("wf px fires, and in a loop re-arms only once it has been false", async () => {
  const { turn, surface, clock } = rig();
  const dark = () => (clock.now() >= 100 && clock.now() < 400) || (clock.now() >= 600 && clock.now() < 700);
  surface.pixels = async () => new Uint8Array(30).fill(dark() ? 0 : 255);
  await turn("@jump: r 0 { wf px 0 0 10 1 dark 0; k space }");
  await clock.advance(1000);
  const jumps = surface.log.filter(({ text }) => text === "down space").map(({ at }) => at);
  expect(jumps).toHaveLength(2);
  expect(jumps[0]).toBe(100);
  expect(jumps[1] - 600).toBeLessThan(5);
  expect((await turn("stop; wf px 0 0 10 1 change 50ms")).error?.message).toMatch(/had not changed after 50ms/);
});

test("a verb with no device fails and says so", async () => {
  for (const statement of ["p a", "M n 60", 'v "hi"', "back", "wf px 0 0 1 1 dark", "wf download"]) {
    const { error } = await rig().turn(statement);
    expect(error, statement).toMatchObject({ code: "unsupported", message: expect.stringContaining("memory") });
  }
});
