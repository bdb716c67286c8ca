import { checkTask } from "../agent/lifetime.ts";
import type { LiveModel } from "../agent/live/model.ts";
import { runSession, type SessionOptions } from "../agent/live/session.ts";
import type { AgentResult } from "../agent/options.ts";
import { type AnswerSchema, answerCheck } from "../models/answer-schema.ts";
import { createLiveModel } from "../models/live/gemini.ts";
import { SetupError } from "../runtime/errors.ts";

export type { LiveLink, LiveModel, LivePart, LiveRequest } from "../agent/live/model.ts";
export type { LiveEvent } from "../agent/live/session.ts";
export { createLiveModel };

export interface LiveOptions<Answer = string> extends Omit<SessionOptions<Answer>, "model" | "schema"> {
  /** `google:NAME`, or what `createLiveModel` gives. */
  model: string | LiveModel;
  /** The answer is then JSON that fits it, and is given parsed. */
  schema?: AnswerSchema<Answer>;
}

/** Has a live model do a task on a bus. It resolves and rejects as `runAgent` does. */
export async function runLive<Answer = string>(options: LiveOptions<Answer>): Promise<AgentResult<Answer>> {
  const { model, schema, task } = options;
  checkTask(task);
  if (!model) throw new SetupError("runLive needs a model, such as google:gemini-3.8-live");
  return runSession({
    ...options,
    model: typeof model === "string" ? await createLiveModel(model) : model,
    schema: schema === undefined ? undefined : await answerCheck(schema),
  });
}
