import { type PadControl, type PadState, padAtRest, toInt16 } from "../ports.ts";

/** The bits of a report's first word. Bit 11 is unused. */
const BITS = "up down left right start back ls rs lb rb guide - a b x y".split(" ");
const STICKS = ["lx", "ly", "rx", "ry"] as const;

/** The twelve bytes in which Windows holds an Xbox pad's state: ViGEm takes them, and XInput gives them. */
export function toReport(state: PadState): Buffer {
  const report = Buffer.alloc(12);
  report.writeUInt16LE(BITS.reduce((word, control, bit) => word | ((state[control as PadControl] ?? 0) << bit), 0));
  report.set([Math.round(state.lt * 255), Math.round(state.rt * 255)], 2);
  for (const [index, axis] of STICKS.entries()) report.writeInt16LE(toInt16(state[axis]), 4 + index * 2);
  return report;
}

export function fromReport(report: Buffer): PadState {
  const state = { ...padAtRest(), lt: report.readUInt8(2) / 255, rt: report.readUInt8(3) / 255 };
  for (const [bit, control] of BITS.entries())
    if (control in state) state[control as PadControl] = (report.readUInt16LE() >> bit) & 1;
  for (const [index, axis] of STICKS.entries()) state[axis] = Math.max(-1, report.readInt16LE(4 + index * 2) / 32767);
  return state;
}
