import { abortWith, unlessAborted } from "../../runtime/clock.ts";
import type { Context } from "../../runtime/context.ts";
import type { Settings, Source, Watch } from "../source.ts";
import { decibels, inFrames, RATE, type Recorder, type Span, showLevel } from "./sound.ts";
import { showSpectrum } from "./spectrum.ts";

const QUERY_SECONDS = 0.25;
/** A shorter frame has too few waves of a low note to measure. */
const LEAST_FRAME = 256;

/** Records for one query, until `listen` gives the answer. */
export async function answerBy<T>(
  outer: AbortSignal,
  listen: (answer: (value: T) => void, span: Span) => Promise<void>,
): Promise<T> {
  const life = new AbortController();
  const unlink = abortWith(life, outer);
  try {
    const answer = new Promise<T>((resolve, fail) => void listen(resolve, { signal: life.signal, fail }).catch(fail));
    return await unlessAborted(answer, outer);
  } finally {
    unlink();
    life.abort();
  }
}

/** Reports the level, or with `fft` the spectrum, of each stretch of sound. */
export function measure(record: Recorder, { mode, rate }: Settings, watch: Watch): Promise<void> {
  const describe = mode === "fft" ? showSpectrum : (frame: Int16Array): string => showLevel(decibels(frame));
  const length = Math.max(LEAST_FRAME, Math.round(RATE / Math.max(1, rate)));
  return record(
    inFrames(length, (frame) => watch.report({ state: "sound", text: describe(frame) })),
    watch,
  );
}

/** The `audio` sensor: what the machine, or the tab, is playing. */
export function audioSource(record: Recorder): Source {
  return {
    start: (settings: Settings, watch: Watch): Promise<void> => measure(record, settings, watch),
    query: (_: Settings, { signal }: Context): Promise<string> =>
      answerBy<Int16Array>(signal, (answer, span) => record(inFrames(RATE * QUERY_SECONDS, answer), span)).then(
        showSpectrum,
      ),
  };
}
