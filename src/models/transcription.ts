import { SetupError } from "../runtime/errors.ts";
import type { Transcriber } from "../senses/sources/dictation.ts";
import { explain } from "./explain.ts";
import { checkModel } from "./providers.ts";

/** No utterance takes a working server this long. */
const LIMIT_MS = 60_000;

/** Speech to text by OpenAI, or by a server with its `/audio/transcriptions`, as Whisper's servers have. */
export async function providerTranscriber(spec: string, baseURL?: string): Promise<Transcriber> {
  if (!/^\s*(openai|compatible):./.test(spec))
    throw new SetupError("CLX_STT is not openai:NAME or compatible:NAME. Set one such as openai:gpt-4o-transcribe");
  if (spec.includes("compatible:") && !baseURL)
    throw new SetupError(
      "A compatible speech model needs its server. Set CLX_STT_URL, such as http://localhost:8080/v1",
    );
  const { name, apiKey = "none", ...checked } = checkModel(spec, { baseURL });
  const [{ createOpenAI }, ai] = await Promise.all([import("@ai-sdk/openai"), import("ai")]);
  // With no key the SDK would take OpenAI's, and send it to whatever server was named.
  const model = createOpenAI({ baseURL: checked.baseURL, apiKey }).transcription(name);
  return async (audio, signal) => {
    try {
      const abortSignal = AbortSignal.any([signal, AbortSignal.timeout(LIMIT_MS)]);
      return (await ai.experimental_transcribe({ model, audio, abortSignal })).text;
    } catch (error) {
      if (ai.NoTranscriptGeneratedError.isInstance(error)) return "";
      throw explain(ai.RetryError.isInstance(error) ? error.lastError : error, name);
    }
  };
}
