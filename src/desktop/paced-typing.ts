import { setTimeout as sleep } from "node:timers/promises";
import { focusLost, keysOfText } from "./keysyms.ts";

const BATCH = 24;
/** Nothing says when an app has read its keys, and a compositor drops one that falls too far behind. */
const PAUSE_MS = 8;

/** Types in small batches, and stops if `focus` comes to give something else than it did at first. */
export async function typePaced(
  text: string,
  type: (keys: string[]) => Promise<void>,
  focus: () => Promise<unknown>,
  signal: AbortSignal | undefined,
): Promise<void> {
  const keys = keysOfText(text);
  const window = keys.length > BATCH ? await focus() : undefined;
  for (let typed = 0; typed < keys.length; typed += BATCH) {
    if (typed) await sleep(PAUSE_MS);
    if (typed && (await focus()) !== window) throw focusLost(typed, keys.length);
    signal?.throwIfAborted();
    await type(keys.slice(typed, typed + BATCH));
  }
}
