import { spawn } from "node:child_process";
import { getPriority, setPriority } from "node:os";
import { fold } from "../elements/text.ts";
import type { Resolved } from "../language/commands.ts";
import { nearest } from "../language/nearest.ts";
import { printDuration } from "../language/numbers.ts";
import { show } from "../language/strings.ts";
import type { Context } from "../runtime/context.ts";
import { CommandError } from "../runtime/errors.ts";
import { deadlineOf } from "../runtime/timing.ts";
import { focusWindow, type Tools } from "./actions.ts";
import { type DeskWindow, troubleWith } from "./desk.ts";
import { desktopEntries, type InstalledApp, kindOf, systemApp } from "./installed-apps.ts";
import type { Environment } from "./window-system.ts";

/** Apps take longer to start than anything else that is waited for. */
const LIMIT_MS = 30_000;
/** How long after its window an app may take to join the accessibility bus. */
const TREE_MS = 5000;
const MAX_CHOICES = 60;
/** What makes each toolkit expose its tree. */
const ACCESSIBLE: Environment = {
  ACCESSIBILITY_ENABLED: "1",
  GNOME_ACCESSIBILITY: "1",
  QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1",
  NO_AT_BRIDGE: undefined,
  GTK_A11Y: undefined,
};

async function findApp(name: string, env: Environment): Promise<InstalledApp> {
  const apps =
    process.platform === "linux"
      ? await desktopEntries(env)
      : [systemApp(name, process.platform)].filter((app) => !!app);
  // Several entries may run one program; the one that is named for it is the app itself.
  const rank = ({ names }: InstalledApp): number => names.indexOf(fold(name));
  const [named] = apps.filter((one) => fold(name) && rank(one) >= 0).sort((a, b) => rank(a) - rank(b));
  const listed = apps.filter(({ kinds, terminal }) => kinds && !terminal);
  const alike = listed.filter(({ kinds }) => kinds?.includes(kindOf(name)));
  const app = named ?? (alike.length === 1 ? alike[0] : undefined);
  if (app?.terminal) throw new CommandError("failed", `${show(app.title)} runs only inside a terminal`);
  if (app) return app;
  // A model cannot see the menu of apps, so the answer must let it choose.
  const titles = listed.map(({ title }) => title).sort();
  const partly = titles.filter((title) => fold(title).includes(fold(name)));
  const near = [alike.map(({ title }) => title), nearest(name, titles), partly].find(({ length }) => length);
  const choices = (near ?? titles).slice(0, MAX_CHOICES).map((title) => show(title));
  const advice = near
    ? `; did you mean ${choices.join(" or ")}?`
    : titles.length
      ? `; there are ${choices.join(" ")}`
      : "";
  throw new CommandError("missing", `no installed app is named ${show(name)}${advice}`);
}

/** Starts it apart from this process, so that it stays when we end. `failure` says why it ended, if it did so badly. */
function start(app: InstalledApp, env: Environment, wake: () => void): { pid?: number; failure?: string } {
  const [program = "", ...args] = app.command;
  const child = spawn(program, args, {
    env: { ...env, ...ACCESSIBLE, ...app.env },
    cwd: env.HOME,
    stdio: "ignore",
    detached: true,
    windowsHide: !!app.env,
  });
  const started: { pid?: number; failure?: string } = { pid: child.pid };
  const fail = (failure: string): void => {
    started.failure = failure;
    wake();
  };
  child.on("error", (error) => fail(`could not be started: ${error.message}`));
  child.on(
    "exit",
    (code, signal) => code === 0 || fail(`ended with ${signal ?? `code ${code}`} before it showed a window`),
  );
  child.unref();
  if (child.pid && getPriority() < 0) setPriority(child.pid, 0);
  return started;
}

/** Raises an installed app, or starts it with accessibility on, and waits for its window. */
export async function launch(
  { app: name, timeout = LIMIT_MS }: Resolved<"launch">,
  context: Context,
  tools: Tools,
  env: Environment,
): Promise<string> {
  const { view } = tools;
  const { changes } = view.probe;
  const { clock } = context.world;
  const deadline = deadlineOf(context, timeout);
  const app = await findApp(name, env);
  const windows = (): Promise<DeskWindow[]> => view.reread(() => view.mirror.windows.map(({ window }) => window));
  const named = ({ app: own, system }: DeskWindow): boolean =>
    [own, system?.app].some((one) => !!one && app.names.includes(fold(one)));
  const started = (await windows()).some(named)
    ? undefined
    : start(app, context.world.secrets.withheldFrom(env), () => view.mirror.changed());
  changes.mark();
  for (let treeBy = Infinity; ; ) {
    changes.listen();
    const { version } = changes;
    const window = (await windows()).find((one) => named(one) || (!!one.pid && one.pid === started?.pid));
    context.signal.throwIfAborted();
    if (window) treeBy = Math.min(treeBy, deadline, clock.now() + (started ? TREE_MS : 0));
    if (window && (window.own || clock.now() >= treeBy)) {
      await focusWindow(tools, window);
      const trouble = troubleWith(window);
      if (trouble) context.note(trouble);
      context.world.lastInput = clock.now();
      return `window ${show(window.node.name)}`;
    }
    if (!window && started?.failure) throw new CommandError("failed", `${show(app.title)} ${started.failure}`);
    if (clock.now() >= deadline)
      throw new CommandError("timeout", `${show(app.title)} showed no window after ${printDuration(timeout)}`);
    await changes.passed(version);
  }
}
