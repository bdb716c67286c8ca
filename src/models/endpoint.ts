import {
  ModelError,
  type ModelErrorOptions,
  type ModelPart,
  type ModelRequest,
  type StreamModel,
} from "../agent/model.ts";
import { messageOf, SetupError } from "../runtime/errors.ts";

export interface EndpointOptions {
  /** Where `createModelHandler` answers. */
  url: string;
  /** Sent with each request. A function is called each time, for tokens that expire. */
  headers?: HeadersInit | (() => HeadersInit | Promise<HeadersInit>);
  fetch?: typeof fetch;
}

/** One line of an endpoint's answer. One that stops before `end` has not ended cleanly. */
export type EndpointLine =
  | { type: "start"; startsInReasoning: boolean }
  | ModelPart
  | ({ type: "error"; message: string } & Pick<ModelErrorOptions, "kind" | "retryAfterMs">)
  | { type: "end" };

export const ENDPOINT_TYPE: string = "application/x-ndjson";

async function* linesOf(body: ReadableStream<BufferSource>): AsyncGenerator<EndpointLine> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() as string;
    for (const line of lines) yield JSON.parse(line);
  }
}

async function refusal(response: Response, url: string): Promise<Error> {
  const { status, ok, redirected, headers } = response;
  const said = headers.get("content-type")?.startsWith("text/plain") && (await response.text()).slice(0, 300).trim();
  if (status === 401 || redirected) return new SetupError(`${url} did not accept this session. Sign in again`);
  if (ok || status === 404) return new SetupError(`${url} is not a model endpoint. Serve createModelHandler there`);
  return new ModelError(`${url} answered ${status}${said ? `: ${said}` : ""}`, {
    kind: /^(429|50[234])$/.test(`${status}`) ? "busy" : "failed",
    retryAfterMs: Number(headers.get("retry-after")) * 1000 || undefined,
  });
}

/** The model behind a team's own endpoint. The page holds no key, and loads no provider's code. */
export function endpointModel({ url, headers, fetch: send }: EndpointOptions): StreamModel {
  async function* stream({ signal, ...request }: ModelRequest): AsyncGenerator<ModelPart> {
    const all = new Headers(typeof headers === "function" ? await headers() : headers);
    all.set("content-type", "application/json");
    const init = { method: "POST", headers: all, body: JSON.stringify(request), signal };
    const response = await (send ?? fetch)(url, init).catch((error) => {
      signal.throwIfAborted();
      throw new SetupError(
        `cannot reach ${url} (${messageOf(error)}). If it is on another origin, it must accept this one (CORS)`,
      );
    });
    if (!response.body || !response.headers.get("content-type")?.startsWith(ENDPOINT_TYPE))
      throw await refusal(response, url);
    for await (const line of linesOf(response.body)) {
      if (typeof line === "string") yield line;
      else if (line.type === "end") return;
      else if (line.type === "error") throw new ModelError(line.message, line);
      else if (line.type !== "start") yield line;
      // Only the server knows its model. Reasoning that comes apart from the reply frees the reply to run at once.
      else if (!line.startsInReasoning) yield { type: "reasoning", text: "" };
    }
    throw new ModelError("the connection closed before the reply's end", { kind: "busy" });
  }
  return Object.assign(stream, { startsInReasoning: true });
}
