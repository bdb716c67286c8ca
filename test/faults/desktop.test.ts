import { expect, onTestFinished, test } from "vitest";
import { Sway } from "../../src/desktop/wlroots/sway.ts";
import { openDesktop } from "../../src/entries/desktop.ts";
import { start } from "../cli/clx.ts";
import { Session, until } from "../desktop/support/session.ts";
import { holdWatchdogs, hurried } from "./hurry.ts";

async function using(starting) {
  const session = await starting;
  onTestFinished(() => session.close());
  return session;
}

/** Stops one of the session's programs, and gives what lets it go on. */
function stall(session, program) {
  const child = session.child(program);
  child.kill("SIGSTOP");
  onTestFinished(() => void child.kill("SIGCONT"));
  return () => child.kill("SIGCONT");
}

const bare = () => using(Session.x11({ accessible: false, manager: false }));
const released = (session) => until("the release", async () => !(await session.held()).length);

test("an X server that ends takes the command with it", async () => {
  const session = await bare();
  const run = start(["run", "--desktop", "-e", "m 5 5 d; w 600s; m 9 9"], { env: session.env });
  await until("the wait", () => run.stderr.includes("> w 600s"));
  await session.end(session.child("Xvfb"));
  expect(await run.ended).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/error: w 600s: the desktop session has ended\nnot run: m 9 9\n$/),
  });
});

test("an X server that hangs fails each statement, and has nothing held once it is back, even after a close", async () => {
  const session = await bare();
  holdWatchdogs();
  const bus = await openDesktop({ env: session.env });
  await bus.run("k d:shift; m 5 5 d");
  let resume = stall(session, "Xvfb");
  for (const statement of ["m 9 9", "k a", 'k "text"', "? screen", "wf px 0 0 2 2 light 0"])
    expect(await hurried(bus.run(statement)), statement).toMatch(/the display is not responding/);
  resume();
  await released(session);
  await bus.run("k d:shift; m 20 30 d");
  expect(await session.held()).toEqual(["key[50]", "button[1]"]);
  resume = stall(session, "Xvfb");
  await hurried(bus.close());
  resume();
  await released(session);
});

test("an accessibility bus that dies is named, and input still works", async () => {
  const session = await using(Session.x11({ manager: false }));
  const bus = await openDesktop({ env: session.env });
  onTestFinished(() => bus.close());
  await bus.run("look");
  const waiting = bus.run("wf Nothing 0").catch((error) => error.message);
  await session.end(session.child("/usr/libexec/at-spi-bus-launcher"));
  expect(await waiting).toMatch(/the accessibility bus has failed/);
  await bus.run("m 12 34");
  expect(await session.run("xdotool", "getmouselocation")).toContain("x:12 y:34");
});

test("a compositor that hangs fails the question, and its late answer is not taken for the next one's", async () => {
  const session = await using(Session.sway());
  holdWatchdogs();
  const sway = await Sway.open(session.env.SWAYSOCK, () => {});
  onTestFinished(() => sway.close());
  const resume = stall(session, "sway");
  expect(await hurried(sway.activate(1))).toBe("the compositor is not responding");
  resume();
  expect(await sway.windows({ x: 0, y: 0 })).toEqual([]);
});
