import { expect, test } from "vitest";
import { fenced, rig } from "./rig.ts";

const RAW = { raw: true };

test("each statement runs as its terminator arrives", async () => {
  const { stream, surface } = rig();
  await stream(['Sure.\n```action\nk "a"', 100, ';k "b', 100, '"\n', 100, "```\nDone"]);
  expect(surface.timeline).toEqual(["100 type a", "200 type b"]);
});

test("only action blocks run", async () => {
  const { stream, typed } = rig();
  const no = fenced('k "no"');
  const report = await stream([`<think>\n${no}</think>k "no"\n\`\`\`\`md\n${no}\`\`\`\`\n${fenced('k "yes"')}`]);
  expect(typed()).toBe("yes");
  expect(report).toMatchObject({ ok: true, blocks: 1 });
});

function story(events: ReturnType<typeof rig>["events"]): string[] {
  return events.flatMap((event) => {
    if (event.type === "block") return [event.open ? "open" : "close"];
    return event.type === "prose" ? [event.text] : event.type === "result" ? [event.source] : [];
  });
}

test("prose after a block is shown only once the block has succeeded", async () => {
  const { stream, events } = rig();
  await stream([`Before\n${fenced("w 100")}Done!`]);
  expect(story(events)).toEqual(["Before\n", "open", "w 100", "close", "Done!"]);
});

test.each(["click nothing", "clik", "j end"])("after %s, the block closes and nothing more runs", async (bad) => {
  const { stream, events, typed } = rig();
  const report = await stream([`${fenced(bad)}Done!\n`, 9000, fenced(':end\nk "a"')]);
  expect(story(events).filter((part) => part !== bad)).toEqual(["open", "close"]);
  expect(report).toMatchObject({ ok: false, blocks: 2, skipped: [":end", 'k "a"'] });
  expect(typed()).toBe("");
});

test("prose is withheld after a failure that does not end the reply", async () => {
  const { stream, events } = rig();
  await stream([`${fenced("@c: click nothing 1ms; w 9")}Done!`]);
  expect(story(events).slice(-2)).toEqual(["w 9", "close"]);
});

test("in an action block, a malformed statement is a failed command", async () => {
  const { stream, surface } = rig();
  const report = await stream([fenced("type amount 50\nclick save")]);
  expect(report).toMatchObject({ skipped: ["click save"], error: { code: "malformed", source: "type amount 50" } });
  expect(surface.log).toEqual([]);
});

test.each([
  ['clik a\nk "b"', "b"],
  ['r x {\nk "a"\n}\nk "b"', "b"],
  ['if save\n{\nk "a"\n}\nk "b"', "b"],
  ['r 2 { clik; k "a" }\nk "b"', "aab"],
  ['w soon\nk "b"', ""],
  ['wf "Saved\nk "b"', ""],
  ['expect a b c\nk "b"', ""],
  ['sleep 5\nk "b"', ""],
  ['r 2 { w x; k "a" }', ""],
])("in raw mode, %j types %j", async (text, trace) => {
  const { stream, typed } = rig();
  expect(await stream([text], RAW)).toMatchObject({ ok: false, error: { code: "malformed" } });
  expect(typed()).toBe(trace);
});

test("an unfinished statement runs after a clean end", async () => {
  for (const [text, options] of [["m 500 30", RAW], ["```action\nm 500 30"], ["```action\nm 500 30```"]] as const) {
    const { stream, surface } = rig();
    await stream([text], options);
    expect(surface.inputs).toEqual(["move 500,30"]);
  }
});

test.each(["m 500 30", "r 2 { m 5 5\n"])("after a cut, %j is dropped and reported", async (rest) => {
  const { stream, surface } = rig();
  const cut = new Error("token limit");
  const report = await stream([`\`\`\`action\nm 1 1\n${rest}`, cut]);
  expect(surface.inputs).toEqual(["move 1,1"]);
  expect(report).toMatchObject({ ok: false, streamError: cut, error: { code: "cut", source: rest.trim() } });
  expect(report.error?.message).toBe("the text broke off (token limit), so this unfinished statement was dropped");
});

test("after an abort it is dropped too, and a stream that hangs is not waited for", async () => {
  const { stream, surface, after, clock } = rig();
  const stop = new AbortController();
  after(50, () => stop.abort());
  const report = await stream(["m 500 30", 1e6, "0\n"], { raw: true, signal: stop.signal });
  expect([report.error?.code, clock.now()]).toEqual(["stopped", 50]);
  await clock.advance(2e6);
  expect(surface.log).toEqual([]);
});

test("a jump forward skips until its label arrives, and fails if it never does", async () => {
  const { stream, surface } = rig();
  expect((await stream(['j b\nk "a"\nclik\n', 100, ':b\nk "b"\n'], RAW)).ok).toBe(true);
  expect((await stream(['j c\nk "a"\n'], RAW)).error?.message).toMatch(/the label :c never came/);
  expect(surface.timeline).toEqual(["100 type b"]);
});

test("a jump back repeats statements, but not prose", async () => {
  const { stream, typed, events } = rig();
  await stream([`${fenced('focus name; :a; k "x"')}Once\n${fenced("if !name to_have_value xxx { j a }")}`]);
  expect(typed()).toBe("xxx");
  expect(story(events).filter((part) => part === "Once\n")).toHaveLength(1);
});

test("bytes are refused with the remedy", async () => {
  const { bus } = rig();
  expect((await bus.stream([new Uint8Array(1)] as never)).error?.message).toMatch(/TextDecoderStream/);
});

test("with observeWaits, a wait carries what changed", async () => {
  const { turn, tree, after } = rig();
  await turn("look");
  after(5, () => tree.append("Saved"));
  const [{ seen }] = (await turn("wf Saved", { observeWaits: true })).results;
  expect(seen).toEqual({ whole: false, text: expect.stringMatching(/^\+.*Saved"?$/) });
});
