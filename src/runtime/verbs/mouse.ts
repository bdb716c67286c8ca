import type { Point } from "../../elements/geometry.ts";
import type { MouseButton, Resolved } from "../../language/commands.ts";
import type { Context } from "../context.ts";
import { CommandError } from "../errors.ts";
import { sendInput } from "../raw-input.ts";
import type { RawInput } from "../surface.ts";
import { actOn, clear, locate, selectorOf } from "../targeting.ts";
import { glide, pause } from "../timing.ts";

/** Libraries begin a drag only after the pointer has moved a few pixels with the button down. */
const DRAG_START_PX = 8;
const DRAG_STEPS = [0.5, 0.9, 1];
const OVERSHOOT_PX = 3;

function between(from: Point, to: Point, share: number): RawInput {
  return { kind: "move", x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

function press(button: MouseButton, down: boolean, count: number = 1): RawInput {
  return { kind: "button", button, down, count };
}

/** The presses and releases of a single, double or triple click. */
export function clicks(button: MouseButton, count: number): RawInput[] {
  return Array.from({ length: count }, (_, index) => [
    press(button, true, index + 1),
    press(button, false, index + 1),
  ]).flat();
}

async function destination({ x, y, image, last }: Resolved<"m">, context: Context): Promise<Point | undefined> {
  if (last) {
    const { pin, point } = context.queue.last ?? {};
    return point && !pin ? point : (await locate(context, selectorOf({ last }, context), "hover")).point;
  }
  if (x === undefined || y === undefined) return undefined;
  if (!image) return { x, y };
  if (!context.world.picture)
    throw new CommandError("failed", "@img has no image to read from; take one with ? screen");
  const { region, width, height } = context.world.picture;
  if (x > width || y > height) throw new CommandError("failed", `${x},${y} is outside the ${width}x${height} image`);
  return { x: region.x + (x * region.width) / width, y: region.y + (y * region.height) / height };
}

async function glideTo(to: Point, relative: boolean, ms: number, context: Context): Promise<void> {
  const from = await context.world.surface.pointer();
  const moved = { x: 0, y: 0 };
  await glide(context, ms, (share) => {
    if (!relative) return sendInput(context, [between(from, to, share)]);
    // Whole pixels, so that a surface that rounds each step still ends in the right place.
    const step = { x: Math.round(to.x * share) - moved.x, y: Math.round(to.y * share) - moved.y };
    moved.x += step.x;
    moved.y += step.y;
    return step.x || step.y ? sendInput(context, [{ kind: "move", relative, ...step }]) : undefined;
  });
}

export async function m(command: Resolved<"m">, context: Context): Promise<void> {
  const { action, button = "left", count = 1, duration, relative, scroll, sideways = 0, last } = command;
  if (last && action === "click" && !duration && context.queue.last?.pin) {
    if (context.queue.tap) await sendInput(context, []);
    const cleared = await clear(context, selectorOf({ last }, context), "click", undefined, {
      acting: true,
      presses: count,
    });
    await actOn(context, cleared, { kind: "click", button, count });
    return;
  }
  if (action) context.world.secrets.endTyping();
  const to = await destination(command, context);
  const events: RawInput[] = [];
  if (to && duration) await glideTo(to, !!relative, duration, context);
  else if (to) events.push({ kind: "move", relative, ...to });
  if (scroll !== undefined) events.push({ kind: "wheel", x: sideways, y: -scroll || 0 });
  else if (action && action !== "up" && !to && duration) {
    for (const [index, event] of clicks(button, count).entries()) {
      if (index % 2) await pause(context, duration);
      await sendInput(context, [event]);
    }
  } else if (action) events.push(...(action === "click" ? clicks(button, count) : [press(button, action === "down")]));
  if (events.length) await sendInput(context, events);
}

export async function drag({ target, to, timeout }: Resolved<"drag">, context: Context): Promise<void> {
  const source = await clear(context, selectorOf(target, context), "hover", timeout);
  const goal = await clear(context, selectorOf(to, context), "show", timeout);
  const confirmed = [...source.confirmed, ...goal.confirmed];
  const from = (await locate(context, { pin: source.found.pin }, "hover", timeout)).point as Point;
  const aim = goal.found.point as Point;
  const share = Math.min(1, DRAG_START_PX / (Math.hypot(aim.x - from.x, aim.y - from.y) || 1));
  await sendInput(context, [between(from, aim, 0), press("left", true)], confirmed);
  await sendInput(context, [between(from, aim, share)], confirmed);
  // The goal may have to be scrolled to, and starting the drag may have moved it.
  const end = (await locate(context, { pin: { ...goal.found.pin, role: undefined } }, "hover", timeout)).point as Point;
  // A list takes a drop at the very middle of an item as falling short of it.
  const past = 1 + OVERSHOOT_PX / Math.max(Math.hypot(end.x - from.x, end.y - from.y), DRAG_START_PX);
  for (const step of [...DRAG_STEPS, past, past]) await sendInput(context, [between(from, end, step)], confirmed);
  await sendInput(context, [press("left", false)], confirmed);
}
