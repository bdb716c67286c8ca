import { describe, expect, test } from "vitest";
import { echoLine } from "../../src/runtime/echo.ts";
import { form, rig } from "./rig.ts";

describe("deadlines", () => {
  test("late timers and the time that input takes do not add up", async () => {
    const { script, surface, clock } = rig();
    clock.lateness = 3;
    surface.beforeInput = () => clock.spend(2);
    await script('r 200 { w 50ms; k "x" }');
    expect(surface.log.map(({ at }) => at)).toEqual(Array.from({ length: 200 }, (_, round) => 50 * (round + 1) + 5));
  });

  test("the same holds for a loop of jumps, on a channel, and for held taps", async () => {
    for (const text of [":a; k x 20ms; w 30; j a", "@c: r 0 { k x 20ms; w 30 }", "@c: r 0 { k x }"]) {
      const { bus, surface, clock } = rig();
      clock.lateness = 3;
      const running = bus.run(text).catch(() => {});
      await clock.advance(5010);
      await bus.stop();
      await clock.run(running);
      expect(surface.log.findLast(({ text }) => text === "down x")?.at, text).toBe(5003);
    }
  });

  test("a wait after something slow, or after a pause in the stream, is waited in full", async () => {
    const { turn, stream, surface, after, tree } = rig();
    after(500, () => tree.append("Ready"));
    await turn('w 10; wf Ready; w 100; k "a"');
    await stream(["w 10\n", 300, 'w 100\nk "b"\n'], { raw: true });
    expect(surface.timeline).toEqual(["600 type a", "1000 type b"]);
  });

  test("a queue that is far behind starts afresh", async () => {
    const { script, surface, clock, after } = rig();
    after(50, () => clock.spend(5000));
    await script('r 3 { w 100; k "x" }');
    expect(surface.log.map(({ at }) => at)).toEqual([5050, 5150, 5250]);
  });

  test("a glide ends on time and in place, however slow its steps are", async () => {
    for (const cost of [0, 30]) {
      const { script, surface, clock } = rig();
      surface.beforeInput = () => clock.spend(cost);
      const { results } = await script("m ~800 400 200ms; w 100");
      const xs = surface.log.map(({ input }) => (input as { x: number }).x);
      expect(xs).toEqual(xs.toSorted((a, b) => a - b));
      expect(xs.length).toBeGreaterThan(5);
      expect(surface.pointer()).toEqual({ x: 800, y: 400 });
      expect(results[1].atMs + results[1].tookMs).toBe(300);
    }
  });

  test("a relative glide adds up to exactly its distance", async () => {
    const { script, surface } = rig();
    await script("m 100 100; m ~+7 -33 100ms");
    expect(surface.pointer()).toEqual({ x: 107, y: 67 });
  });

  test("frames are 60 a second, unless the header or the host says otherwise", async () => {
    const took = async (text: string, fps?: number) => (await rig(form(), { fps }).script(text)).results[0].tookMs;
    expect([await took("w 30f"), await took("w 30f", 120), await took("# fps: 30\nw 30f", 120)]).toEqual([
      500, 250, 1000,
    ]);
  });

  test("the echo carries the time of execution, and parsing does not wait for it", async () => {
    const { bus, clock, events } = rig();
    let readAll: number | undefined;
    async function* reply() {
      await clock.sleep(250);
      yield 'k w-p\nw 200ms\nk "README.md"\nk ret\n';
      readAll = clock.now();
    }
    await clock.run(bus.stream(reply(), { raw: true }));
    expect(readAll).toBe(250);
    expect(events.flatMap((event) => (event.type === "start" ? [echoLine(event)] : []))).toEqual([
      "[    250ms] > k w-p",
      "[    250ms] > w 200ms",
      '[    450ms] > k "README.md"',
      "[    450ms] > k ret",
    ]);
  });
});

describe("taps, chords and holds", () => {
  test.each([
    ["k a", "0 down a, 50 up a"],
    ["k a; k b", "0 down a, 0 up a, 0 down b, 50 up b"],
    ["k a; w 20; k a", "0 down a, 20 up a, 20 down a, 70 up a"],
    ["k a; w 20; w 100", "0 down a, 50 up a"],
    ["k a; click save", "0 down a, 0 up a, 0 click save"],
    ["k a; read total; k b", "0 down a, 50 up a, 50 down b, 100 up b"],
    ["k a 120ms; k enter", "0 down a, 120 up a, 120 down ret, 170 up ret"],
    ["@c: k a; @c: k b", "0 down a, 50 up a, 50 down b, 100 up b"],
    ["k a; @c: k b 10ms", "0 down a, 0 down b, 10 up b, 50 up a"],
    ["k ctrl+shift+Z", "0 down ctrl, 0 down shift, 0 down z, 0 up z, 0 up shift, 0 up ctrl"],
    ["k d:ctrl; k c-a; w 9", "0 down ctrl, 0 down a, 0 up a, 9 up ctrl"],
    ["k a | k b", "0 down a, 0 down b, 50 up a, 50 up b"],
    ["k a | k b; k a", "0 down a, 0 down b, 0 up a, 0 up b, 0 down a, 50 up a"],
    ["m c:r 2 30ms", "0 down right, 30 up right, 30 down right, 60 up right"],
    ['k "ab" 32ms', "16 type a, 32 type b"],
  ])("%s", async (text, timeline) => {
    const { script, surface } = rig();
    expect((await script(text)).ok).toBe(true);
    expect(surface.timeline.join(", ")).toBe(timeline);
  });

  test("a turn ends at once after a tap, and its holds last", async () => {
    const { turn, surface, clock, bus } = rig();
    await turn("k d:shift; m d; k a");
    expect(clock.now()).toBe(0);
    await clock.advance(1000);
    expect([...surface.down]).toEqual(["key shift", "button left"]);
    expect(bus.active.held).toEqual(["key shift", "button left"]);
    await turn("k u:shift; m u");
    expect(bus.active.held).toEqual([]);
  });

  const HOLD = "k d:shift; m d; ";
  const ends: Record<string, (app: ReturnType<typeof rig>) => Promise<unknown>> = {
    "a script's end": ({ script }) => script(`${HOLD}@c: k d:b`),
    "a failure": ({ turn }) => turn(`${HOLD}click nothing`),
    fail: ({ turn }) => turn(`${HOLD}fail "no"`),
    "the time limit": ({ turn }) => turn(`${HOLD}w 200s`),
    "a malformed statement": ({ stream }) => stream([`\`\`\`action\n${HOLD}clik\n`]),
    "a cut": ({ stream }) => stream([HOLD, new Error("reset")], { raw: true }),
    "bus.stop": ({ turn, bus, after }) => after(9, () => bus.stop()) && turn(`${HOLD}@c: k b 1s; k a 1s`),
    "bus.close": async ({ turn, bus }) => (await turn(HOLD)) && bus.close(),
    "a signal": ({ turn, after }) => {
      const stop = new AbortController();
      after(9, () => stop.abort());
      return turn(`${HOLD}w 1s`, { signal: stop.signal });
    },
    stop: ({ turn }) => turn(`@c: { ${HOLD}w 1s }; w 9; stop c`),
    "a channel's failure": ({ turn }) => turn(`@c: { ${HOLD}click nothing 9ms }; w 20`),
    "a failure under try": ({ turn }) => turn(`try { ${HOLD}click nothing; k u:shift }`),
    "a cancelled side of | under try": ({ turn }) => turn("try { k a 1s | click nothing 9ms }"),
    "a failure under try on a side of |": ({ turn }) => turn(`w 1s | try { ${HOLD}click nothing 9ms }`),
    "a delivery that fails half way": ({ turn, surface }) => {
      surface.beforeInput = (input) => {
        if (input.kind === "key" && input.key === "z" && input.down) throw new Error("lost");
      };
      return turn("try k c-s-z");
    },
  };
  test.each(Object.keys(ends))("all is let go on %s", async (name) => {
    const app = rig();
    await ends[name](app);
    expect(app.surface.inputs.some((input) => input.startsWith("down"))).toBe(true);
    expect([...app.surface.down]).toEqual([]);
    expect(app.bus.active.held).toEqual([]);
  });

  test("a failure under try leaves alone what others hold", async () => {
    const { turn, surface } = rig();
    await turn("k d:shift; try click nothing 9ms | k a 100ms");
    expect(surface.timeline).toEqual(["0 down shift", "0 down a", "100 up a"]);
  });

  test("a key that is pressed while its release is on the way is still let go", async () => {
    const { script, surface, clock } = rig();
    const deliver = surface.input.bind(surface);
    surface.input = async (events, permit) => {
      const outcome = await deliver(events, permit);
      await clock.sleep(10);
      return outcome;
    };
    await script("k d:a; @c: { w 5; k d:a }; k u:a");
    expect([...surface.down]).toEqual([]);
  });
});
