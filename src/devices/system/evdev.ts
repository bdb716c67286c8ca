import { closeSync, constants, existsSync, openSync, readdirSync, readFileSync, readSync } from "node:fs";
import { onAbort } from "../../runtime/clock.ts";
import { SetupError } from "../../runtime/errors.ts";
import { type PadState, type PadWatcher, padAtRest } from "../ports.ts";
import {
  ABS,
  EV_ABS,
  EV_KEY,
  EV_SYN,
  EVENT_BYTES,
  type Ioctl,
  ioctlCode,
  KEYS,
  loadIoctl,
  OUR_PHYS,
} from "./linux-input.ts";

const DEVICES = "/sys/class/input";
/** The kernel keeps events for us, so none is missed in between. A blocking read could not be called off. */
const READ_MS = 8;
const SCAN_MS = 500;
const SYN_DROPPED = 3;
const KEY_BYTES = 96;
/** Some pads have buttons where others have a hat and triggers. */
const OTHER_KEYS = { up: 0x220, down: 0x221, left: 0x222, right: 0x223, lt: 0x138, rt: 0x139 };
/** Sony's and Nintendo's drivers number the face buttons by position, so their left and top ones are an Xbox pad's swapped. */
const BY_POSITION = [0x054c, 0x057e];

/** The pads that are not ours, found without opening a device: keyboards are none of this sensor's business. */
function listPads(): string[] {
  const wordBits = (EVENT_BYTES - 8) * 4;
  return (existsSync(DEVICES) ? readdirSync(DEVICES) : []).filter((node) => {
    const read = (file: string): string => readFileSync(`${DEVICES}/${node}/device/${file}`, "utf8").trim();
    try {
      if (!node.startsWith("event")) return false;
      const word = read("capabilities/key").split(" ").reverse()[Math.floor(KEYS.a / wordBits)] ?? "0";
      return !!((BigInt(`0x${word}`) >> BigInt(KEYS.a % wordBits)) & 1n) && read("phys") !== OUR_PHYS;
    } catch {
      // It was unplugged just now.
      return false;
    }
  });
}

/** One pad's event file. */
class Reader {
  readonly #fd: number;
  readonly #ioctl: Ioctl;
  readonly #keys = new Set<number>();
  readonly #axes = new Map<number, { value: number; least: number; most: number }>();
  readonly #codes: Record<string, number> = { ...KEYS, ...OTHER_KEYS };
  readonly #buffer = Buffer.alloc(EVENT_BYTES * 256);

  constructor(node: string, ioctl: Ioctl) {
    this.#fd = openSync(`/dev/input/${node}`, constants.O_RDONLY | constants.O_NONBLOCK);
    this.#ioctl = ioctl;
    try {
      if (BY_POSITION.includes(this.#ask(0x02, 8).readUInt16LE(2)))
        Object.assign(this.#codes, { x: KEYS.y, y: KEYS.x });
      this.#askForState();
    } catch (error) {
      this.close();
      throw error;
    }
  }

  get state(): PadState {
    const share = (code: number): number | undefined => {
      const axis = this.#axes.get(code);
      return axis && (axis.value - axis.least) / (axis.most - axis.least);
    };
    const centred = (code: number): number => (share(code) ?? 0.5) * 2 - 1;
    // Bluetooth pads put the right stick where wired ones have their triggers, and the triggers on pedals.
    const pedals = this.#axes.has(ABS.gas) && !this.#axes.has(ABS.rx);
    const [hatX, hatY] = [centred(ABS.hatX), centred(ABS.hatY)];
    const state: PadState = {
      ...padAtRest(),
      ...{ lx: centred(ABS.lx), ly: -centred(ABS.ly) },
      ...{ rx: centred(pedals ? ABS.lt : ABS.rx), ry: -centred(pedals ? ABS.rt : ABS.ry) },
      ...{ lt: share(pedals ? ABS.brake : ABS.lt) ?? 0, rt: share(pedals ? ABS.gas : ABS.rt) ?? 0 },
      ...{ left: +(hatX < -0.5), right: +(hatX > 0.5), up: +(hatY < -0.5), down: +(hatY > 0.5) },
    };
    for (const [control, code] of Object.entries(this.#codes))
      if (this.#keys.has(code)) state[control as keyof PadState] ||= 1;
    return state;
  }

  /** Calls `report` at the end of each batch of events that has come. Throws if the pad has gone. */
  read(report: () => void): void {
    const buffer = this.#buffer;
    let length: number;
    try {
      length = readSync(this.#fd, buffer);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EAGAIN") return;
      throw error;
    }
    for (let end = EVENT_BYTES; end <= length; end += EVENT_BYTES) {
      const [type, code, value] = [
        buffer.readUInt16LE(end - 8),
        buffer.readUInt16LE(end - 6),
        buffer.readInt32LE(end - 4),
      ];
      if (type === EV_KEY) this.#keys[value ? "add" : "delete"](code);
      else if (type === EV_ABS) Object.assign(this.#axes.get(code) ?? {}, { value });
      else if (type === EV_SYN) {
        if (code === SYN_DROPPED) this.#askForState();
        report();
        // The rest is older than that state, and asking made the kernel drop the key events that would undo it.
        if (code === SYN_DROPPED) return;
      }
    }
  }

  close(): void {
    closeSync(this.#fd);
  }

  #ask(number: number, bytes: number): Buffer {
    const answer = Buffer.alloc(bytes);
    this.#ioctl(this.#fd, ioctlCode("read", "E", number, bytes), answer);
    return answer;
  }

  #askForState(): void {
    const has = (bits: Buffer, code: number): boolean => !!(bits.readUInt8(code >> 3) & (1 << (code & 7)));
    const [down, present] = [this.#ask(0x18, KEY_BYTES), this.#ask(0x20 + EV_ABS, 8)];
    this.#keys.clear();
    for (let code = 0; code < KEY_BYTES * 8; code++) if (has(down, code)) this.#keys.add(code);
    for (const code of Object.values(ABS).filter((each) => has(present, each))) {
      const info = this.#ask(0x40 + code, 24);
      const [value, least, most] = [info.readInt32LE(0), info.readInt32LE(4), info.readInt32LE(8)];
      if (most > least) this.#axes.set(code, { value, least, most });
    }
  }
}

/** The pads of a Linux system, as they come and go. */
export const watchEvdev: PadWatcher = async (changed, signal): Promise<void> => {
  const ioctl = await loadIoctl();
  const readers = new Map<string, Reader>();
  let reading: NodeJS.Timeout | undefined;
  const read = (): void => {
    for (const [node, reader] of readers) {
      try {
        reader.read(() => changed(node, reader.state));
      } catch {
        reader.close();
        readers.delete(node);
        changed(node, undefined);
      }
    }
  };
  /** Gives a pad that we may not read, if there is one. udev grants access a moment after a pad appears. */
  const scan = (): string | undefined => {
    let denied: string | undefined;
    for (const node of listPads().filter((each) => !readers.has(each))) {
      try {
        const reader = new Reader(node, ioctl);
        readers.set(node, reader);
        changed(node, reader.state);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === "EACCES") denied = node;
      }
    }
    clearInterval(reading);
    if (readers.size) reading = setInterval(read, READ_MS).unref();
    return denied;
  };
  const denied = scan();
  if (denied && !readers.size)
    throw new SetupError(
      `the pad /dev/input/${denied} may not be read. Run: sudo setfacl -m u:$USER:r /dev/input/${denied}`,
    );
  const scanning = setInterval(scan, SCAN_MS).unref();
  onAbort(signal, () => {
    clearInterval(scanning);
    clearInterval(reading);
    for (const reader of readers.values()) reader.close();
  });
};
