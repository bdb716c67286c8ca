import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { messageOf, SetupError } from "../runtime/errors.ts";
import { Listeners } from "../runtime/events.ts";
import type { Address, Policy } from "../runtime/policy.ts";
import type { SurfaceEvent } from "../runtime/surface.ts";
import { addressOf } from "./address.ts";
import { attach } from "./attach.ts";
import { BrowserSurface } from "./browser-surface.ts";
import { Connection, ignore, type Transport } from "./cdp.ts";
import { Downloads } from "./downloads.ts";
import { launch } from "./launch.ts";
import type { MainWorld } from "./main-world.ts";
import { Onlooker } from "./onlooker.ts";
import { type BrowserOptions, DEFAULT_VIEWPORT } from "./options.ts";
import { PageLog } from "./page-log.ts";
import { Recorder } from "./recorder.ts";
import { browserSources } from "./sensors.ts";
import { loadStorageState, readStorageState, saveStorageState } from "./storage-state.ts";
import { Tabs } from "./tabs.ts";
import { goTo, toUrl, windowVerbs } from "./window-verbs.ts";

/** The pages that the policy has a say in. An app's own scheme, `blob:` and `data:` show only what a page has made. */
const GOVERNED = /^(https?|file|chrome|edge|brave|devtools|view-source):/;

function startUrl(text: string): URL {
  if (!/^[a-z]+:\/\//i.test(text) && existsSync(text)) return pathToFileURL(text);
  try {
    return toUrl(text);
  } catch {
    throw new SetupError(`${text} is neither an address nor a file. Write an address as https://example.com/page`);
  }
}

/** Starts or attaches to a browser, unless it is `given` the way to one, and opens the start page. */
export async function openBrowserSurface(
  options: BrowserOptions,
  policy: Policy,
  given?: Transport,
  mainWorld?: MainWorld,
): Promise<BrowserSurface> {
  const { cdp, headed, secretFields, out, storageState, saveStorage } = options;
  if (cdp !== undefined && (options.profile ?? storageState) !== undefined)
    throw new SetupError("A browser reached with --cdp keeps its own profile. Leave out --profile and --storage-state");
  const state = storageState === undefined ? undefined : await readStorageState(storageState);
  const start = options.url === undefined ? undefined : startUrl(options.url);
  const refusal = (url: Address): string | undefined =>
    url.href === start?.href ? undefined : policy.urlRefusal(url, start);
  /** With no start page and no origins, the page that an attached browser shows stands for it. */
  let first: Address | undefined = start;
  const barred = (address: string): string | undefined => {
    // A test that gives us its browser takes that where it likes.
    if (!GOVERNED.test(address) || address === first?.href || (given && !policy.origins)) return undefined;
    const url = addressOf(address);
    return url.origin !== "null" && url.origin === start?.origin ? undefined : policy.urlRefusal(url, first);
  };
  const launched = cdp === undefined && !given ? launch(options, policy.allows("audio")) : undefined;
  const transport = launched ?? given ?? (await attach(cdp as string));
  const connection = new Connection(transport);
  const events = new Listeners<(event: SurfaceEvent) => void>();
  let closing = false;
  const emit = (event: SurfaceEvent): void => {
    if (closing && event.kind !== "download") return;
    for (const listener of events) listener(event);
  };
  const shared = !launched || !!headed;
  const log = new PageLog(emit);
  const downloads = new Downloads(out, emit);
  const visited = new Set(state?.origins.map(({ origin }) => origin));
  const recorder = options.onGesture && new Recorder(options.onGesture, () => tabs, !!launched);
  const onlooker = shared ? new Onlooker(() => tabs) : undefined;
  const tabs: Tabs = new Tabs(connection.root, {
    ...{ shared, secretFields, barred, emit, log, visited, recorder, onlooker, mainWorld },
    launched: !!launched,
    viewport: options.viewport ?? (launched && DEFAULT_VIEWPORT),
    // A web page cannot lead to a file, so only these two cases need each navigation looked at.
    refusal: policy.origins || start?.protocol === "file:" ? refusal : undefined,
  });
  if (mainWorld) mainWorld.tabs = tabs;
  const close = async (saveTo?: string): Promise<void> => {
    closing = true;
    try {
      await downloads.close();
      if (saveTo !== undefined) await saveStorageState(connection.root, visited, saveTo);
    } finally {
      if (!launched) await tabs.leave();
      await transport.close();
    }
  };
  connection.closed.then(() => {
    for (const tab of tabs.all) tab.end("the browser has closed");
    emit({ kind: "closed", text: "the browser has closed" });
  });

  let stage = (error: unknown): string =>
    /not responding/.test(messageOf(error))
      ? "The browser did not answer as it started. Check that it is Chrome, Chromium or Edge, and runs by itself"
      : (launched?.failure() ?? `The browser at ${cdp} closed the connection`);
  try {
    await Promise.all([
      tabs.start(!!launched),
      // Someone's own browser goes on downloading as it does, unless we are to have the files.
      (launched || out !== undefined) && downloads.follow(connection.root),
    ]);
    stage = (error): string => `The storage state ${storageState} cannot be used: ${messageOf(error)}`;
    if (state) await loadStorageState(connection.root, state);
    stage = (error): string =>
      `${messageOf(error)}. Check the address${start?.protocol === "file:" ? "" : ", and that its server is running"}`;
    // In someone's own browser, the start page gets a tab of its own.
    if (start && !launched) await tabs.open();
    tabs.current.ours = true;
    if (start) await goTo(tabs.current, start, new AbortController().signal);
    await tabs.current.documents.top?.call("markChanges", []).catch(ignore);
  } catch (error) {
    await close();
    throw new SetupError(stage(error));
  }
  const url = start ?? (tabs.current.url ? addressOf(tabs.current.url) : undefined);
  if (!policy.origins) first = url;
  if (url && /^https?:/.test(url.origin)) visited.add(url.origin);
  const home = url?.protocol === "file:" ? "file://" : url?.origin === "null" ? undefined : url?.origin;
  return new BrowserSurface({
    ...{ tabs, events, home, shared, log, downloads },
    sources: browserSources(tabs, onlooker),
    handlers: windowVerbs(tabs, refusal),
    close: () => close(saveStorage),
  });
}
