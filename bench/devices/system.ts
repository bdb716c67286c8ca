import { closeSync, constants, openSync, readdirSync, readFileSync, readSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { EVENT_BYTES, OUR_PHYS } from "../../src/devices/system/linux-input.ts";
import { loadMidi } from "../../src/devices/system/midi-ports.ts";
import { openDevices } from "../../src/entries/devices.ts";
import { messageOf } from "../../src/runtime/errors.ts";
import { race, type Timing } from "../support/measure.ts";

export const PORT = "bench synth";

export interface Synth {
  /** When each note began, by the system's own stamps. */
  onsets: number[];
  close(): void;
}

function leftOut(what: string): (error: unknown) => undefined {
  return (error): undefined => void console.log(`\n${what} is left out: ${messageOf(error)}`);
}

/** A port of the system's to play into, if this machine has MIDI. */
export async function openSynth(): Promise<Synth | undefined> {
  const open = async (): Promise<Synth> => {
    const input = new (await loadMidi()).Input();
    const onsets: number[] = [];
    let now = 0;
    input.on("message", (seconds, [status]) => {
      now += seconds * 1000;
      if (status === 0x90) onsets.push(now);
    });
    input.openVirtualPort(PORT);
    return { onsets, close: () => input.destroy() };
  };
  return open().catch(leftOut("The system's MIDI"));
}

/** From `dispatch` until the kernel or the MIDI library has taken the message. */
export async function systemDispatch(synth: Synth | undefined, rounds: number): Promise<Timing[]> {
  const timings: Timing[] = [];
  const pad =
    process.platform === "linux" && (await openDevices({ devices: ["pad"] }).catch(leftOut("The system's pad")));
  if (pad) {
    const node = readdirSync("/sys/class/input").find(
      (each) => /^event/.test(each) && readFileSync(`/sys/class/input/${each}/device/phys`, "utf8").trim() === OUR_PHYS,
    );
    const fd = openSync(`/dev/input/${node}`, constants.O_RDONLY | constants.O_NONBLOCK);
    const events = Buffer.alloc(EVENT_BYTES * 2);
    const run = (round: number): unknown => pad.dispatch({ type: "p", trigger: "lt", amount: (round + 1) % 2 });
    const check = (round: number): void => {
      readSync(fd, events);
      if (events.readInt32LE(EVENT_BYTES - 4) !== ((round + 1) % 2) * 255)
        throw new Error("the kernel has another value");
    };
    timings.push(...(await race([{ name: "`p`, through uinput", run, check }], { rounds })));
    closeSync(fd);
    await pad.close();
  }
  if (synth) {
    const bus = await openDevices({ devices: [`midi:${PORT}`] });
    const run = (): unknown => bus.dispatch({ type: "M", action: "on", note: 60 });
    const check = async (): Promise<void> => {
      for (let tries = 0; !synth.onsets.pop(); await sleep(1)) if (++tries > 5000) throw new Error("no note came");
    };
    // The first message has no time before it, and so no stamp.
    await bus.run("M pc 0");
    timings.push(...(await race([{ name: "`M`, to a system port", run, check }], { rounds })));
    await bus.close();
  }
  return timings;
}
