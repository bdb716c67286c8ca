import { Conversation } from "../agent/conversation.ts";
import type { AgentResult, LoopOptions } from "../agent/options.ts";
import { DEFAULT_PREFACE } from "../agent/page-prompt.ts";
import { Reply } from "../agent/reply.ts";
import { estimateTokens, messageTokens } from "../agent/tokens.ts";
import { ReplyReader } from "../language/reply-reader.ts";
import { systemClock, unlessAborted } from "../runtime/clock.ts";

type ChatOptions = Required<
  Pick<LoopOptions, "model" | "task" | "messages" | "signal" | "contextTokens" | "responseTokens" | "onEvent">
> & { preface?: string; onBlock(): void };

/** One reply with UI Control off: the model is shown nothing of the page, and nothing that it writes is run. */
export async function chatOnly(options: ChatOptions): Promise<AgentResult["messages"]> {
  const { model, task, signal, contextTokens, responseTokens, onEvent, onBlock } = options;
  const system = `${options.preface ?? DEFAULT_PREFACE}
UI Control is off, so you can neither see nor operate the app now. If asked to, tell the user to turn it on. Answer in plain Markdown.`;
  const conversation = new Conversation(options.messages, contextTokens - responseTokens - estimateTokens(system));
  conversation.add({ role: "user", content: task }, true);
  const request = { system, ...conversation.toSend(), maxTokens: responseTokens, signal };
  const promptTokens = request.messages.reduce((sum, each) => sum + messageTokens(each), estimateTokens(system));
  onEvent({ type: "turn", turn: 1, promptTokens });
  const { startsInReasoning = false } = model;
  const reply = new Reply(model, request, { raw: false, startsInReasoning, clock: systemClock, emit: onEvent });
  const reader = new ReplyReader(
    (piece) => {
      if (piece.kind === "prose") onEvent({ type: "prose", text: piece.text });
      else if (piece.kind === "open") onBlock();
    },
    { startsInReasoning },
  );
  const read = async (): Promise<void> => {
    for await (const text of reply) {
      signal.throwIfAborted();
      reader.push(text);
    }
    if (reply.broke) throw reply.broke.error;
    reader.end();
  };
  await unlessAborted(read(), signal).catch((error) => {
    if (reply.said) conversation.add({ role: "assistant", content: reply.said });
    throw Object.assign(error, { result: { messages: conversation.messages } });
  });
  conversation.add({ role: "assistant", content: reply.said });
  return conversation.messages;
}
