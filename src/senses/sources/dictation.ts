import { decibels, inFrames, joined, RATE, type Recorder, type Span, toWav } from "./sound.ts";

/** Gives the words in a WAV file of one utterance: 16-bit mono at 16 kHz. */
export type Transcriber = (wav: Uint8Array<ArrayBuffer>, signal: AbortSignal) => Promise<string>;

export interface Hearer {
  /** Someone has begun to speak. */
  began?(): void;
  /** What they said, which may be nothing that is words. */
  said(text: string): void;
  /** They spoke faster than the engine works, and an utterance was dropped. */
  missed?(): void;
}

/** Resolves once it is listening. */
export type Dictation = (hearer: Hearer, span: Span) => Promise<void>;

const FRAME_MS = 20;
/** In frames: what is kept from before a voice, the pause that ends it, and the least and most that it lasts. */
const LEAD = 15;
const PAUSE = 35;
const LEAST = 8;
const MOST = 1000;
/** A voice is louder than this, and this much louder than the room. */
const QUIETEST_DB = -48;
const ABOVE_ROOM_DB = 12;
/** The room's level is the lowest of late: it falls at once, and rises by this much in a frame. */
const ROOM_RISE_DB = 0.1;
const MAX_WAITING = 3;

/** Finds the utterances in sound, by its level. */
function utterances(began: () => void, ended: (samples: Int16Array) => void): (samples: Int16Array) => void {
  let frames: Int16Array[] = [];
  let [room, voiced, quiet] = [0, 0, 0];
  return inFrames((RATE * FRAME_MS) / 1000, (frame) => {
    const level = decibels(frame);
    room = Math.max(QUIETEST_DB - ABOVE_ROOM_DB, Math.min(level, room + ROOM_RISE_DB));
    const voice = level > room + ABOVE_ROOM_DB;
    frames.push(frame);
    quiet = voice ? 0 : quiet + 1;
    if (voice && ++voiced === LEAST) began();
    if (!voiced) frames = frames.slice(-LEAD);
    else if (quiet >= PAUSE || frames.length >= MOST) {
      if (voiced >= LEAST) ended(joined(frames));
      frames = [];
      voiced = 0;
    }
  });
}

/** Speech to text, an utterance at a time. The engine gets no silence, and only the newest few wait for it. */
export function dictation(record: Recorder, load: () => Transcriber | Promise<Transcriber>): Dictation {
  return async (hearer, span) => {
    const transcribe = await load();
    const waiting: Int16Array[] = [];
    let working = false;
    const work = async (): Promise<void> => {
      working = true;
      for (let next = waiting.shift(); next && !span.signal.aborted; next = waiting.shift())
        hearer.said((await transcribe(toWav(next), span.signal)).trim());
      working = false;
    };
    const ended = (samples: Int16Array): void => {
      if (waiting.push(samples) > MAX_WAITING && waiting.shift()) hearer.missed?.();
      if (!working) work().catch(span.fail);
    };
    await record(
      utterances(() => hearer.began?.(), ended),
      span,
    );
  };
}
