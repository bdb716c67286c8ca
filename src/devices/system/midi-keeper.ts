/**
 * The process that holds one MIDI port. A synthesiser sounds a note until it is told to stop, so the port must outlive
 * the bus's process, which may be killed: when stdin ends, this ends every note that still sounds.
 *
 * It answers first with a line of JSON, and then with one byte for each three-byte message that it has sent on.
 */
import { readSync, writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Output } from "@julusian/midi";
import { messageOf } from "../../runtime/errors.ts";
import { PROGRAM, soundOf } from "../midi-messages.ts";
import { connect, loadMidi } from "./midi-ports.ts";

/** Lets the system deliver the last messages before the port goes. */
const DRAIN_MS = 50;

async function relay(output: Output): Promise<void> {
  const sounding = new Map<string, number[]>();
  const bytes = Buffer.alloc(3);
  try {
    for (let filled = 0, count = 0; ; filled = (filled + count) % 3) {
      count = readSync(0, bytes, filled, 3 - filled, null);
      if (!count) break;
      if (filled + count < 3) continue;
      const message = [...bytes.subarray(0, (bytes.readUInt8() & 0xf0) === PROGRAM ? 2 : 3)];
      output.sendMessage(message);
      const sound = soundOf(message);
      if (sound?.sounding) sounding.set(sound.id, sound.end);
      else if (sound) sounding.delete(sound.id);
      writeSync(1, ".");
    }
  } finally {
    for (const end of sounding.values()) output.sendMessage(end);
    await sleep(DRAIN_MS);
    output.destroy();
  }
}

// A signal to the whole group or service reaches the bus's process too, whose end is this one's cue.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});
let output: Output | undefined;
try {
  output = new (await loadMidi()).Output();
  writeSync(1, `${JSON.stringify(connect(output, JSON.parse(process.argv[2] as string)))}\n`);
} catch (error) {
  writeSync(1, `${JSON.stringify({ error: messageOf(error) })}\n`);
  process.exit(1);
}
await relay(output);
