import type { Point } from "../../elements/geometry.ts";
import type { MouseButton, Resolved } from "../../language/commands.ts";
import type { Context } from "../context.ts";
import { CommandError } from "../errors.ts";
import { sendInput } from "../raw-input.ts";
import type { RawInput } from "../surface.ts";
import { actOn, clear, locate, selectorOf } from "../targeting.ts";
import { glide, pause } from "../timing.ts";

export function between(from: Point, to: Point, share: number): RawInput {
  return { kind: "move", x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

export function press(button: MouseButton, down: boolean, count: number = 1): RawInput {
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
