import type { ModelRequest } from "./model.ts";
import type { Usage } from "./options.ts";
import type { Reply } from "./reply.ts";
import { estimateTokens } from "./tokens.ts";

/** Adds a turn's tokens: the server's counts, or where it gave none, ours. */
export function countUsage(total: Usage, reply: Reply, promptTokens: number): void {
  const { inputTokens, outputTokens, cachedTokens } = reply.usage;
  total.inputTokens += inputTokens || promptTokens;
  total.outputTokens += outputTokens || estimateTokens(reply.text);
  total.cachedTokens += cachedTokens ?? 0;
  total.estimated ||= !inputTokens || !outputTokens;
}

/** A warning if the server counted far fewer tokens than any tokenizer could make of the request. */
export function shortfall({ system, messages }: ModelRequest, reported: number | undefined): string | undefined {
  const text = system + messages.map((message) => message.content).join("");
  const ours = estimateTokens(text);
  if (!reported || reported >= Math.min(ours * 0.6, text.length / 5)) return undefined;
  return `the server counted ${reported} prompt tokens of about ${ours}, so it may be cutting the prompt. Raise its context length (Ollama: OLLAMA_CONTEXT_LENGTH; LM Studio: Context Length; llama.cpp: --ctx-size), or lower ours (--context, contextTokens)`;
}
