import type { LanguageModel } from "ai";
import type { StreamModel } from "../agent/model.ts";
import { nearest } from "../language/nearest.ts";
import { show } from "../language/strings.ts";
import { SetupError } from "../runtime/errors.ts";
import { toStreamModel } from "./ai-sdk.ts";

export interface ModelOptions {
  /** Where the provider's API is. `compatible` needs one. */
  baseURL?: string;
  /** By default, from the provider's usual environment variable. */
  apiKey?: string;
}

type Settings = ModelOptions & { fetch: typeof fetch };

interface Provider {
  /** The variables that may hold its key. */
  keys: string[];
  needsKey?: boolean;
  /** Where it listens by default, if it runs on the user's machine. */
  local?: string;
  load(name: string, settings: Settings): Promise<LanguageModel>;
}

async function compatible(name: string, { baseURL = "", ...settings }: Settings): Promise<LanguageModel> {
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  return createOpenAICompatible({ name: "compatible", baseURL, ...settings, includeUsage: true })(name);
}

const PROVIDERS: Record<string, Provider> = {
  openai: {
    keys: ["OPENAI_API_KEY"],
    needsKey: true,
    load: async (name, options) => (await import("@ai-sdk/openai")).createOpenAI(options)(name),
  },
  anthropic: {
    keys: ["ANTHROPIC_API_KEY"],
    needsKey: true,
    load: async (name, options) => (await import("@ai-sdk/anthropic")).createAnthropic(options)(name),
  },
  google: {
    keys: ["GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY"],
    needsKey: true,
    load: async (name, options) => (await import("@ai-sdk/google")).createGoogleGenerativeAI(options)(name),
  },
  ollama: { keys: ["OLLAMA_API_KEY"], local: "http://127.0.0.1:11434", load: compatible },
  lmstudio: { keys: ["LM_API_TOKEN"], local: "http://127.0.0.1:1234", load: compatible },
  // Not OPENAI_API_KEY, which would then go to whatever server was named.
  compatible: { keys: ["OPENAI_COMPATIBLE_API_KEY"], load: compatible },
};

export const PROVIDER_NAMES: string[] = Object.keys(PROVIDERS);

async function firstText(response: Response): Promise<string> {
  const reader = response.clone().body?.getReader();
  const first = await reader?.read();
  reader?.cancel().catch(() => {});
  return new TextDecoder().decode(first?.value);
}

/** Many servers answer any path with their web page, and LM Studio with JSON, which the SDK reads as an empty reply. */
async function fetchFromApi(...request: Parameters<typeof fetch>): Promise<Response> {
  const response = await fetch(...request);
  const type = response.ok ? (response.headers.get("content-type") ?? "") : "";
  // Some servers label their event stream as JSON.
  const start = type.startsWith("application/json") ? await firstText(response) : "";
  const json = /^\s*[{[]/.test(start);
  if (!json && !type.startsWith("text/html")) return response;
  const what = json ? show(start, 200) : "a web page";
  response.body?.cancel().catch(() => {});
  const { origin } = new URL(response.url);
  throw new SetupError(`${origin} answered with ${what}, not a streamed reply. Check the base URL: most end in /v1`);
}

function baseOf(given: string | undefined, { local, load }: Provider): string | undefined {
  const text = given ?? local;
  if (text === undefined && load === compatible)
    throw new SetupError("a compatible model needs its server: add --base-url, such as http://localhost:8080/v1");
  if (text === undefined) return undefined;
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text))
    throw new SetupError(`the base URL ${show(text)} is not an http(s) URL. Write one as http://localhost:8080/v1`);
  const url = new URL(text);
  url.pathname = local && url.pathname === "/" ? "/v1" : url.pathname.replace(/\/chat\/completions\/?$/, "");
  return url.href;
}

/** What `PROVIDER:NAME` and the settings come to. Throws if they are bad. */
export function checkModel(spec: string, options: ModelOptions): ModelOptions & { provider: Provider; name: string } {
  const [, prefix = "", name = ""] = /^([^:]*):?(.*)$/s.exec(spec.trim()) ?? [];
  const provider = Object.hasOwn(PROVIDERS, prefix) ? PROVIDERS[prefix] : undefined;
  if (!provider || !name) {
    const [meant] = name ? nearest(prefix, PROVIDER_NAMES) : [];
    const fix = meant ? `Did you mean ${meant}:${name}?` : `The providers are ${PROVIDER_NAMES.join(", ")}`;
    throw new SetupError(`the model ${show(spec)} is not PROVIDER:NAME. ${fix}`);
  }
  const apiKey = options.apiKey ?? provider.keys.map((key) => globalThis.process?.env[key]?.trim()).find(Boolean);
  if (provider.needsKey && !apiKey) throw new SetupError(`${prefix} needs an API key: set ${provider.keys[0]}`);
  return { provider, name, baseURL: baseOf(options.baseURL, provider), apiKey };
}

/** Checks the name and the settings, and throws at once if they are bad. Gives what loads the model. */
export function prepareModel(spec: string, options: ModelOptions = {}): () => Promise<StreamModel> {
  const { provider, name, ...checked } = checkModel(spec, options);
  const settings = { ...checked, fetch: fetchFromApi };
  return async (): Promise<StreamModel> => {
    const [model] = await Promise.all([provider.load(name, settings), import("ai")]);
    return toStreamModel(model);
  };
}

/** The model that `PROVIDER:NAME` names. It loads only that provider, and sends nothing yet. */
export async function createModel(spec: string, options?: ModelOptions): Promise<StreamModel> {
  return prepareModel(spec, options)();
}
