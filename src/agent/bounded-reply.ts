import { MAX_REPLY_CHARS } from "../language/limits.ts";
import { abortWith, type Clock, unlessAborted } from "../runtime/clock.ts";
import { ModelError, type ModelPart, type ModelRequest, type StreamModel } from "./model.ts";

/** A model may think unheard, and a local one may take minutes over a prompt. Node's `fetch` gives up at 300 s. */
const BEFORE_TEXT_MS = 280_000;
const IN_TEXT_MS = 90_000;

/** A model's reply, which fails, and closes its request, if it falls silent or never ends. */
export async function* boundedReply(
  model: StreamModel,
  request: ModelRequest,
  clock: Clock,
): AsyncGenerator<ModelPart> {
  const over = new AbortController();
  const unlink = abortWith(over, request.signal);
  let parts: AsyncIterator<ModelPart> | undefined;
  let limit = BEFORE_TEXT_MS;
  let chars = 0;
  const fallSilent = (): void => over.abort(new ModelError(`the model sent nothing for ${limit / 1000}s`));
  try {
    parts = model({ ...request, signal: over.signal })[Symbol.asyncIterator]();
    for (;;) {
      const cancel = clock.at(clock.now() + limit, fallSilent);
      const { done, value: part } = await unlessAborted(parts.next(), over.signal).finally(cancel);
      if (done) return;
      if (typeof part === "string" && part) limit = IN_TEXT_MS;
      chars += (typeof part === "string" ? part : "text" in part ? part.text : "").length;
      if (chars > MAX_REPLY_CHARS)
        throw new ModelError(`it is longer than ${MAX_REPLY_CHARS} characters`, { kind: "limit" });
      yield part;
    }
  } finally {
    unlink();
    over.abort();
    parts?.return?.().catch(() => {});
  }
}
