import { pollPads } from "../poll-pads.ts";
import type { PadState, PadWatcher } from "../ports.ts";
import { loadKoffi } from "./koffi.ts";
import { ourSlots } from "./vigem.ts";
import { fromReport } from "./xusb.ts";

const SLOTS = [0, 1, 2, 3];
/** Asking about an empty slot is slow, so that is done only now and then. */
const SCAN_MS = 1000;

/** The Xbox-style pads of a Windows system. */
export const watchXinput: PadWatcher = async (changed, signal): Promise<void> => {
  const getState = (await loadKoffi())
    .load("xinput1_4.dll")
    .func("uint32_t __stdcall XInputGetState(uint32_t, void *)");
  const answer = Buffer.alloc(16);
  const emptyUntil = SLOTS.map(() => 0);
  const read = (): [string, PadState][] => {
    const ours = [...ourSlots].map((slot) => slot());
    return SLOTS.flatMap((slot): [string, PadState][] => {
      if (ours.includes(slot) || performance.now() < (emptyUntil[slot] as number)) return [];
      if (!getState(slot, answer)) return [[`${slot}`, fromReport(answer.subarray(4))]];
      emptyUntil[slot] = performance.now() + SCAN_MS;
      return [];
    });
  };
  pollPads(read, changed, signal);
};
