import { overlap, type Point } from "../../elements/geometry.ts";
import type { Found, Selector } from "../../elements/queries.ts";
import type { Resolved } from "../../language/commands.ts";
import { show } from "../../language/strings.ts";
import type { Context } from "../context.ts";
import { CommandError } from "../errors.ts";
import { sendInput } from "../raw-input.ts";
import type { RawInput } from "../surface.ts";
import { clear, locate, ONCE, selectorOf } from "../targeting.ts";
import { between, press } from "./mouse.ts";

/** Libraries begin a drag only after the pointer has moved a few pixels with the button down. */
const DRAG_START_PX = 8;
const DRAG_STEPS = [0.5, 0.9, 1];
const OVERSHOOT_PX = 3;

/** `refused`: the page began the drag, and then put all back. `unseen`: it showed nothing at any time. */
type Ending = "taken" | "refused" | "unseen";

/** The same element, whatever it is now called. */
function again({ pin }: Found): Selector {
  return { pin: { ...pin, role: undefined } };
}

/** All that a drag could be seen to change: what is listed, and where its two ends lie from each other. */
async function scene({ world: { surface } }: Context, ends: Found[]): Promise<string> {
  const lines = await surface.list({ all: true });
  const found = await Promise.all(ends.map((end) => surface.find(again(end), "show", ONCE, { explain: false })));
  const [a, b] = found.map((end) => ("box" in end ? end.box : undefined));
  return JSON.stringify([
    "problem" in lines || lines.map(({ role, name, facts }) => [role, name, facts?.value, facts?.checked]),
    a && b && [a.x - b.x, a.y - b.y].map(Math.round),
  ]);
}

async function carry(
  context: Context,
  source: Found,
  goal: Found,
  confirmed: Found[],
  limit?: number,
): Promise<Ending> {
  let dropped: boolean | undefined;
  const send = async (...events: RawInput[]): Promise<void> => {
    dropped = (await sendInput(context, events, confirmed)).dropped ?? dropped;
  };
  const from = (await locate(context, { pin: source.pin }, "hover", limit)).point as Point;
  const aim = goal.point as Point;
  const share = Math.min(1, DRAG_START_PX / (Math.hypot(aim.x - from.x, aim.y - from.y) || 1));
  await send(between(from, aim, 0));
  const before = await scene(context, [source, goal]);
  await send(press("left", true));
  await send(between(from, aim, share));
  // The goal may have to be scrolled to, and starting the drag may have moved it.
  const end = (await locate(context, again(goal), "hover", limit)).point as Point;
  // A list takes a drop at the very middle of an item as falling short of it.
  const past = 1 + OVERSHOOT_PX / Math.max(Math.hypot(end.x - from.x, end.y - from.y), DRAG_START_PX);
  for (const step of [...DRAG_STEPS, past, past]) await send(between(from, end, step));
  const during = await scene(context, [source, goal]);
  await send(press("left", false));
  if (dropped) return "taken";
  await context.world.surface.settle("quiet", context.signal);
  if ((await scene(context, [source, goal])) !== before) return "taken";
  return dropped === false || during !== before ? "refused" : "unseen";
}

/** The column that a title heads, unless the dragged element is already in it. */
async function columnUnder(context: Context, title: Found, source: Found): Promise<Found | undefined> {
  if (!/^(txt|heading)$/.test(title.role)) return undefined;
  const column = await context.world.surface.find(again(title), "show", ONCE, { holder: true });
  if ("problem" in column || column.key === title.key || !column.name.startsWith(title.name)) return undefined;
  return column.box && source.box && !overlap(column.box, source.box) ? column : undefined;
}

export async function drag({ target, to, timeout }: Resolved<"drag">, context: Context): Promise<void> {
  const from = await clear(context, selectorOf(target, context), "hover", timeout);
  const onto = await clear(context, selectorOf(to, context), "show", timeout);
  const [source, goal, confirmed] = [from.found, onto.found, [...from.confirmed, ...onto.confirmed]];
  let ending = await carry(context, source, goal, confirmed, timeout);
  const column = ending === "refused" && (await columnUnder(context, goal, source));
  if (column) ending = await carry(context, source, column, confirmed, timeout);
  if (ending === "refused")
    throw new CommandError("failed", `${show(goal.name)} did not take the drop: ${show(source.name)} is where it was`);
  if (ending === "unseen") context.note("nothing listed has changed, so the drag may have done nothing");
}
