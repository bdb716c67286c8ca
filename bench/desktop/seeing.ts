import { match } from "node:assert";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { findBrowser } from "../../src/browser/find-browser.ts";
import { openDesktop } from "../../src/entries/desktop.ts";
import type { Bus } from "../../src/runtime/bus.ts";
import { type Contender, race } from "../support/measure.ts";
import { printTimings } from "../support/report.ts";
import { converse, type Stage, wallMs } from "./stage.ts";

const POLL_MS = 200;
const PAGE = "file:///usr/share/doc/python3.11/html/library/subprocess.html";
const QUIET_BROWSER =
  "--disable-gpu --no-first-run --disable-background-networking --disable-component-update --disable-sync --password-store=basic";

export async function benchDialog({ app, bus }: Stage): Promise<void> {
  const rounds = 16;
  await app.open([{ key: "text", kind: "text", name: "Waiting" }]);
  const contender = (name: string, wait: () => Promise<unknown>): Contender => ({
    name,
    selfTimed: true,
    async run(round: number): Promise<number> {
      // The dialog comes at each phase of the poll in turn.
      await app.ask("change", [
        { key: "text", dialog: "Sure?", afterMs: 20 + Math.round(((round % rounds) * POLL_MS) / rounds) },
      ]);
      await wait();
      const seenAt = wallMs();
      await bus.run('click btn "Confirm"; expect !window "Sure?"');
      return seenAt - (await app.ask<number>("log", "mappedAt")) * 1000;
    },
  });
  const poll = async (): Promise<void> => {
    while (!(await bus.run('try expect btn "Confirm" 1ms')).results[0]?.ok) await sleep(POLL_MS);
  };
  const contenders = [
    contender("CLX, `wf`", () => bus.run('wf btn "Confirm"')),
    contender("The same reader, polling each 200 ms", poll),
  ];
  printTimings(
    "Desktop: from a dialog's mapping to its button being found",
    await race(contenders, { rounds, warmUp: 2 }),
  );
}

export async function benchLook({ bus, session, app }: Stage): Promise<void> {
  await session.end(app.process);
  const browser = [
    ...QUIET_BROWSER.split(" "),
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--user-data-dir=profile",
    "--window-size=1400,1000",
    PAGE,
  ];
  if (process.getuid?.() === 0) browser.unshift("--no-sandbox");
  const subjects = [
    { title: "GTK's widget factory", command: "gtk3-widget-factory", args: [], shows: "checkbutton" },
    {
      title: "Chromium on a long page",
      command: findBrowser() as string,
      args: browser,
      shows: "Subprocess management",
    },
  ];
  for (const { title, command, args, shows } of subjects) {
    const subject = session.start(command, args, { env: { ...session.env, ACCESSIBILITY_ENABLED: "1" } });
    await bus.run(`wf "${shows}" 60s`);
    await sleep(1000);
    const look = async (on: Bus): Promise<void> => match(`${await on.dispatch({ type: "look" })}`, new RegExp(shows));
    const walker = converse<{ nodes: number; ms: number }>(session, "/usr/bin/python3", [
      join(import.meta.dirname, "walk.py"),
    ]);
    const name = command.startsWith("gtk") ? command : "Chromium";
    let nodes = 0;
    let fresh: Bus;
    const timings = await race(
      [
        // After a pause, nothing is taken on trust.
        { name: "CLX, after a pause", before: () => sleep(1100), run: () => look(bus) },
        { name: "CLX, straight after input", before: (round) => bus.run(`m ${round} 0`), run: () => look(bus) },
        {
          name: "CLX, the first on a new connection",
          before: async () => {
            fresh = await openDesktop({ env: session.env });
            await sleep(200);
          },
          run: () => look(fresh),
          check: () => fresh.close(),
        },
        {
          name: "pyatspi walk",
          selfTimed: true,
          rounds: 1,
          run: async () => {
            const walk = await walker.ask(name);
            nodes = walk.nodes;
            return walk.ms;
          },
        },
      ],
      { rounds: 5, warmUp: 1 },
    );
    printTimings(`Desktop: \`look\` at ${title}, ${nodes.toLocaleString("en-US")} nodes`, timings);
    await session.end(walker.child);
    if (command.startsWith("gtk")) await session.end(subject);
  }
}

/** Of the screen that the last `look` left: Chromium on a page of text. */
export async function benchScreenshot({ bus, session }: Stage): Promise<void> {
  const contenders: Contender[] = [
    { name: "CLX, scaled to 1280, JPEG", run: () => bus.run("? screen image") },
    { name: "scrot, as it comes: not scaled, PNG", run: () => session.run("scrot", "-o", "shot.png") },
    { name: "scrot, not scaled, JPEG", run: () => session.run("scrot", "-o", "shot.jpg") },
    { name: "scrot, with a copy scaled to 1280", run: () => session.run("scrot", "-o", "-t", "1280x720", "shot.jpg") },
  ];
  printTimings("Desktop: a screenshot of 1920×1080", await race(contenders, { rounds: 9, warmUp: 2 }));
}
