import { isSpeaking } from "../../devices/system/speech.ts";
import { recorder } from "../../recognisers/recording.ts";
import type { Sources } from "../../senses/source.ts";
import { audioSource } from "../../senses/sources/audio.ts";
import { dictation, type Transcriber } from "../../senses/sources/dictation.ts";
import { deafWhile } from "../../senses/sources/sound.ts";
import { voiceSource } from "../../senses/sources/voice.ts";

export interface HearingOptions {
  /** Speech to text for the `voice` sensor. By default the model in `CLX_STT`, or else PocketSphinx. */
  transcribe?: Transcriber;
  /** Names the sound server, the devices and the speech model. By default this process's. */
  env?: Record<string, string | undefined>;
}

export async function loadTranscriber(env: NonNullable<HearingOptions["env"]>): Promise<Transcriber> {
  return env.CLX_STT
    ? (await import("../../models/transcription.ts")).providerTranscriber(env.CLX_STT, env.CLX_STT_URL || undefined)
    : (await import("../../recognisers/speech.ts")).localTranscriber(env);
}

/** This machine's microphone and its sound. */
export function hearingSources({ transcribe, env = process.env }: HearingOptions): Sources {
  const microphone = deafWhile(isSpeaking, recorder("microphone", env));
  const dictate = dictation(microphone, () => transcribe ?? loadTranscriber(env));
  return { voice: voiceSource(microphone, dictate), audio: audioSource(recorder("system", env)) };
}
