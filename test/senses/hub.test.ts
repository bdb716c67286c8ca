import { expect, test } from "vitest";
import type { Sensed } from "../../src/runtime/senses.ts";
import { Inbox } from "../../src/senses/inbox.ts";
import { createSenses } from "../../src/senses/senses.ts";
import type { Settings, Watch } from "../../src/senses/source.ts";
import { rig } from "../runtime/rig.ts";

function probe(refuses?: string) {
  const starts: (Watch & { settings: Settings })[] = [];
  return {
    starts,
    get now() {
      return starts.find(({ signal }) => !signal.aborted) as (typeof starts)[number];
    },
    start(settings: Settings, watch: Watch) {
      if (refuses && settings.mode === refuses) throw new Error("no such device");
      starts.push({ ...watch, settings });
    },
  };
}

function setUp(options = {}) {
  const sources = { pad: probe("stick"), key: probe(), voice: probe(), midi: probe(), screen: {} };
  const made = rig([], { senses: createSenses(sources), ...options });
  return { ...made, ...sources, senses: made.bus.senses as NonNullable<typeof made.bus.senses> };
}

test("default sensors run only while a producer wants them, and only with their permission", () => {
  const { senses, key, voice, pad } = setUp();
  senses.listen();
  expect(key.starts).toEqual([]);
  const readings = senses.listen({ defaults: true });
  expect([key.now.settings.mode, voice.now, pad.now]).toEqual(["event", undefined, undefined]);
  readings.close();
  expect(key.now).toBeUndefined();
  const granted = setUp({ allow: ["mic"] });
  granted.senses.listen({ defaults: true });
  expect(granted.voice.now.settings.mode).toBe("stt");
});

test("a mode turns a sensor on, one that cannot start leaves it as it was, and closing stops it", async () => {
  const { turn, pad, bus } = setUp();
  expect((await turn("S pad mode full 30; S pad mode stick 5")).error?.message).toBe("no such device");
  expect(pad.now.settings).toMatchObject({ mode: "full", rate: 30 });
  await bus.close();
  expect(pad.now).toBeUndefined();
});

test("S all sets every sensor that the policy offers", async () => {
  const { turn, pad, key, voice } = setUp();
  await turn("S all high");
  expect([pad.now.settings.mode, key.now.settings.mode, voice.now]).toEqual(["full", "event", undefined]);
  await turn("S all low");
  expect([pad.now, key.now.settings.mode]).toEqual([undefined, "event"]);
  await turn("S all off");
  expect(key.now).toBeUndefined();
  await turn("S all on");
  expect(key.now.settings.mode).toBe("event");
});

test("states are sent when they change, repeats are counted, and typing is joined and masked", async () => {
  const { turn, pad, key, senses, clock } = setUp({ secrets: { PIN: "hunter2" } });
  const readings = senses.listen({ defaults: true });
  await turn("S pad on");
  for (const text of ["ls 0 1", "ls 1 1"]) pad.now.report({ state: "ls", text });
  for (const text of ["a", "a", "b"]) pad.now.report({ text });
  for (const typed of 'x"hunter2') key.now.report({ typed });
  await clock.run(clock.sleep(100));
  const { lines } = await readings.take();
  expect(lines).toEqual(["[pad] a (2 times)", "[pad] b", expect.stringMatching(/^\[key\] "x\\"/), "[pad] ls 1 1"]);
  expect(lines.join()).not.toContain("hunter2");
  pad.now.report({ state: "ls", text: "ls 1 1" });
  await clock.run(clock.sleep(200));
  expect(await readings.take()).toEqual({ lines: [] });
});

test("a flood stays within the budget, keeps the newest, and does not drown another sensor out", async () => {
  const { turn, midi, key, senses } = setUp();
  const readings = senses.listen({ defaults: true, budget: 50 });
  await turn("S midi on");
  key.now.report({ text: "esc" });
  for (let n = 0; n < 100_000; n++) midi.now.report({ text: `n ${n}` });
  const { lines } = await readings.take();
  expect(lines.slice(0, 2)).toEqual([`[midi] (${100_002 - lines.length} more left out)`, "[key] esc"]);
  expect(lines.at(-1)).toBe("[midi] n 99999");
  expect(lines.slice(1).join("").length).toBeLessThanOrEqual(150);
});

test("a live producer gets a state at its rate, and a slow one only the newest frame and sound", async () => {
  const { turn, pad, senses, clock, after } = setUp();
  const readings = senses.listen({ live: true });
  await turn("S pad mode full 10");
  for (let ms = 0; ms < 1000; ms += 5) after(ms, () => pad.now.report({ state: "ls", text: `ls ${ms}` }));
  after(1500, () => readings.close());
  const got: Sensed[] = [];
  await clock.run(
    (async () => {
      for await (const sensed of readings) got.push(sensed);
    })(),
  );
  expect(got.length).toBe(11);
  expect(got.at(-1)?.lines).toEqual(["[pad] ls 995"]);

  const slow = senses.listen({ live: true });
  const region = { x: 0, y: 0, width: 1, height: 1 };
  for (let n = 0; n < 1000; n++)
    pad.now.report({
      picture: { mediaType: "image/png", data: `${n}`, width: 1, height: 1, region },
      sound: { samples: new Int16Array(1600).fill(n), rate: 16_000 },
    });
  const { picture, sound } = await slow.take();
  expect([picture?.data, sound?.samples.length, sound?.samples.at(-1)]).toEqual(["999", 80_000, 999]);
});

test("a device that goes away is reported, and its sensor is off", async () => {
  const { turn, pad, senses } = setUp();
  const readings = senses.listen();
  await turn("S pad on");
  pad.now.fail(new Error("unplugged"));
  expect([(await readings.take()).lines, senses.isOn("pad")]).toEqual([["[pad] off: unplugged"], false]);
});

test.each([
  ["S screen mode image fps 2", 20],
  ["S screen mode image fps 0.2", 2],
])("a live producer's screen is sampled at its fps: %s", async (statement, expected) => {
  let samples = 0;
  const screen = { start: () => async () => [{ text: `${samples++}` }] };
  const { turn, bus, clock } = rig([], { senses: createSenses({ screen }) });
  const readings = bus.senses?.listen({ live: true });
  await turn(`${statement}; w 9900ms`);
  readings?.close();
  await clock.run(clock.sleep(10_000));
  expect(samples).toBe(expected);
});

test("that a state is gone is told only to a producer that knew of it", () => {
  const inbox = new Inbox((text) => text);
  const [come, go] = [{ text: "+ a" }, { text: "- a", gone: true }];
  const told = (...readings: object[]) => {
    for (const reading of readings) inbox.add("screen", { state: "a", ...reading });
    return inbox.takeLines(100);
  };
  expect([told(come, go), told(come), told(go)]).toEqual([[], ["[screen] + a"], ["[screen] - a"]]);
});

test("what is reported between two producers waits for the second", async () => {
  const { turn, midi, senses } = setUp();
  const first = senses.listen();
  await turn("S midi on");
  first.close();
  midi.now.report({ text: "n 60" });
  expect((await senses.listen().take()).lines).toEqual(["[midi] n 60"]);
});
