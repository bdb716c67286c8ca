import { soundOf } from "../midi-messages.ts";
import { padAtRest } from "../ports.ts";
import { DEVICE_EVENT, type PageMessage, PULSE_EVENT, PULSE_MS } from "./messages.ts";

/** Counted in ticks, not time: a page that was itself held up, as by a dialog, has pulses waiting. */
const MOST_MISSED = 4;

/** A browser that we attached to outlives our process. When the pulses stop, this ends the notes and unplugs the pads. */
export function letGoWhenOrphaned(): void {
  const owed = new Map<string, PageMessage[]>();
  let missed = 0;
  let timer: ReturnType<typeof setInterval> | undefined;
  const tick = (): void => {
    if (owed.size && ++missed <= MOST_MISSED) return;
    for (const message of [...owed.values()].flat())
      dispatchEvent(new CustomEvent(DEVICE_EVENT, { detail: JSON.stringify(message) }));
    clearInterval(timer);
    timer = undefined;
  };
  addEventListener(PULSE_EVENT, () => {
    missed = 0;
  });
  addEventListener(DEVICE_EVENT, (event) => {
    const message: PageMessage = JSON.parse((event as CustomEvent).detail);
    const { kind, name, gone } = message;
    const sound = message.kind === "midi" ? soundOf(message.bytes ?? []) : undefined;
    const id = `${name} ${sound?.id ?? ""}`;
    if (sound?.sounding) owed.set(id, [{ kind: "midi", name, bytes: sound.end }]);
    else if (kind === "pad" && !gone)
      owed.set(id, [
        { kind, name, state: padAtRest() },
        { kind, name, gone: true },
      ]);
    else owed.delete(id);
    missed = 0;
    timer ??= setInterval(tick, PULSE_MS);
  });
}
