import type { LanguageModel } from "ai";
import type { StreamModel } from "../agent/model.ts";
import { toStreamModel } from "../models/ai-sdk.ts";
import { type EndpointOptions, endpointModel } from "../models/endpoint.ts";
import { explain } from "../models/explain.ts";
import { SetupError } from "../runtime/errors.ts";
import { type Settings, toBaseURL } from "./stored-settings.ts";

export interface ModelSource {
  /** Any AI SDK model, or a function that streams a reply. */
  model?: Exclude<LanguageModel, string> | StreamModel;
  /** Where your `createModelHandler` answers. */
  endpoint?: string | EndpointOptions;
}

const LIST_MS = 10_000;

/** The names of the models that an OpenAI-compatible server has. Throws an error that says what to change. */
export async function listModels(baseURL: string, signal?: AbortSignal): Promise<string[]> {
  const url = `${toBaseURL(baseURL)}/models`;
  const limit = AbortSignal.timeout(LIST_MS);
  const response = await fetch(url, { signal: signal ? AbortSignal.any([signal, limit]) : limit }).catch((error) => {
    throw limit.aborted
      ? new SetupError(`${url} did not answer in ${LIST_MS / 1000} s`)
      : explain({ url, cause: error }, "");
  });
  if (!response.ok) throw explain({ url, statusCode: response.status, message: `status ${response.status}` }, "");
  const { data } = Object(await response.json().catch(() => undefined));
  // Ollama gives null while it has no models.
  if (!Array.isArray(data) && data !== null)
    throw new SetupError(`${url} gave no list of models. Check the base URL: most end in /v1`);
  return (data ?? []).map((model: { id?: unknown } | null) => `${model?.id}`);
}

/** The server in the person's settings, or else the app's model. The app's headers never go to the person's server. */
export async function chooseModel(
  { model, endpoint }: ModelSource,
  settings: Settings,
  signal: AbortSignal,
): Promise<StreamModel> {
  if (settings.baseURL) {
    const baseURL = toBaseURL(settings.baseURL);
    const name = settings.model || (await listModels(baseURL, signal))[0];
    if (!name) throw new SetupError(`${baseURL} has no models. Load one there`);
    return (await import("../models/providers.ts")).createModel(`compatible:${name}`, { baseURL });
  }
  if (endpoint) return endpointModel(typeof endpoint === "string" ? { url: endpoint } : endpoint);
  if (!model || typeof model === "string")
    throw new SetupError(
      "there is no model. Set a base URL in the settings, or give CommandProvider an endpoint or a model object",
    );
  return toStreamModel(model);
}
