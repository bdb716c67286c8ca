import { closeSync, constants, openSync, writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { SetupError } from "../../runtime/errors.ts";
import { type PadState, PLUG_MS, type Port, toInt16 } from "../ports.ts";
import { ABS, EV_ABS, EV_KEY, EVENT_BYTES, ioctlCode, KEYS, loadIoctl, OUR_PHYS } from "./linux-input.ts";

const UINPUT = "/dev/uinput";
const UNPLUG_MS = 100;

const request = (number: number, bytes: number): number => ioctlCode(bytes ? "write" : "none", "U", number, bytes);
const UI_DEV_CREATE = request(1, 0);
const UI_DEV_SETUP = request(3, 92);
const UI_ABS_SETUP = request(4, 28);
const UI_SET_EVBIT = request(100, 4);
const UI_SET_KEYBIT = request(101, 4);
const UI_SET_PHYS = request(108, (EVENT_BYTES - 8) / 2);

/** As the kernel's own driver presents a wired Xbox 360 pad, so that games know its layout. */
const IDENTITY = { bus: 3, vendor: 0x045e, product: 0x028e, version: 0x0114 };
const PAD_NAME = "Microsoft X-Box 360 pad";
const AXES: [code: number, least: number, most: number, value: (state: PadState) => number][] = [
  [ABS.lx, -32768, 32767, ({ lx }): number => toInt16(lx)],
  [ABS.ly, -32768, 32767, ({ ly }): number => toInt16(-ly)],
  [ABS.rx, -32768, 32767, ({ rx }): number => toInt16(rx)],
  [ABS.ry, -32768, 32767, ({ ry }): number => toInt16(-ry)],
  [ABS.lt, 0, 255, ({ lt }): number => Math.round(lt * 255)],
  [ABS.rt, 0, 255, ({ rt }): number => Math.round(rt * 255)],
  [ABS.hatX, -1, 1, ({ left, right }): number => right - left],
  [ABS.hatY, -1, 1, ({ up, down }): number => down - up],
];
const BUTTONS = Object.entries(KEYS) as [keyof typeof KEYS, number][];

export function openUinput(): number {
  try {
    return openSync(UINPUT, constants.O_WRONLY | constants.O_NONBLOCK);
  } catch (error) {
    throw new SetupError(
      /^(EACCES|EPERM)$/.test((error as NodeJS.ErrnoException).code ?? "")
        ? `a virtual pad needs write access to ${UINPUT}. Run: sudo setfacl -m u:$USER:rw ${UINPUT}`
        : `a virtual pad needs ${UINPUT}, which is not there. Run: sudo modprobe uinput`,
    );
  }
}

/** The whole state, as one report. The kernel passes on only the values that have changed. */
export function writeReport(fd: number, state: PadState): undefined {
  const report = Buffer.alloc((BUTTONS.length + AXES.length + 1) * EVENT_BYTES);
  let end = 0;
  const add = (type: number, code: number, value: number): void => {
    end += EVENT_BYTES;
    report.writeUInt16LE(type, end - 8);
    report.writeUInt16LE(code, end - 6);
    report.writeInt32LE(value, end - 4);
  };
  for (const [button, code] of BUTTONS) add(EV_KEY, code, state[button]);
  for (const [code, , , value] of AXES) add(EV_ABS, code, value(state));
  // The last event stays all zeros, which is SYN_REPORT.
  writeSync(fd, report);
}

/** A virtual pad on Linux. The kernel unplugs it when its file closes, however this process ends. */
export async function uinputPad(): Promise<Port<PadState>> {
  const fd = openUinput();
  try {
    const ioctl = await loadIoctl();
    for (const type of [EV_KEY, EV_ABS]) ioctl(fd, UI_SET_EVBIT, type);
    for (const [, code] of BUTTONS) ioctl(fd, UI_SET_KEYBIT, code);
    for (const [code, least, most] of AXES) ioctl(fd, UI_ABS_SETUP, Int32Array.of(code, 0, least, most, 0, 0, 0));
    const setup = Buffer.alloc(92);
    setup.set(new Uint8Array(Uint16Array.from(Object.values(IDENTITY)).buffer));
    setup.write(PAD_NAME, 8);
    ioctl(fd, UI_SET_PHYS, Buffer.from(`${OUR_PHYS}\0`));
    ioctl(fd, UI_DEV_SETUP, setup);
    ioctl(fd, UI_DEV_CREATE, 0);
  } catch (error) {
    closeSync(fd);
    throw error;
  }
  await sleep(PLUG_MS);
  return {
    send: (state: PadState) => writeReport(fd, state),
    async close(): Promise<void> {
      // What a program has not read yet is lost with the device, and the last of that is the releases.
      await sleep(UNPLUG_MS);
      closeSync(fd);
    },
  };
}
