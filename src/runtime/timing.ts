import { sleepUntil } from "./clock.ts";
import type { Context } from "./context.ts";

export const DEFAULT_LIMIT_MS = 5000;
const GLIDE_STEP_MS = 8;
/** A queue that is further behind than this (the machine slept) starts afresh, rather than racing to catch up. */
const MAX_CATCH_UP_MS = 1000;

/** When a statement's time limit runs out. A limit of 0 is none. */
export function deadlineOf({ world }: Context, limit: number = DEFAULT_LIMIT_MS): number {
  return limit ? world.clock.now() + limit : Infinity;
}

/** Books the next `ms` of the queue's time, from when the last timed statement was due to end. Gives their start. */
function book({ world, schedule }: Context, ms: number): number {
  const now = world.clock.now();
  const start =
    schedule.due !== undefined && schedule.due <= now && now - schedule.due < MAX_CATCH_UP_MS ? schedule.due : now;
  schedule.due = start + ms;
  return start;
}

export function pause(context: Context, ms: number): Promise<void> {
  return sleepUntil(context.world.clock, book(context, ms) + ms, context.signal);
}

/** Calls `step` with the share of `ms` that has passed, and last with 1. A slow step costs steps, never time. */
export async function glide(context: Context, ms: number, step: (share: number) => unknown): Promise<void> {
  const { clock } = context.world;
  const start = book(context, ms);
  for (let share = 0; share < 1; ) {
    const next = (Math.floor((clock.now() - start) / GLIDE_STEP_MS) + 1) * GLIDE_STEP_MS;
    await sleepUntil(clock, start + Math.min(next, ms), context.signal);
    share = next >= ms ? 1 : Math.min(1, (clock.now() - start) / ms);
    await step(share);
  }
}
