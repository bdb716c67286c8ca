import { type Box, pointIn } from "../../elements/geometry.ts";
import type { Command } from "../../language/commands.ts";
import { sleepUntil } from "../clock.ts";
import type { Context } from "../context.ts";
import { CommandError } from "../errors.ts";

export type PixelTest = "dark" | "light" | "change";

const POLL_MS = 4;
/** How far a pixel's brightness must move to count as changed. */
const CHANGE = 24;
/** The share of a region's pixels that must pass, so that one stray pixel does not, and a small sprite does. */
const SHARE = 0.02;

/** The statements that have fired, and must see their test fail before they fire again. */
const fired = new WeakSet<Command>();

function brightness(rgb: Uint8Array, at: number): number {
  return 0.299 * (rgb[at] as number) + 0.587 * (rgb[at + 1] as number) + 0.114 * (rgb[at + 2] as number);
}

function passes(test: PixelTest, rgb: Uint8Array, first: Uint8Array): boolean {
  let count = 0;
  for (let at = 0; at < rgb.length; at += 3) {
    const level = brightness(rgb, at);
    if (test === "change" ? Math.abs(level - brightness(first, at)) > CHANGE : level < 128 === (test === "dark"))
      count++;
  }
  return count > 0 && count >= (rgb.length / 3) * SHARE;
}

/** Watches a region until the deadline. Says whether the test came true. */
export async function watchPixels(region: Box, test: PixelTest, deadline: number, context: Context): Promise<boolean> {
  const { world, written, signal } = context;
  const { surface, clock } = world;
  if (!surface.pixels)
    throw new CommandError("unsupported", `wf px needs pixels, which the ${surface.kind} surface cannot read`);
  let first: Uint8Array | undefined;
  for (;;) {
    const started = clock.now();
    const rgb = await surface.pixels(region);
    first ??= rgb;
    if (!passes(test, rgb, first)) fired.delete(written);
    else if (!fired.has(written)) break;
    if (clock.now() >= deadline) return false;
    await sleepUntil(clock, Math.min(deadline, started + POLL_MS), signal);
  }
  fired.add(written);
  context.queue.last = { point: pointIn(region) };
  return true;
}
