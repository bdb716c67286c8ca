import type { Activity } from "../dom/activity.ts";
import type { DomHost, Hands } from "../dom/dom-surface.ts";
import { CommandError } from "../runtime/errors.ts";
import { ignore, type Session } from "./cdp.ts";
import type { RemoteFrame } from "./remote-frame.ts";
import { screenNavigations, Tab, type TabOptions } from "./tab.ts";

/** How long a tab that is known to be on its way may take to appear. */
const APPEAR_MS = 5000;
const LEAVE_MS = 2000;

/** The browser's tabs, in the order in which they opened. Statements go to the current one. */
export class Tabs implements DomHost {
  readonly all: Tab[] = [];
  /** Those that we opened, or that one of these did. */
  readonly borrowed: Set<string> = new Set();
  readonly browser: Session;
  readonly #options: TabOptions;
  #current: Tab | undefined;
  #arrived: (() => void)[] = [];
  /** While we open a tab ourselves, or take stock at the start, a new tab is no news. */
  #expecting = true;

  constructor(browser: Session, options: TabOptions) {
    this.browser = browser;
    this.#options = options;
  }

  get current(): Tab {
    if (!this.#current) throw new CommandError("failed", "no tab is open; open one with tab new URL");
    return this.#current;
  }

  get hands(): Hands {
    return this.current.hands;
  }

  get activity(): Activity {
    return this.current.activity;
  }

  frames(): Promise<RemoteFrame[]> {
    return this.current.frames();
  }

  /** `starting` says that the browser is still opening its first tab. */
  async start(starting: boolean): Promise<void> {
    const sessions = new Map<string, Tab>();
    this.browser.on("Target.attachedToTarget", ({ sessionId, targetInfo }) => {
      const tab = new Tab(this.browser.attached(sessionId), targetInfo, this.#options);
      sessions.set(sessionId, tab);
      const number = this.all.push(tab);
      const opener = this.all.find(({ id, hands }) =>
        targetInfo.openerId ? id === targetInfo.openerId : performance.now() - hands.detachedAt < APPEAR_MS,
      );
      tab.ours = starting || !!opener?.ours;
      if (this.borrowed.has(opener?.id ?? "")) this.borrowed.add(tab.id);
      this.#current ??= tab;
      if (!this.#expecting && tab.ours)
        this.#options.emit({ kind: "tab", text: `a new tab opened; switch to it with tab ${number}` });
      for (const wake of this.#arrived.splice(0)) wake();
    });
    this.browser.on("Target.detachedFromTarget", ({ sessionId }) => {
      const tab = sessions.get(sessionId);
      sessions.delete(sessionId);
      if (tab) this.#remove(tab);
    });
    // A tab that the browser opens for a middle click asks for its page before its own session can be set up.
    if (this.#options.refusal)
      await screenNavigations(this.browser, (frame, url) =>
        this.all.find(({ id }) => id === frame)?.refuses(frame, url),
      );
    await this.browser.send("Target.setAutoAttach", {
      autoAttach: true,
      waitForDebuggerOnStart: true,
      flatten: true,
      filter: [{ type: "page" }],
    });
    if (starting) await this.appeared(() => this.all[0], 30_000);
    else if (!this.all.length) await this.open();
    await this.current.ready;
    this.#expecting = false;
  }

  /** Opens a blank tab and makes it the current one. */
  async open(): Promise<Tab> {
    this.#expecting = true;
    try {
      const { targetId } = await this.browser.send("Target.createTarget", { url: "about:blank" });
      this.borrowed.add(targetId);
      const tab = await this.appeared(() => this.all.find(({ id }) => id === targetId));
      if (!tab) throw new CommandError("failed", "the browser did not open the tab");
      await this.select(tab);
      return tab;
    } finally {
      this.#expecting = false;
    }
  }

  async select(tab: Tab): Promise<void> {
    this.#current = tab;
    tab.ours = true;
    await tab.interruptions.race(tab.ready).catch(ignore);
    await tab.session.send("Page.bringToFront");
  }

  async close(tab: Tab): Promise<void> {
    await this.browser.send("Target.closeTarget", { targetId: tab.id });
    this.#remove(tab);
  }

  /** Leaves someone's browser as it was: without our tabs, and with our script in the others at rest. */
  async leave(): Promise<void> {
    const leaving = this.all.map((tab) =>
      this.borrowed.has(tab.id) ? this.close(tab) : tab.interruptions.race(tab.documents.leave(), true, LEAVE_MS),
    );
    await Promise.allSettled(leaving);
  }

  /** What `find` gives, once a tab has appeared for which it gives something. */
  async appeared(find: () => Tab | undefined, limit: number = APPEAR_MS): Promise<Tab | undefined> {
    const deadline = performance.now() + limit;
    while (!find() && performance.now() < deadline) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, deadline - performance.now());
        this.#arrived.push(() => resolve(clearTimeout(timer)));
      });
    }
    return find();
  }

  #remove(tab: Tab): void {
    if (!this.all.includes(tab)) return;
    this.all.splice(this.all.indexOf(tab), 1);
    tab.activity.forget(true);
    if (tab !== this.#current) return;
    this.#current = this.all.findLast(({ ours }) => ours) ?? this.all.at(-1);
    if (this.#current) this.#current.ours = true;
    this.#options.emit({
      kind: "tab",
      text: this.#current
        ? `the tab closed; tab ${this.all.indexOf(this.#current) + 1} is now the current one`
        : "the last tab closed",
    });
    this.#current?.session.send("Page.bringToFront").catch(ignore);
  }
}
