import type { Found, Need, Query, Selector } from "../elements/queries.ts";
import type { Target } from "../language/commands.ts";
import { show } from "../language/strings.ts";
import { within } from "./clock.ts";
import type { Context } from "./context.ts";
import { CommandError, orThrow } from "./errors.ts";
import type { Action, Outcome, Permit } from "./surface.ts";
import { deadlineOf } from "./timing.ts";

/** A signal that lets the inspector try once. */
export const ONCE: AbortSignal = AbortSignal.abort();

export function selectorOf(target: Target<number>, context: Context): Selector {
  if (typeof target === "string") return { name: target };
  const { role, name, nth, last, in: scope } = target;
  const pin = last && context.queue.last?.pin;
  if (last && !pin) throw new CommandError("failed", "@last has no element: no wf has matched one on this queue");
  return { role, name, nth, pin, in: scope === undefined ? undefined : selectorOf(scope, context) };
}

/** Lets what the last input began finish, and then waits for the element to be ready. */
export async function locate(
  context: Context,
  selector: Selector,
  need: Need,
  limit?: number,
  extras?: Query,
): Promise<Found> {
  const { surface, finder, clock, durable } = context.world;
  await surface.settle("requests", context.signal);
  const find = (signal: AbortSignal): ReturnType<typeof surface.find> =>
    finder.find(selector, need, signal, { durable, ...extras });
  return orThrow(await within(clock, deadlineOf(context, limit), context.signal, find));
}

export function permitOf({ world, signal, speed }: Context, confirmed: Found[] = []): Permit {
  return { danger: world.policy.allows("danger") ? "all" : confirmed, signal, speed };
}

/** An element that is ready, and the permit to operate it. */
export interface Cleared {
  found: Found;
  confirmed: Found[];
}

/** Finds an element, unless it is `ready`, and if it is dangerous asks the host. The answer holds for that element and this action alone. */
export async function clear(
  context: Context,
  selector: Selector,
  need: Need,
  limit?: number,
  extras?: Query & { submits?: boolean; presses?: number },
  ready?: Found,
): Promise<Cleared> {
  const { policy, secrets } = context.world;
  const found = ready ?? (await locate(context, selector, need, limit, extras));
  context.durables.push(found.durable);
  if (!(found.facts.danger || (extras?.submits && found.facts.dangerousForm)) || policy.allows("danger"))
    return { found, confirmed: [] };
  const { role, name, group } = found;
  const what = `${role} ${show(name)} ${found.facts.danger ? "is marked as dangerous" : "is in a form with a dangerous action"}`;
  if (!policy.confirm)
    throw new CommandError("refused", `${what}, and nobody here can confirm it; it needs --allow danger`);
  const { source } = secrets.redact(context.written, context.source);
  // Each press of a double click may set it off.
  for (let left = extras?.presses ?? 1; left; left--) {
    const agreed = await policy.confirm({ ...secrets.mask({ role, name, group }), source, signal: context.signal });
    context.signal.throwIfAborted();
    if (agreed !== true) throw new CommandError("refused", `${what}, and the user declined`);
  }
  // The page has had time to change, and the answer was about what was there before.
  const again = await locate(context, { pin: found.pin }, need, limit, extras);
  return { found: again, confirmed: [again] };
}

/** Sends input by way of `deliver`, and keeps what the runtime needs to know of it. */
export async function delivering(context: Context, deliver: () => Promise<Outcome>): Promise<Outcome> {
  context.signal.throwIfAborted();
  try {
    const outcome = await deliver();
    if (outcome.note) context.note(outcome.note);
    return outcome;
  } finally {
    context.world.lastInput = context.world.clock.now();
  }
}

export function actOn(context: Context, { found, confirmed }: Cleared, action: Action): Promise<Outcome> {
  context.world.secrets.endTyping();
  return delivering(context, () => context.world.finder.act(found, action, permitOf(context, confirmed)));
}
