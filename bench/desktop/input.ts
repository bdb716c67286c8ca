import { deepStrictEqual } from "node:assert";
import { join } from "node:path";
import { until } from "../../test/desktop/support/session.ts";
import { type Contender, race, summarise } from "../support/measure.ts";
import { installPeer } from "../support/peers.ts";
import { figure, printTable, printTimings } from "../support/report.ts";
import { converse, type Stage, wallMs } from "./stage.ts";

const SENTENCE = "The quick brown fox, aged 12, jumps over the lazy dog. Why? Nobody knows; ask Ada! ";
const LINE = SENTENCE.repeat(13).slice(0, 1000);

function robotOf({ session }: Stage): ReturnType<typeof converse<{ startedAt: number; ms: number }>> {
  return converse(session, process.execPath, [join(import.meta.dirname, "robot.cjs"), installPeer("robotjs@0.9.1")]);
}

export async function benchClick(stage: Stage): Promise<void> {
  const { app, bus, session } = stage;
  const robot = robotOf(stage);
  await app.open([{ key: "pad", kind: "button", name: "Pad" }]);
  const [x = 0, y = 0] = `${await bus.dispatch({ type: "wf", target: "Pad" })}`.match(/\d+/g)?.map(Number) ?? [];
  const at = (round: number, who: number): number => x + (round % 20) * 4 + who * 20 - 100;
  let clicks = 0;
  const check = async (): Promise<void> => {
    clicks++;
    // Asking the app is what paces the rounds, so a click that is still on its way is waited for with no pause.
    for (let tries = 0; (await app.clicks()).length < clicks; tries++)
      deepStrictEqual(tries < 5000, true, `click ${clicks} was lost`);
  };
  const contenders: Contender[] = [
    { name: "CLX, `m X Y c` as text", run: (round) => bus.run(`m ${at(round, 0)} ${y} c`), check },
    {
      name: "CLX, as a command",
      run: (round) => bus.dispatch({ type: "m", x: at(round, 1), y, action: "click" }),
      check,
    },
    {
      name: "robotjs, no delay",
      selfTimed: true,
      run: async (round) => (await robot.ask({ x: at(round, 2), y, waits: true })).ms,
      check,
    },
    {
      name: "robotjs, not waiting for the server",
      selfTimed: true,
      run: async (round) => (await robot.ask({ x: at(round, 4), y })).ms,
      check,
    },
    {
      name: "xdotool",
      rounds: 20,
      run: (round) => session.run("xdotool", "mousemove", `${at(round, 3)}`, `${y}`, "click", "--delay", "0", "1"),
      check,
    },
  ];
  printTimings(
    "Desktop: a move and a click, until the X server has them",
    await race(contenders, { rounds: 150, warmUp: 50, restMs: 2 }),
  );
  await session.end(robot.child);
}

export async function benchTyping(stage: Stage): Promise<void> {
  const { app, bus, session } = stage;
  const robot = robotOf(stage);
  for (const [shape, text] of [
    ["one line", LINE],
    ["lines of 60", LINE.replace(/(.{59})./g, "$1\n")],
  ] as const) {
    const wrong = new Set<string>();
    const contender = (name: string, type: () => Promise<number>): Contender => ({
      name,
      selfTimed: true,
      before: () => app.open([{ key: "area", kind: "area", name: "Area" }]),
      async run(): Promise<number> {
        const startedAt = await type();
        // A peer that drops characters never reaches the end, so a second with no more counts too.
        await until("the typing to end", async () => {
          const { length } = await app.value("area");
          const idleMs = wallMs() - (await app.ask<number>("log", "typedAt")) * 1000;
          return length >= text.length || (length > 0 && idleMs > 1000);
        });
        if ((await app.value("area")) !== text) wrong.add(name);
        return (await app.ask<number>("log", "typedAt")) * 1000 - startedAt;
      },
    });
    const from = (work: () => Promise<unknown>) => async (): Promise<number> => {
      const start = wallMs();
      await work();
      return start;
    };
    const timings = await race(
      [
        contender(
          "CLX",
          from(() => bus.dispatch({ type: "k", text })),
        ),
        contender("robotjs, no delay", async () => (await robot.ask({ text })).startedAt),
        contender(
          "xdotool, no delay",
          from(() => session.run("xdotool", "type", "--delay", "0", text)),
        ),
      ],
      { rounds: 3, warmUp: 1, restMs: 50 },
    );
    const marked = timings.map((timing) => ({
      ...timing,
      name: timing.name + (wrong.has(timing.name) ? " (wrong text)" : ""),
    }));
    printTimings(`Desktop: typing 1,000 characters as ${shape}, until the app has them`, marked);
  }
  await session.end(robot.child);
}

export async function benchTiming({ bus }: Stage): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const statement of ["w 20ms", "m ~900 500 20ms"]) {
    const errors: number[] = [];
    for (let round = 0; round < 200; round++) {
      const { results } = await bus.run(`m 800 400; ? time; ${statement}`);
      errors.push(Math.abs((results.at(-1)?.tookMs ?? 0) - 20));
    }
    const { median, p99, rounds } = summarise(statement, errors);
    rows.push([`\`${statement}\``, figure(median), figure(p99), rounds]);
  }
  printTable(
    "Desktop: how far a timed statement is from its time",
    ["Statement", "Median ms", "p99 ms", "Rounds"],
    rows,
  );
}
