import { openBrowserSurface } from "../browser/open-surface.ts";
import type { BrowserOptions } from "../browser/options.ts";
import type { Bus } from "../runtime/bus.ts";
import { Policy } from "../runtime/policy.ts";
import type { Sources } from "../senses/source.ts";
import { browserDevices } from "./node/browser-devices.ts";
import { type OpenOptions, openBus } from "./node/open-bus.ts";

export type OpenBrowserOptions = BrowserOptions & OpenOptions;

/** A bus that operates a Chromium. Rejects with a `SetupError` if there is none, or the start page cannot be opened. */
export async function openBrowser(options: OpenBrowserOptions = {}): Promise<Bus> {
  const site = browserDevices(options.devices, options.cdp !== undefined);
  const surface = await openBrowserSurface(options, new Policy(options), undefined, site.mainWorld);
  const sources: Sources = { ...surface.sources };
  return openBus(surface, options, sources, site);
}
