import { useMemo, useSyncExternalStore } from "react";
import { messageOf } from "../runtime/errors.ts";
import { Listeners } from "../runtime/events.ts";

export interface Settings {
  /** An OpenAI-compatible server. If it is empty, the provider's `model` or `endpoint` answers. */
  baseURL: string;
  /** That server's model. If it is empty, the first that it lists. */
  model: string;
  contextTokens: number;
  responseBudget: number;
  /** The person has opted in to the socket. */
  socketEnabled: boolean;
  socketURL: string;
}

/** An app can propose any setting but the opt-in. */
export type SettingsDefaults = Partial<Omit<Settings, "socketEnabled">>;

export interface StoredSettings {
  settings: Settings;
  /** Why what is stored cannot be used. The defaults are then in force, and `save` throws until `reset`. */
  problem?: string;
  /** Stores the fields that are given. Throws if one is not valid, or the browser refuses. */
  save(change: Partial<Settings>): void;
  reset(): void;
}

const KEY = "clx.settings";
const VERSION = 1;
const DEFAULTS: Settings = {
  baseURL: "",
  model: "",
  contextTokens: 9000,
  responseBudget: 512,
  socketEnabled: false,
  socketURL: "",
};
/** What the prompt and a small listing need beside the reply. */
const LEAST_ROOM = 1000;

const listeners = new Listeners<() => void>();

function subscribe(listener: () => void): () => void {
  addEventListener("storage", listener);
  listeners.add(listener);
  return (): void => {
    removeEventListener("storage", listener);
    listeners.delete(listener);
  };
}

function readText(): string | null {
  try {
    return localStorage.getItem(KEY);
  } catch {
    // Storage is blocked. Saving says so.
    return null;
  }
}

function write(text: string | null): void {
  if (text === null) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, text);
  for (const listener of listeners) listener();
}

/** A base URL as people type one: perhaps with no scheme, with no /v1, or with the whole path of a request. */
export function toBaseURL(typed: string): string {
  const text = typed.trim();
  if (!text) return "";
  const full = text.includes("://") ? text : `http://${text}`;
  const url = text.startsWith("/") ? new URL(text, location.href) : URL.canParse(full) && new URL(full);
  if (!url || !/^https?:$/.test(url.protocol) || /\s/.test(text))
    throw new Error("The base URL is not an http(s) URL. Write one as http://localhost:1234/v1");
  return url.origin + (url.pathname.replace(/(\/chat\/completions|\/models)?\/*$/, "") || "/v1");
}

function check(settings: Settings): Settings {
  const { contextTokens, responseBudget } = settings;
  for (const [name, fallback] of Object.entries(DEFAULTS))
    if (typeof settings[name as keyof Settings] !== typeof fallback)
      throw new Error(`${name} is not a ${typeof fallback}`);
  if (![contextTokens, responseBudget].every((count) => Number.isInteger(count) && count > 0))
    throw new Error("The context and the response are whole numbers of tokens");
  if (contextTokens < responseBudget + LEAST_ROOM)
    throw new Error(`The context must be at least ${LEAST_ROOM} tokens more than the response`);
  return settings;
}

function parse(text: string | null, defaults: Settings): { stored?: object; settings: Settings; problem?: string } {
  try {
    const stored = JSON.parse(text ?? `{"version":${VERSION}}`);
    if (stored?.version > VERSION)
      throw new Error(`they are in format ${stored.version}, from a newer version of this app`);
    if (stored?.version !== VERSION) throw new Error("they have no format version");
    const { version: _version, ...fields } = stored;
    return { stored, settings: text === null ? defaults : check({ ...defaults, ...fields }) };
  } catch (error) {
    const why = error instanceof SyntaxError ? "they are not JSON" : messageOf(error);
    return { settings: defaults, problem: `The stored settings cannot be read (${why}), so the defaults are in use.` };
  }
}

/** The person's settings, from `localStorage`, kept in step across tabs. */
export function useStoredSettings(given: SettingsDefaults | undefined): StoredSettings {
  const text = useSyncExternalStore(subscribe, readText, () => null);
  const proposed = JSON.stringify(given ?? {});
  return useMemo(() => {
    const defaults: Settings = { ...DEFAULTS, ...JSON.parse(proposed), socketEnabled: false };
    const { settings, problem } = parse(text, defaults);
    return {
      settings,
      problem,
      save(change: Partial<Settings>): void {
        const now = parse(readText(), defaults);
        if (now.problem) throw new Error("Nothing was saved: discard the unreadable settings first");
        const tidy = change.baseURL === undefined ? change : { ...change, baseURL: toBaseURL(change.baseURL) };
        check({ ...now.settings, ...tidy });
        write(JSON.stringify({ ...now.stored, ...tidy }));
      },
      reset: (): void => write(null),
    };
  }, [text, proposed]);
}
