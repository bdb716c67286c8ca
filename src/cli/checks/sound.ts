import { loadTranscriber } from "../../entries/node/hearing.ts";
import { recorder, type SoundInput } from "../../recognisers/recording.ts";
import { answerBy } from "../../senses/sources/audio.ts";
import { RATE, toWav } from "../../senses/sources/sound.ts";
import { attempt, type Finding } from "./finding.ts";

const NEVER: AbortSignal = new AbortController().signal;

/** Opens the device, and keeps nothing of what it gives. */
async function records(input: SoundInput, permission: string): Promise<string> {
  await answerBy(NEVER, recorder(input, process.env));
  return `it can be recorded, with --allow ${permission}`;
}

/** A provider is only checked for its settings, since a request would be paid for. */
async function transcribes(): Promise<string> {
  const transcribe = await loadTranscriber(process.env);
  if (process.env.CLX_STT) return `${process.env.CLX_STT} is set; no request was sent`;
  await transcribe(toWav(new Int16Array(RATE / 10)), NEVER);
  return "PocketSphinx, in English";
}

export async function check(): Promise<Finding[]> {
  return Promise.all([
    attempt("microphone", () => records("microphone", "mic")),
    attempt("system sound", () => records("system", "audio")),
    attempt("speech to text", transcribes),
  ]);
}
