import { loadMidi, portNames } from "../../devices/system/midi-ports.ts";
import { speak } from "../../devices/system/speech.ts";
import { systemBackend } from "../../devices/system/system.ts";
import { show } from "../../language/strings.ts";
import { messageOf } from "../../runtime/errors.ts";
import type { Finding } from "./finding.ts";

const SPEECH_LIMIT_MS = 10_000;

function tried(subject: string, attempt: () => Promise<string>): Promise<Finding[]> {
  return attempt().then(
    (text): Finding[] => [{ subject, state: "ok", text }],
    (error): Finding[] => [{ subject, state: "missing", text: messageOf(error) }],
  );
}

export async function checkPad(): Promise<Finding[]> {
  if (!/^(linux|win32)$/.test(process.platform))
    return [{ subject: "pad", state: "limit", text: "only web pages can be given a pad on this system" }];
  return tried("pad", async () => {
    await (await systemBackend.pad({ kind: "pad", name: "pad1" })).close();
    return "a virtual Xbox 360 pad can be plugged in";
  });
}

export function checkMidi(): Promise<Finding[]> {
  return tried("midi", async () => {
    const output = new (await loadMidi()).Output();
    const names = portNames(output).map((name) => show(name));
    output.destroy();
    await (await systemBackend.midi({ kind: "midi", name: "midi1" })).close();
    return `a port can be opened. For --device midi:PORT there is ${names.join(", ") || "none yet"}`;
  });
}

/** A pause goes to the sound output as words do, and nobody hears it. */
export function checkSpeech(): Promise<Finding[]> {
  return tried("speech", async () => `${await speak(",", AbortSignal.timeout(SPEECH_LIMIT_MS))} can speak`);
}
