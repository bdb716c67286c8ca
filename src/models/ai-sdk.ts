import type { FinishReason, LanguageModel, ModelMessage } from "ai";
import { ModelError, type ModelPart, type ModelRequest, type StreamModel } from "../agent/model.ts";
import type { Message } from "../agent/tokens.ts";
import { explain } from "./explain.ts";
import { wellFormed } from "./well-formed.ts";

/** Open models whose chat template writes the opening `<think>` for them. */
const STARTS_IN_REASONING =
  /\br1\b|qwq|qwen-?3[._][5-9]|think|reason|glm-?(z1|4[._][5-9]|[5-9])|minimax-m|nemotron|exaone-deep|deepseek-?v(3[._][1-9]|[4-9])/i;
/** Their servers always send reasoning apart from the reply. */
const SORTS_REASONING = /^(anthropic|google|openai\.responses)/;
/** What some servers call a clean end, which the SDK does not know as one. */
const CLEAN_ENDS = /^(eos|eos_token|end_turn|stop_sequence)$/i;
const CACHE = { anthropic: { cacheControl: { type: "ephemeral" } } };

function toSdk({ role, content: given, images }: Message, cached: boolean): ModelMessage {
  const content = wellFormed(given);
  const providerOptions = cached ? CACHE : undefined;
  if (role === "assistant" || !images) return { role, content, providerOptions };
  const pictures = images.map(({ data, mediaType }) => ({ type: "image" as const, image: data, mediaType }));
  return { role, content: [{ type: "text", text: content }, ...pictures], providerOptions };
}

function checkEnd(reason: FinishReason | undefined, raw: string | undefined): void {
  if (reason === "content-filter")
    throw new ModelError(`the provider refused to go on${raw && raw !== "stop" ? ` (${raw})` : ""}`);
  if (reason === "stop" || CLEAN_ENDS.test(raw ?? "")) return;
  if (reason === "length") throw new ModelError("it reached the token limit", { kind: "limit" });
  if (raw) throw new ModelError(`the server ended the reply for the reason ${JSON.stringify(raw)}`);
  throw new ModelError("the connection closed before the reply's end", { kind: "busy" });
}

/** An AI SDK model as a plain stream. A stream function is given back as it is. */
export function toStreamModel(model: LanguageModel | StreamModel): StreamModel {
  if (typeof model === "function") return model;
  const { modelId, provider } = typeof model === "string" ? { modelId: model, provider: "" } : model;
  const language = model;

  async function* stream({ system, messages, stable, maxTokens, signal }: ModelRequest): AsyncGenerator<ModelPart> {
    const { streamText } = await import("ai");
    const { fullStream } = streamText({
      model: language,
      system: { role: "system", content: wellFormed(system), providerOptions: CACHE },
      // One mark serves the next turn, and the other the turn after the listings have been dropped.
      messages: messages.map((message, index) => toSdk(message, index === stable - 1 || index === messages.length - 1)),
      maxOutputTokens: maxTokens,
      abortSignal: signal,
      // The loop retries, since only it knows whether anything has run.
      maxRetries: 0,
      // Screens hold people's data, and OpenAI keeps requests unless told not to.
      providerOptions: provider === "openai.responses" ? { openai: { store: false } } : undefined,
      // The SDK drops an error that Gemini sends inside a reply.
      includeRawChunks: provider.startsWith("google"),
      // Errors come as parts too. By default the SDK would also print them.
      onError(): void {},
    });
    let end: [FinishReason?, string?] = [];
    try {
      for await (const part of fullStream) {
        if (part.type === "text-delta") yield part.text;
        else if (part.type === "reasoning-delta") yield { type: "reasoning", text: part.text };
        else if (part.type === "error") throw part.error;
        else if (part.type === "raw" && (part.rawValue as { error?: unknown } | undefined)?.error) throw part.rawValue;
        else if (part.type === "finish") {
          const { inputTokens, outputTokens, inputTokenDetails } = part.totalUsage;
          yield { type: "usage", inputTokens, outputTokens, cachedTokens: inputTokenDetails?.cacheReadTokens };
          end = [part.finishReason, part.rawFinishReason];
        }
      }
    } catch (error) {
      signal.throwIfAborted();
      throw explain(error, modelId);
    }
    signal.throwIfAborted();
    checkEnd(end[0], end[1]);
  }

  return Object.assign(stream, {
    startsInReasoning: !SORTS_REASONING.test(provider) && STARTS_IN_REASONING.test(modelId),
  });
}
