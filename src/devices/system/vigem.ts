import { setTimeout as sleep } from "node:timers/promises";
import { SetupError } from "../../runtime/errors.ts";
import { type PadState, PLUG_MS, type Port } from "../ports.ts";
import type { Koffi } from "./koffi.ts";
import { toReport } from "./xusb.ts";

/** {96E42B22-F5E9-42F8-B043-ED0F932F014F}, the driver's device interface. */
const INTERFACE = Buffer.from("222be496e9f5f842b043ed0f932f014f", "hex");
const MOST_PADS = 16;

const code = (number: number, access: number = 2): number => (0x2a << 16) | (access << 14) | ((0x801 + number) << 2);
const PLUG_IN = code(0);
const CHECK_VERSION = code(2);
const WAIT_UNTIL_READY = code(3);
const SUBMIT_REPORT = code(0x201);
const GET_USER_INDEX = code(0x206, 3);

/** An open handle to the driver. A request's answer, if it has one, takes its place in the buffer. */
export interface Driver {
  request(code: number, buffer: Buffer): boolean;
  close(): void;
}

/** The XInput slots of this process's pads, which its sensor leaves out. Windows gives a pad its slot late. */
export const ourSlots: Set<() => number | undefined> = new Set();

/** Talks to the ViGEmBus driver itself, so that no client library has to be shipped. */
export function openDriver(koffi: Koffi): Driver {
  const kernel = koffi.load("kernel32.dll");
  const listInterfaces = koffi
    .load("cfgmgr32.dll")
    .func("uint32_t __stdcall CM_Get_Device_Interface_ListW(void *, void *, void *, uint32_t, uint32_t)");
  const createFile = kernel.func(
    "intptr_t __stdcall CreateFileW(str16, uint32_t, uint32_t, void *, uint32_t, uint32_t, void *)",
  );
  const control = kernel.func(
    "int __stdcall DeviceIoControl(intptr_t, uint32_t, void *, uint32_t, void *, uint32_t, void *, void *)",
  );
  const closeHandle = kernel.func("int __stdcall CloseHandle(intptr_t)");
  const paths = Buffer.alloc(8192);
  listInterfaces(INTERFACE, null, paths, paths.length / 2, 0);
  const [path] = paths.toString("utf16le").split("\0");
  // For reading and writing, shared, and only if it exists.
  const handle = path ? createFile(path, 0xc0000000, 3, null, 3, 0x80, null) : -1;
  if (Number(handle) === -1)
    throw new SetupError(
      "a virtual pad needs the ViGEmBus driver. Install it from https://github.com/nefarius/ViGEmBus/releases",
    );
  const returned = Buffer.alloc(4);
  return {
    request(request: number, buffer: Buffer): boolean {
      const answer = request === GET_USER_INDEX ? buffer : null;
      return !!control(handle, request, buffer, buffer.length, answer, answer?.length ?? 0, returned, null);
    },
    close: (): void => void closeHandle(handle),
  };
}

/** Each request begins with its own size. */
function packet(words: number[], tail: Buffer = Buffer.alloc(0)): Buffer {
  return Buffer.concat([new Uint8Array(Uint32Array.of(4 + words.length * 4 + tail.length, ...words).buffer), tail]);
}

/** A virtual pad on Windows. The driver unplugs it when the handle closes, however this process ends. */
export async function vigemPad(driver: Driver): Promise<Port<PadState>> {
  const refuse = (why: string): never => {
    driver.close();
    throw new SetupError(why);
  };
  if (!driver.request(CHECK_VERSION, packet([1])))
    refuse("this ViGEmBus driver is not supported. Install version 1.17 or later");
  // A free serial number is found by trying. Type 0 is a wired Xbox 360 pad; then come its product and vendor.
  let serial = 1;
  while (!driver.request(PLUG_IN, packet([serial, 0, 0x028e_045e])))
    if (++serial > MOST_PADS) refuse("the ViGEmBus driver has no room for another pad. Close a program that has one");
  driver.request(WAIT_UNTIL_READY, packet([serial]));
  const slot = (): number | undefined => {
    const query = packet([serial, 0]);
    return driver.request(GET_USER_INDEX, query) ? query.readUInt32LE(8) : undefined;
  };
  ourSlots.add(slot);
  await sleep(PLUG_MS);
  return {
    send(state: PadState): undefined {
      if (!driver.request(SUBMIT_REPORT, packet([serial], toReport(state))))
        throw new Error("the ViGEmBus driver did not take the pad's state");
    },
    close(): void {
      ourSlots.delete(slot);
      driver.close();
    },
  };
}
