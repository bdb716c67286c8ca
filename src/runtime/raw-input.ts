import type { Found } from "../elements/queries.ts";
import type { Context } from "./context.ts";
import type { Outcome, RawInput } from "./surface.ts";
import { delivering, permitOf } from "./targeting.ts";

type Press = Extract<RawInput, { down: boolean }>;

/** Long enough for a game that looks at the keyboard once a frame. */
export const TAP_MS = 50;

function holdId(press: Press): string {
  return press.kind === "key" ? `key ${press.key}` : `button ${press.button}`;
}

/**
 * Sends keyboard and mouse input, after the release of a key that this queue tapped. Each press is on record before it
 * is sent, so that it is let go even if the delivery fails half way.
 */
export async function sendInput(context: Context, input: RawInput[], confirmed?: Found[]): Promise<Outcome> {
  const { world, queue } = context;
  const { held, surface } = world;
  context.signal.throwIfAborted();
  const events = [...(queue.tap?.cut() ?? []), ...input];
  const endsUp = new Map<string, boolean>();
  for (const event of events) {
    if (!("down" in event)) continue;
    endsUp.set(holdId(event), !event.down);
    const release = (): unknown => surface.input([{ ...event, down: false }], { danger: [] });
    if (event.down) held.hold(holdId(event), queue, release, context.schedule);
  }
  const { presses } = held;
  const outcome = await delivering(context, () => surface.input(events, permitOf(context, confirmed)));
  for (const [id, up] of endsUp) if (up) held.forget(id, presses);
  return outcome;
}

/** Lets a pressed key come up after `TAP_MS`, or sooner if its queue sends more input. */
export function releaseLater(context: Context, press: Press): void {
  const { world, queue } = context;
  // The other side of `|` may have tapped a key at the same time.
  const releases = [...(queue.tap?.cut() ?? []), { ...press, down: false }] as Press[];
  let finish: () => void;
  const released = new Promise<void>((resolve) => {
    finish = resolve;
  });
  const end = (): Press[] => {
    cancel();
    queue.tap = undefined;
    return releases.filter((release) => world.held.has(holdId(release)));
  };
  const cancel = world.clock.at(world.clock.now() + TAP_MS, () => {
    const events = end();
    for (const event of events) world.held.forget(holdId(event));
    if (events.length)
      world.surface.input(events, { danger: permitOf(context).danger, trailing: true }).then(finish, finish);
    else finish();
  });
  queue.tap = {
    released,
    cut(): RawInput[] {
      finish();
      return end();
    },
  };
}
