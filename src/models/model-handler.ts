import type { LanguageModel } from "ai";
import { z } from "zod";
import { ModelError, type ModelRequest, type StreamModel } from "../agent/model.ts";
import { SetupError } from "../runtime/errors.ts";
import { toStreamModel } from "./ai-sdk.ts";
import { ENDPOINT_TYPE, type EndpointLine } from "./endpoint.ts";
import { createModel, type ModelOptions } from "./providers.ts";

export interface ModelHandlerOptions extends ModelOptions {
  /** `PROVIDER:NAME`, any AI SDK model, or a function that streams a reply. */
  model: string | Exclude<LanguageModel, string> | StreamModel;
  /** Says whether this request may spend your key. Return `true`, or a `Response` of your own to refuse with. */
  authorize(request: Request): boolean | Response | Promise<boolean | Response>;
  /** The most tokens in a reply, whatever the page asks for. Default 4,096. */
  maxTokens?: number;
  /** The largest request. Default 1,000,000. */
  maxBytes?: number;
  /** Gets the provider's errors, which may quote the key and so never go to the page. Default `console.error`. */
  onError?(error: unknown): void;
}

const BODY = z.object({
  system: z.string(),
  messages: z.array(z.object({ role: z.enum(["user", "assistant"]), content: z.string() })).min(1),
  stable: z.int().nonnegative().default(0),
  maxTokens: z.int().positive().optional(),
});

const FAILURES = {
  limit: "it reached the token limit",
  busy: "the model is busy",
  failed: "the model gave no answer; the server's log says why",
};

function refuse(status: number, reason: string, headers?: Record<string, string>): Response {
  return new Response(reason, { status, headers: { "content-type": "text/plain; charset=utf-8", ...headers } });
}

async function readBody(request: Request, maxBytes: number): Promise<z.infer<typeof BODY> | Response> {
  let bytes = 0;
  const counted = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      bytes += chunk.length;
      if (bytes > maxBytes) controller.error();
      else controller.enqueue(chunk);
    },
  });
  const json = await new Response(request.body?.pipeThrough(counted)).json().catch(() => undefined);
  if (bytes > maxBytes) return refuse(413, `the request is larger than ${maxBytes} bytes`);
  if (json === undefined) return refuse(400, "the request is not JSON");
  const { data, error } = BODY.safeParse(json);
  return data ?? refuse(400, z.prettifyError(error));
}

/** A `Request → Response` function that holds the provider's key, and streams replies to the in-app assistant. */
export function createModelHandler(options: ModelHandlerOptions): (request: Request) => Promise<Response> {
  const { model, authorize, maxTokens = 4096, maxBytes = 1_000_000, onError = console.error } = options;
  if (!model) throw new SetupError("createModelHandler needs a model, such as openai:gpt-5");
  if (typeof authorize !== "function")
    throw new SetupError("createModelHandler needs authorize(request): without it, anyone could spend your key");

  async function* answer(request: ModelRequest): AsyncGenerator<EndpointLine> {
    try {
      // Not before the first request: a build step imports this without the key.
      const stream = typeof model === "string" ? await createModel(model, options) : toStreamModel(model);
      yield { type: "start", startsInReasoning: !!stream.startsInReasoning };
      yield* stream(request);
      yield { type: "end" };
    } catch (error) {
      const { kind = "failed", retryAfterMs } = error instanceof ModelError ? error : {};
      if (kind !== "limit" && !request.signal.aborted) onError(error);
      yield { type: "error", message: FAILURES[kind], kind, retryAfterMs };
    }
  }

  return async (request: Request): Promise<Response> => {
    if (request.method !== "POST") return refuse(405, "send a POST", { allow: "POST" });
    // Another site can send this type only if CORS lets it, so a visitor's cookie alone is not enough.
    if (!/^application\/json\s*(;|$)/i.test(request.headers.get("content-type") ?? ""))
      return refuse(415, "send application/json");
    const verdict = await authorize(request);
    if (verdict !== true) return verdict instanceof Response ? verdict : refuse(401, "not signed in");
    const body = await readBody(request, maxBytes);
    if (body instanceof Response) return body;
    const left = new AbortController();
    const signal = AbortSignal.any([request.signal, left.signal]);
    const lines = answer({ ...body, maxTokens: Math.min(body.maxTokens ?? maxTokens, maxTokens), signal });
    const text = new ReadableStream<string>({
      async pull(controller): Promise<void> {
        const { done, value } = await lines.next();
        if (done) controller.close();
        else controller.enqueue(`${JSON.stringify(value)}\n`);
      },
      cancel: (): void => left.abort(),
    });
    // A proxy that buffers or compresses would hold the statements back until the reply's end.
    const headers = {
      "content-type": ENDPOINT_TYPE,
      "cache-control": "no-store, no-transform",
      "x-accel-buffering": "no",
    };
    return new Response(text.pipeThrough(new TextEncoderStream()), { headers });
  };
}
