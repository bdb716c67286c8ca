import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import { show } from "../../language/strings.ts";
import { SetupError } from "../../runtime/errors.ts";
import type { DeviceSpec, MidiWatcher, Port } from "../ports.ts";
import { checkSequencer, listen, loadMidi } from "./midi-ports.ts";

/** Ports that give back whatever is sent to them, under the same name. */
const LOOPBACK = /through|loop|\bIAC\b/i;

/** The port of each of this process's devices. */
const inUse: string[] = [];

/** One of the system's MIDI ports, held by a process of its own (see midi-keeper.ts). */
export async function systemMidi(spec: DeviceSpec): Promise<Port<number[]>> {
  checkSequencer();
  const script = createRequire(import.meta.url).resolve("#midi-keeper");
  const keeper = spawn(process.execPath, [script, JSON.stringify(spec)], {
    stdio: ["pipe", "pipe", "ignore"],
    detached: true,
    windowsHide: true,
  });
  const answers = keeper.stdout as Socket;
  const ended = once(keeper, "close").then(() => [JSON.stringify({ error: `the MIDI port ${spec.name} has closed` })]);
  keeper.stdin.on("error", () => {});
  const { port, own, error } = JSON.parse(`${(await Promise.race([once(answers, "data"), ended]))[0]}`);
  if (error) throw new SetupError(error);
  const waiting: { resolve(remark: undefined): void; reject(error: Error): void }[] = [];
  // An idle port does not keep a program alive.
  keeper.unref();
  answers.unref().on("data", ({ length }) => {
    for (const { resolve } of waiting.splice(0, length)) resolve(undefined);
    if (!waiting.length && keeper.stdin.writable) answers.unref();
  });
  let gone: Error | undefined;
  const closed = ended.then(() => {
    gone = new Error(`the MIDI port ${show(port)} has closed`);
    inUse.splice(inUse.indexOf(port), 1);
    for (const { reject } of waiting.splice(0)) reject(gone);
  });
  inUse.push(port);
  return {
    news: own ? `the MIDI port ${show(port)} is new, and is heard only once a program has connected to it` : undefined,
    send: ([status = 0, first = 0, second = 0]: number[]) =>
      new Promise((resolve, reject) => {
        if (gone) return reject(gone);
        keeper.stdin.write(Uint8Array.of(status, first, second));
        waiting.push({ resolve, reject });
        answers.ref();
      }),
    close(): Promise<void> {
      keeper.ref();
      answers.ref();
      keeper.stdin.end();
      return closed;
    },
  };
}

export const watchMidiPorts: MidiWatcher = async (heard, signal): Promise<void> => {
  const echoes = (port: string): boolean => LOOPBACK.test(port) && inUse.includes(port);
  const isOurs = (port: string): boolean => /(^|:)CLX /.test(port) || echoes(port);
  listen(await loadMidi(), isOurs, heard, signal);
};
