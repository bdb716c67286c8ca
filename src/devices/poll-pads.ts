import { onAbort } from "../runtime/clock.ts";
import type { PadState, PadWatcher } from "./ports.ts";

const POLL_MS = 8;

/** Watches pads where the only way to know their state is to ask for it. */
export function pollPads(
  read: () => [id: string, state: PadState][],
  ...[changed, signal]: Parameters<PadWatcher>
): void {
  let before = new Map<string, PadState>();
  const poll = (): void => {
    const now = new Map(read());
    for (const id of before.keys()) if (!now.has(id)) changed(id, undefined);
    for (const [id, state] of now) if (JSON.stringify(state) !== JSON.stringify(before.get(id))) changed(id, state);
    before = now;
  };
  poll();
  const timer = setInterval(poll, POLL_MS);
  onAbort(signal, () => clearInterval(timer));
}
