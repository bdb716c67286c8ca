import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createBus } from "../../src/runtime/bus.ts";
import { MemorySurface } from "../support/memory-surface.ts";
import { rig } from "./rig.ts";

const SEEDED = { seed: 2027, numRuns: 250 };
const delay = fc.integer({ min: 0, max: 120 });

test("each queue keeps its order, however its text is paced", async () => {
  const step = fc.tuple(fc.constantFrom("", "a", "b"), delay, delay);
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 15 }), async (steps) => {
      const { stream, surface } = rig([]);
      const parts = steps.flatMap(([queue, wait, pace], index) => {
        const prefix = queue && `@${queue}: `;
        return [`${prefix}{ w ${wait}; k "${queue}.`, pace, `${index}" }\n`];
      });
      expect((await stream(parts, { raw: true, script: true })).ok).toBe(true);
      for (const queue of ["", "a", "b"]) {
        expect(surface.inputs.filter((input) => input.startsWith(`type ${queue}.`))).toEqual(
          steps.flatMap(([own], index) => (own === queue ? [`type ${queue}.${index}`] : [])),
        );
      }
    }),
    SEEDED,
  );
});

const { statement } = fc.letrec<{ statement: string; block: string }>((tie) => ({
  statement: fc
    .tuple(
      fc.constantFrom("", "", "", "try ", "@a: ", "@b: try "),
      fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(
          ..."k a;k b;k a 30ms;k d:a;k u:a;k d:shift;k s-a;k c-b 20ms;k d:c-a;m d;m u;m c;m c:r 20ms".split(";"),
          ..."w 10;w 70;click nothing 15ms;click save;drag save name;stop;stop a;done;read total".split(";"),
        ),
        tie("block"),
        tie("block").map((block) => `r 2 ${block}`),
        fc.tuple(tie("block"), tie("block")).map((sides) => sides.join(" | ")),
      ),
    )
    .map((parts) => parts.join("")),
  block: fc.array(tie("statement"), { minLength: 1, maxLength: 3 }).map((body) => `{ ${body.join("; ")} }`),
}));

test("every press has its release, wherever a script fails or is stopped", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(statement, { minLength: 1, maxLength: 6 }),
      fc.option(delay, { freq: 2 }),
      fc.constantFrom(0, 3),
      async (statements, stopAt, latency) => {
        const { script, surface, bus, after, clock } = rig();
        const deliver = surface.input.bind(surface);
        if (latency)
          surface.input = async (...call) => (await Promise.all([deliver(...call), clock.sleep(latency)]))[0];
        if (stopAt !== null) after(stopAt, () => bus.stop());
        await script(statements.join("\n"));
        expect([...surface.down]).toEqual([]);
        const presses = () => surface.inputs.filter((input) => !input.startsWith("up"));
        const atEnd = presses();
        await clock.advance(10_000);
        expect(presses()).toEqual(atEnd);
        expect(bus.active).toEqual({ channels: [], held: [] });
        expect(clock.pending).toBe(0);
      },
    ),
    SEEDED,
  );
});

test("memory is flat over 100,000 statements", async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const surface = new MemorySurface();
  const bus = createBus({ surface });
  const heap: number[] = [];
  let caughtUp: () => void;
  bus.register("mark", () => caughtUp());
  async function* text() {
    for (let thousand = 1; thousand <= 100; thousand++) {
      const ran = new Promise<void>((resolve) => {
        caughtUp = resolve;
      });
      yield `${`k a; set x ${thousand}; { m $x 1 }; k "$x"\n`.repeat(250)}mark\n`;
      await ran;
      surface.log.length = 0;
      // The report's results rise and fall with a period of 5,000.
      if (thousand !== 20 && thousand !== 100) continue;
      collect();
      heap.push(process.memoryUsage().heapUsed);
    }
  }
  expect((await bus.stream(text(), { raw: true })).ok).toBe(true);
  expect(heap[1] - heap[0]).toBeLessThan(3e6);
  expect(bus.history).toHaveLength(1000);
});
