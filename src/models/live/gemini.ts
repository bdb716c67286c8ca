import type { LiveModel } from "../../agent/live/model.ts";
import { show } from "../../language/strings.ts";
import { SetupError } from "../../runtime/errors.ts";
import { loadPeer } from "../../runtime/peers.ts";
import { checkModel, type ModelOptions } from "../providers.ts";
import { GeminiLink } from "./gemini-link.ts";

const GEMINI_API = "https://generativelanguage.googleapis.com";

/** The live model that `google:NAME` names. It loads the SDK, and sends nothing yet. */
export async function createLiveModel(spec: string, options: ModelOptions = {}): Promise<LiveModel> {
  if (!/^\s*google:./.test(spec))
    throw new SetupError(`${show(spec)} is not a live model. Name one of Gemini's, as google:gemini-3.8-live`);
  const { name, apiKey, baseURL = GEMINI_API } = checkModel(spec, options);
  const { GoogleGenAI } = await loadPeer("a live model", "@google/genai", () => import("@google/genai"));
  // The base URL of the same API's other models ends in its version.
  const [, baseUrl, apiVersion = "v1beta"] = /^(.*?)(?:\/(v1\w*))?\/?$/.exec(baseURL) ?? [];
  const client = new GoogleGenAI({ vertexai: false, apiKey, httpOptions: { baseUrl, apiVersion } });
  return async (request): Promise<GeminiLink> => {
    const link = new GeminiLink({ client, model: name, origin: new URL(baseURL).origin }, request);
    await link.open();
    return link;
  };
}
