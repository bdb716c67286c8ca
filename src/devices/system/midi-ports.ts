import { existsSync } from "node:fs";
import type { Input, Output } from "@julusian/midi";
import { show } from "../../language/strings.ts";
import { onAbort } from "../../runtime/clock.ts";
import { SetupError } from "../../runtime/errors.ts";
import { loadPeer } from "../../runtime/peers.ts";
import type { DeviceSpec } from "../ports.ts";

const SCAN_MS = 1000;

export type MidiLibrary = typeof import("@julusian/midi");

export function checkSequencer(): void {
  if (process.platform === "linux" && !existsSync("/dev/snd/seq"))
    throw new SetupError("MIDI needs the ALSA sequencer, and /dev/snd/seq is not there. Run: sudo modprobe snd-seq");
}

export function loadMidi(): Promise<MidiLibrary> {
  checkSequencer();
  return loadPeer("MIDI", "@julusian/midi", () => import("@julusian/midi"));
}

export function portNames(end: Input | Output): string[] {
  return Array.from({ length: end.getPortCount() }, (_, index) => end.getPortName(index));
}

function findPort(names: string[], target: string): number {
  const whole = names.indexOf(target);
  const matches = names.filter((name) => name.toLowerCase().includes(target.toLowerCase()));
  if (whole >= 0 || matches.length === 1) return whole >= 0 ? whole : names.indexOf(matches[0] as string);
  const choice = (matches.length ? matches : names).map((name) => show(name)).join(", ");
  throw new SetupError(
    `${matches.length ? "several MIDI ports match" : "no MIDI port matches"} ${show(target)}. ${choice ? `Choose from: ${choice}` : "There is none to send to: start a synthesiser"}`,
  );
}

/** Connects an output to the port that a device names, or makes it a port of its own. Says which port that is. */
export function connect(output: Output, { name, target }: DeviceSpec): { port: string; own: boolean } {
  if (target === undefined && process.platform !== "win32") {
    output.openVirtualPort(`CLX ${name}`);
    return { port: `CLX ${name}`, own: true };
  }
  // Windows has no virtual ports, so there midiN is its Nth port.
  const names = portNames(output);
  const index = findPort(names, target ?? names[Number(/^midi(\d+)$/.exec(name)?.[1] ?? 1) - 1] ?? name);
  // ALSA sends from a port of ours, which needs our name for the sensor to leave it out.
  if (process.platform === "linux") output.openVirtualPort(`CLX ${name}`);
  output.openPort(index);
  return { port: names[index] as string, own: false };
}

/**
 * Listens to every port that sends, as they come and go, and on a port named "CLX in" that programs can send to.
 * `isOurs` picks out the ports that would only give our own messages back.
 */
export function listen(
  midi: MidiLibrary,
  isOurs: (port: string) => boolean,
  heard: (message: number[]) => void,
  signal: AbortSignal,
): void {
  const newInput = (name: string = ""): Input =>
    new midi.Input().on("message", (_delay, message) => isOurs(name) || heard(message));
  const own = newInput();
  const inputs = new Map<string, Input>();
  if (process.platform !== "win32") own.openVirtualPort("CLX in");
  const scan = (): void => {
    const names = portNames(own);
    for (const [name, input] of inputs)
      if ((!names.includes(name) || isOurs(name)) && inputs.delete(name)) input.destroy();
    for (const name of names.filter((each) => each && !inputs.has(each) && !isOurs(each))) {
      const input = newInput(name);
      inputs.set(name, input);
      try {
        input.openPortByName(name);
      } catch {
        // On Windows another program may have it to itself. The other ports still count.
      }
    }
  };
  scan();
  const timer = setInterval(scan, SCAN_MS);
  onAbort(signal, () => {
    clearInterval(timer);
    for (const input of [own, ...inputs.values()]) input.destroy();
  });
}
