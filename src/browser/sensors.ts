import type { Sources } from "../senses/source.ts";
import { type ActiveApp, appSource } from "../senses/sources/app.ts";
import { clipSource } from "../senses/sources/clip.ts";
import { keySource } from "../senses/sources/key.ts";
import { mouseSource } from "../senses/sources/mouse.ts";
import { Clipboard } from "./clipboard.ts";
import type { Onlooker } from "./onlooker.ts";
import type { Tabs } from "./tabs.ts";

function nobody(): void {}

/** The site in the current tab. Each page that loads is an event already, so only another site or tab is news. */
async function activeSite(tabs: Tabs): Promise<ActiveApp | undefined> {
  if (!tabs.all.length) return undefined;
  const tab = tabs.current;
  const { title, url } = (await tabs.browser.send("Target.getTargetInfo", { targetId: tab.id })).targetInfo;
  const app = URL.canParse(url) ? new URL(url).host || new URL(url).protocol : url;
  return { id: `${tab.id} ${app}`, app, title, url, tab: tabs.all.indexOf(tab) + 1 };
}

/** The sensors that a browser has of its own. Without an onlooker no person can reach it, and they see nothing. */
export function browserSources(tabs: Tabs, onlooker: Onlooker | undefined): Sources {
  const clipboard = new Clipboard(tabs.browser);
  return {
    key: keySource(onlooker?.observer("keys") ?? nobody),
    mouse: mouseSource(onlooker?.observer("pointer") ?? nobody),
    app: appSource(() => activeSite(tabs)),
    clip: clipSource(() => clipboard.read()),
  };
}
