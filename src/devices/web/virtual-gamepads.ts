import type { PageMessage } from "./messages.ts";
import { posing } from "./posing.ts";
import { toStandard } from "./standard-gamepad.ts";

export const VIRTUAL_PAD_ID = "CLX Xbox 360 Controller (STANDARD GAMEPAD Vendor: 045e Product: 028e)";

/** Adds our pads to what `navigator.getGamepads` gives, beside any real ones. Returns what takes their messages. */
export function virtualGamepads(): (message: Extract<PageMessage, { kind: "pad" }>) => boolean {
  const real = Navigator.prototype.getGamepads;
  const pads = new Map<string, Gamepad>();
  const list = (): (Gamepad | null)[] => {
    const all = [...(real?.call(navigator) ?? [null, null, null, null])];
    for (const pad of pads.values()) {
      // A real pad that is plugged in later keeps the place that the browser gave it.
      if (all[pad.index]) Object.assign(pad, { index: freeIndex(all) });
      all[pad.index] = pad;
    }
    return Array.from(all, (pad) => pad ?? null);
  };
  const freeIndex = (all: (Gamepad | null)[], wanted: number = 0): number => {
    const taken = (index: number): unknown => all[index] ?? [...pads.values()].find((pad) => pad.index === index);
    return taken(wanted) ? freeIndex(all, wanted + 1) : wanted;
  };
  const announce = (type: string, gamepad: Gamepad): unknown =>
    dispatchEvent(posing(globalThis.GamepadEvent, { gamepad }, new Event(type)));
  Navigator.prototype.getGamepads = function getGamepads(): (Gamepad | null)[] {
    return list();
  };
  return ({ name, state }): boolean => {
    const before = pads.get(name);
    if (!state) {
      if (before && pads.delete(name)) announce("gamepaddisconnected", Object.assign(before, { connected: false }));
      return true;
    }
    // Each state is a new object, as in Chromium: games keep the last one, to see what has changed.
    const pad = posing<Gamepad>(globalThis.Gamepad, {
      id: VIRTUAL_PAD_ID,
      index: before?.index ?? freeIndex(list(), Number(/^pad(\d+)$/.exec(name)?.[1] ?? 1) - 1),
      connected: true,
      mapping: "standard",
      timestamp: Math.max(performance.now(), (before?.timestamp ?? 0) + 0.001),
      vibrationActuator: null,
      ...toStandard(state),
    });
    pads.set(name, pad);
    const connect = (): unknown => pads.has(name) && announce("gamepadconnected", pads.get(name) as Gamepad);
    // A page that is still loading may not be listening yet.
    if (!before && document.readyState === "loading") addEventListener("DOMContentLoaded", connect, { once: true });
    else if (!before) connect();
    return true;
  };
}
