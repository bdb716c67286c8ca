import { fork } from "node:child_process";
import { resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { onAbort } from "../../runtime/clock.ts";
import { messageOf, SetupError } from "../../runtime/errors.ts";
import { EXIT, exitCodeOf } from "../exit.ts";
import { variables } from "../flags.ts";
import { addSessionFlag, type SessionFlags } from "../on-surface.ts";
import { print, showStatus, tell } from "../output.ts";
import { sessionName, sessionNames, wordsFor } from "../session/address.ts";
import { reach } from "../session/client.ts";
import { addSurfaceFlags, openSurface, orBlank } from "../surface-flags.ts";
import { withBus } from "../with-bus.ts";

interface Flags extends SessionFlags {
  idle: number;
  list?: boolean;
  var?: Record<string, string>;
}

/** What the session's process tells the command that started it. */
type Started = { screen: string } | { error: string; code: number };

/** Set in the environment of the process that holds the session. */
const HOLDS = "CLX_HOLDS_SESSION";
const UNITS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000 };
const LONGEST_IDLE_MS = 500 * 3_600_000;

const EXAMPLES = `
It prints what is on screen. Later commands that name no surface use this one, with its refs, variables and policy.

Examples:
  clx open --url http://localhost:3000
  clx run --changes -e 'fill Search acme; k ret'
  clx close`;

function duration(value: string): number {
  const [, number, unit = ""] = /^(\d*\.?\d+)([smh])$/.exec(value) ?? [];
  const ms = value === "0" ? 0 : Number(number) * Number(UNITS[unit]);
  if (!(ms <= LONGEST_IDLE_MS))
    throw new InvalidArgumentError("Write it as 90s, 30m or 8h, up to 500h, or 0 for never.");
  return ms;
}

/** The session's own process. Its clients work in other folders, so its paths are made whole. */
async function hold(name: string, flags: Flags): Promise<void> {
  delete process.env[HOLDS];
  const { SessionHost } = await import("../session/host.ts");
  const report = (started: Started): void => {
    if (process.connected) process.send?.(started, () => process.connected && process.disconnect());
  };
  const { out, saveStorage } = flags;
  const settled = { ...orBlank(flags), out: out && resolve(out), saveStorage: saveStorage && resolve(saveStorage) };
  let screen = "";
  const open = async (): ReturnType<typeof openSurface> => {
    const bus = await openSurface(settled, { vars: flags.var, scripts: "." });
    screen = (await bus.observe().catch(() => undefined))?.text ?? "";
    // The folder that it was started in may be removed.
    process.chdir("/");
    return bus;
  };
  await withBus(
    () => SessionHost.start(name, { idleMs: flags.idle, out: settled.out }, open),
    async (host) => {
      // Nobody knows of a session whose `clx open` was interrupted.
      if (!process.connected) return EXIT.interrupted;
      report({ screen });
      return new Promise((resolve) => onAbort(host.over, () => resolve(EXIT.ok)));
    },
  ).catch((error) => report({ error: messageOf(error), code: exitCodeOf(error) }));
}

async function list(): Promise<void> {
  for (const name of sessionNames()) {
    const socket = await reach(name);
    if (typeof socket === "string") continue;
    socket.destroy();
    print(name);
  }
}

async function open(flags: Flags): Promise<void> {
  if (flags.list) return list();
  const name = sessionName(flags.session);
  if (process.env[HOLDS] && process.send) return hold(name, flags);
  showStatus("opening");
  const child = fork(process.argv[1] as string, process.argv.slice(2), {
    detached: true,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    env: { ...process.env, [HOLDS]: "1" },
  });
  const started = await new Promise<Started>((resolve, reject) => {
    const died = (): void => resolve({ error: "the session's process ended at once", code: EXIT.failed });
    child.once("message", resolve).once("disconnect", died).once("error", reject);
  });
  showStatus();
  child.unref();
  if ("error" in started) throw new (started.code === EXIT.usage ? SetupError : Error)(started.error);
  const { session, flag } = wordsFor(name);
  tell(`${session} is open. Use it with clx run${flag} -e '…', and end it with clx close${flag}`);
  if (started.screen) print(started.screen);
}

export function define(command: Command): void {
  addSessionFlag(command)
    .description("Hold a surface open in the background: with no --url, a blank browser.")
    .option("--var <NAME=VALUE>", "set $NAME", variables)
    .option("--list", "open nothing, and name the sessions that are open")
    .addOption(
      command
        .createOption("--idle <time>", "end after this long without a command; 0 is never")
        .argParser(duration)
        .default(duration("30m"), "30m"),
    );
  addSurfaceFlags(command).addHelpText("after", EXAMPLES).action(open);
}
