import type { Protocol } from "devtools-protocol";
import { literal } from "../language/strings.ts";
import type { Gesture } from "../runtime/gesture.ts";
import { addressOf } from "./address.ts";
import { ignore, type Session } from "./cdp.ts";
import { GESTURE_BINDING, WORLD } from "./frame/world.ts";
import type { Tab } from "./tab.ts";
import type { Tabs } from "./tabs.ts";

/** Reports what a person does in the browser. In their own browser, their other tabs are left alone. */
export class Recorder {
  readonly #onGesture: (gesture: Gesture) => void;
  readonly #tabs: () => Tabs;
  readonly #everyTab: boolean;

  constructor(onGesture: (gesture: Gesture) => void, tabs: () => Tabs, everyTab: boolean) {
    this.#onGesture = onGesture;
    this.#tabs = tabs;
    this.#everyTab = everyTab;
  }

  /** What is done in the documents of one of a tab's sessions. */
  followDocuments(tab: Tab, session: Session): Promise<void> {
    session.on("Runtime.bindingCalled", ({ name, payload }) => {
      if (name === GESTURE_BINDING) this.#report(tab, JSON.parse(payload));
    });
    return session.send("Runtime.addBinding", { name: GESTURE_BINDING, executionContextName: WORLD });
  }

  /** What is done around a tab's page: with its address bar, its buttons and its dialogs. */
  followWindow(tab: Tab, target: Protocol.Target.TargetInfo): void {
    const { session } = tab;
    const report = (gesture: Gesture): void => this.#report(tab, gesture);
    const topFrameId = target.targetId;
    /** A page asked for the next navigation, so a replay will cause it too. */
    let requested = !!target.openerId;
    let prompts = false;
    let origin = target.url && addressOf(target.url).origin;
    session.on("Page.javascriptDialogOpening", ({ type }) => {
      prompts = type === "prompt";
    });
    session.on("Page.javascriptDialogClosed", ({ result, userInput }) => {
      const text = result && prompts ? { text: literal(userInput) } : {};
      report({ command: { type: "dialog", action: result ? "accept" : "dismiss", ...text } });
    });
    session.on("Page.frameRequestedNavigation", ({ frameId, disposition }) => {
      requested ||= frameId === topFrameId && disposition === "currentTab";
    });
    session.on("Page.frameNavigated", ({ frame }) => {
      if (frame.parentId) return;
      origin = frame.securityOrigin;
      requested = false;
    });
    session.on("Page.frameStartedNavigating", ({ frameId, url, navigationType }) => {
      if (frameId !== topFrameId) return;
      const own = !requested && /^(https?|file):/.test(url);
      requested = false;
      if (!own) return;
      const path = literal(
        url.startsWith(`${origin}/`) && !url.startsWith(`${origin}//`) ? url.slice(origin.length) : url,
      );
      report({ command: navigationType.startsWith("reload") ? { type: "reload" } : { type: "navigate", path } });
    });
  }

  #report(tab: Tab, gesture: Gesture): void {
    const tabs = this.#tabs();
    if (!tab.ours && !this.#everyTab) return;
    if (tab !== tabs.current) {
      const index = tabs.all.filter(({ ours }) => ours).indexOf(tab) + 1;
      this.#onGesture({ command: index ? { type: "tab", index } : { type: "tab", action: "new" } });
      tabs.select(tab).catch(ignore);
    }
    this.#onGesture(gesture);
  }
}
