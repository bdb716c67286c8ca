import type { LanguageModel } from "ai";
import { checkTask } from "../agent/lifetime.ts";
import { runLoop } from "../agent/loop.ts";
import type { StreamModel } from "../agent/model.ts";
import type { AgentResult, LoopOptions } from "../agent/options.ts";
import { toStreamModel } from "../models/ai-sdk.ts";
import { type AnswerSchema, answerCheck } from "../models/answer-schema.ts";
import { createModel } from "../models/providers.ts";
import { SetupError } from "../runtime/errors.ts";

export type { AgentMessage } from "../agent/conversation.ts";
export { ModelError, type ModelPart, type ModelRequest, type StreamModel } from "../agent/model.ts";
export type { AgentEvent, AgentResult, Status, Usage } from "../agent/options.ts";
export { type PromptOptions, systemPrompt } from "../agent/prompt.ts";
export { estimateTokens, type Message } from "../agent/tokens.ts";
export { trimMessages } from "../agent/trim-messages.ts";
export { clxTool } from "../models/clx-tool.ts";
export { createModel, type ModelOptions } from "../models/providers.ts";

export interface AgentOptions<Answer = string> extends Omit<LoopOptions<Answer>, "model" | "schema"> {
  /** `PROVIDER:NAME`, any AI SDK model, or a function that streams a reply. */
  model: string | Exclude<LanguageModel, string> | StreamModel;
  /** The answer is then JSON that fits it, and is given parsed. The model is asked again until it does fit. */
  schema?: AnswerSchema<Answer>;
}

/**
 * Has a model do a task on a bus. It rejects only if the model cannot be reached or the options are bad; the error's
 * `result` then holds any messages and usage so far.
 */
export async function runAgent<Answer = string>(options: AgentOptions<Answer>): Promise<AgentResult<Answer>> {
  const { model, schema, task } = options;
  checkTask(task);
  if (!model) throw new SetupError("runAgent needs a model, such as openai:gpt-5");
  return runLoop({
    ...options,
    model: typeof model === "string" ? await createModel(model) : toStreamModel(model),
    schema: schema === undefined ? undefined : await answerCheck(schema),
  });
}
