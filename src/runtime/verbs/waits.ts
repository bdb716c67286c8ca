import { type Point, showPoint } from "../../elements/geometry.ts";
import type { Expectation, Found, Met, Problem } from "../../elements/queries.ts";
import { showSelector } from "../../elements/verdicts.ts";
import type { Condition, Resolved } from "../../language/commands.ts";
import { printDuration } from "../../language/numbers.ts";
import { show } from "../../language/strings.ts";
import { within } from "../clock.ts";
import type { Context, Handlers } from "../context.ts";
import { CommandError } from "../errors.ts";
import { ONCE, selectorOf } from "../targeting.ts";
import { DEFAULT_LIMIT_MS, deadlineOf, pause } from "../timing.ts";
import { watchPixels } from "./pixels.ts";

/** How long after the last input a thing that is to vanish may take to appear. */
const APPEAR_MS = 300;

function expectationOf({ target, not, op, value }: Condition<number>, context: Context): Expectation {
  if (op === "to_have_count" && !/^\d+$/.test(value ?? ""))
    throw new CommandError("failed", `${show(`${value}`)} is not a count`);
  return { selector: selectorOf(target, context), not, op, value };
}

function until(
  expectation: Expectation | "change",
  deadline: number,
  context: Context,
): Promise<Found | Met | Problem> {
  const { clock, finder } = context.world;
  return within(clock, deadline, context.signal, (signal) => finder.until(expectation, signal));
}

/** Tests a condition once, for `if` and `while`. */
export async function holds(condition: Condition<number>, context: Context): Promise<boolean> {
  const { surface, finder } = context.world;
  await surface.settle("requests", context.signal);
  const seen = await finder.until(expectationOf(condition, context), ONCE);
  if ("problem" in seen && seen.code === "ambiguous") throw new CommandError(seen.code, seen.problem);
  return !("problem" in seen);
}

function awaitDownload(deadline: number, { world, signal }: Context): Promise<string | undefined> {
  const { surface, clock } = world;
  if (!surface.nextDownload) throw new CommandError("unsupported", `the ${surface.kind} surface cannot see downloads`);
  return within(clock, deadline, signal, (limit) => surface.nextDownload?.(limit) as Promise<string | undefined>);
}

/** A match's position is for the next statement to use, and what was awaited is what the producer wants to see. */
async function bringIntoView({ pin, point }: Found, { world }: Context): Promise<Point | undefined> {
  const shown = await world.surface.find({ pin }, "hover", ONCE, { explain: false });
  return "problem" in shown ? point : shown.point;
}

async function waitFor(command: Resolved<"wf"> | Resolved<"wait_for">, context: Context): Promise<string> {
  const { world, queue } = context;
  const { type, timeout = DEFAULT_LIMIT_MS } = command;
  const deadline = deadlineOf(context, timeout);
  const timedOut = (problem: string): CommandError => {
    // What follows a `try wf` must not act on an earlier wait's match.
    queue.last = undefined;
    const after = ` after ${printDuration(timeout)}`;
    const text = problem.includes(" not found") ? problem.replace(/ not found(?=;|$)/, `$&${after}`) : problem + after;
    return new CommandError("timeout", `[TIMEOUT ${type}] ${text}`);
  };
  if (command.type === "wf" && command.pixels) {
    const [x = 0, y = 0, width = 1, height = 1] = command.region ?? [];
    if (await watchPixels({ x, y, width, height }, command.pixels, deadline, context))
      return `[OK wf] px ${command.pixels}`;
    throw timedOut(
      command.pixels === "change" ? "the pixels had not changed" : `the pixels were not ${command.pixels}`,
    );
  }
  if (command.type === "wf" && command.event === "download") {
    const path = await awaitDownload(deadline, context);
    if (path === undefined) throw timedOut("no download finished");
    return path;
  }
  // Requests are not waited out: what is awaited may be on screen only while they run.
  await within(world.clock, deadline, context.signal, (signal) => world.surface.settle("navigation", signal));
  const expectation = command.target === undefined ? "change" : expectationOf(command as Condition<number>, context);
  if (expectation !== "change" && expectation.not && !expectation.op) {
    const appearBy = Math.min(deadline, world.lastInput + APPEAR_MS);
    const present = { selector: expectation.selector };
    const seen = await (appearBy > world.clock.now()
      ? until(present, appearBy, context)
      : world.finder.until(present, ONCE));
    if ("problem" in seen) return `[OK ${type}] ${showSelector(expectation.selector)} is absent; it never appeared`;
  }
  const seen = await until(expectation, deadline, context);
  if ("problem" in seen) throw timedOut(seen.problem);
  if (expectation === "change") return `[OK ${type}] changed`;
  if ("met" in seen)
    return `[OK ${type}] ${showSelector(expectation.selector)} ${expectation.op ? "passes" : "is gone"}`;
  const point = type === "wf" && seen.offScreen && !queue.channel ? await bringIntoView(seen, context) : seen.point;
  queue.last = { pin: seen.key ? seen.pin : undefined, point };
  return `[OK ${type}] matched: ${seen.role} ${show(world.secrets.mask(seen.name))}${point ? ` ${showPoint(point)}` : ""}`;
}

async function expect(command: Resolved<"expect">, context: Context): Promise<void> {
  await context.world.surface.settle("requests", context.signal);
  const seen = await until(expectationOf(command, context), deadlineOf(context, command.timeout), context);
  if ("problem" in seen) throw new CommandError(seen.code, seen.problem);
}

function wait({ ms }: Resolved<"w" | "wait">, context: Context): Promise<void> {
  return pause(context, ms);
}

export const waitVerbs: Handlers = { w: wait, wait, wf: waitFor, wait_for: waitFor, expect };
