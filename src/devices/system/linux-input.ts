import { getSystemErrorName } from "node:util";
import { loadKoffi } from "./koffi.ts";

export const EV_SYN = 0;
export const EV_KEY = 1;
export const EV_ABS = 3;

/** An event is a time, as two longs, and then a 16-bit type, a 16-bit code and a 32-bit value. */
export const EVENT_BYTES: number = /64|s390x/.test(process.arch) ? 24 : 16;

export const KEYS = {
  a: 0x130,
  b: 0x131,
  x: 0x133,
  y: 0x134,
  lb: 0x136,
  rb: 0x137,
  back: 0x13a,
  start: 0x13b,
  guide: 0x13c,
  ls: 0x13d,
  rs: 0x13e,
} as const;
export const ABS = { lx: 0, ly: 1, lt: 2, rx: 3, ry: 4, rt: 5, gas: 9, brake: 10, hatX: 16, hatY: 17 } as const;

/** Marks this process's pads, which its sensor leaves out. */
export const OUR_PHYS: string = `clx-${process.pid}`;

export type Ioctl = (fd: number, request: number, argument: number | ArrayBufferView) => void;

export function ioctlCode(direction: "none" | "write" | "read", group: string, number: number, bytes: number): number {
  return (
    (({ none: 0, write: 1, read: 2 }[direction] << 30) | (bytes << 16) | (group.charCodeAt(0) << 8) | number) >>> 0
  );
}

export async function loadIoctl(): Promise<Ioctl> {
  const koffi = await loadKoffi();
  const call = koffi.load(null).func("int ioctl(int fd, unsigned long request, ...)");
  return (fd, request, argument): void => {
    if (call(fd, request, typeof argument === "number" ? "long" : "void *", argument) < 0)
      throw new Error(`the kernel refused a request about a pad (${getSystemErrorName(-koffi.errno())})`);
  };
}
