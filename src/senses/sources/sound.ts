import type { Watch } from "../source.ts";

/** Samples a second, of all the sound that sensors take. Speech engines and live models both ask for this. */
export const RATE = 16_000;
const FULL_SCALE = 32_768;
const SILENT_DB = -60;
/** A level is told in steps, so that a steady sound is no news. */
const STEP_DB = 3;

export type Span = Pick<Watch, "signal" | "fail">;

/** Resolves once sound is coming, and gives it in pieces of any length until the signal aborts. */
export type Recorder = (hear: (samples: Int16Array) => void, span: Span) => Promise<void>;

export function joined(pieces: Int16Array[]): Int16Array {
  const all = new Int16Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const piece of pieces) {
    all.set(piece, at);
    at += piece.length;
  }
  return all;
}

/** Cuts what is heard into frames of one length. */
export function inFrames(length: number, each: (frame: Int16Array) => void): (samples: Int16Array) => void {
  let rest: Int16Array = new Int16Array();
  return (samples) => {
    for (rest = joined([rest, samples]); rest.length >= length; rest = rest.subarray(length))
      each(rest.subarray(0, length));
  };
}

/** The root mean square in decibels below full scale. */
export function decibels(samples: Int16Array): number {
  let power = 0;
  for (const sample of samples) power += sample * sample;
  return 10 * Math.log10(power / samples.length / FULL_SCALE ** 2);
}

export function isSilent(level: number): boolean {
  return level < SILENT_DB;
}

export function showLevel(level: number): string {
  return isSilent(level) ? "silent" : `${Math.round(level / STEP_DB) * STEP_DB || 0}dB`;
}

export function toWav(samples: Int16Array): Uint8Array<ArrayBuffer> {
  const wav = new Uint8Array(44 + samples.byteLength);
  wav.set(new TextEncoder().encode("RIFF....WAVEfmt ....................data"));
  const view = new DataView(wav.buffer);
  // The sizes, and the format: PCM in one channel, two bytes and sixteen bits a sample.
  const words = { 4: wav.length - 8, 16: 16, 20: 0x1_0001, 24: RATE, 28: RATE * 2, 32: 0x10_0002, 40: wav.length - 44 };
  for (const [at, word] of Object.entries(words)) view.setUint32(Number(at), word, true);
  new Int16Array(wav.buffer, 44).set(samples);
  return wav;
}

/** Gives silence while `deaf` holds, so that our own voice is not taken for the person's. */
export function deafWhile(deaf: () => boolean, record: Recorder): Recorder {
  return (hear, span) => record((samples) => hear(deaf() ? new Int16Array(samples.length) : samples), span);
}
