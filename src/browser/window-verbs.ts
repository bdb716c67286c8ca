import { REQUEST_MS } from "../dom/activity.ts";
import type { Resolved } from "../language/commands.ts";
import { show } from "../language/strings.ts";
import type { Context, Handlers } from "../runtime/context.ts";
import { CommandError } from "../runtime/errors.ts";
import { delivering } from "../runtime/targeting.ts";
import { ignore } from "./cdp.ts";
import { ASKS_TO_LEAVE, Interrupted } from "./interruptions.ts";
import type { Tab } from "./tab.ts";
import type { Tabs } from "./tabs.ts";

const NAVIGATION_MS = 30_000;
const EVAL_MS = 5000;
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])(:\d+)?([/?#]|$)/;
const BARE_HOST = /^([\w-]+\.)+(?!(html?|php|aspx?|jsp|json|md|txt|pdf|js|xml)\b)[a-z]{2,}(:\d+)?([/?#]|$)/i;

/** An address as people and models write one: whole, relative to the page, or with no scheme. */
export function toUrl(text: string, page: string = ""): URL {
  const base = URL.canParse(page) ? page : undefined;
  const whole = LOOPBACK.test(text) ? `http://${text}` : BARE_HOST.test(text) ? `https://${text}` : text;
  if (!URL.canParse(whole, base))
    throw new CommandError("failed", `${show(text)} is not an address; write one as https://example.com/page`);
  return new URL(whole, base);
}

/** Does something that may load a page, and waits until it has. A dialog that it opens is an outcome, not a failure. */
async function moving(
  tab: Tab,
  go: () => Promise<unknown>,
  signal: AbortSignal,
  limit: number = NAVIGATION_MS,
): Promise<void> {
  const { activity, interruptions } = tab;
  if (interruptions.dialog) throw interruptions.current();
  interruptions.fatal = tab.refused = undefined;
  // No navigation arrives while a script of the old page runs.
  if (interruptions.hung) tab.session.send("Runtime.terminateExecution").catch(ignore);
  activity.inputBegins();
  try {
    await interruptions.race(go(), false, limit || Infinity);
  } catch (error) {
    if (!(error instanceof Interrupted) || error.message.startsWith(ASKS_TO_LEAVE)) throw error;
  } finally {
    activity.inputEnds();
  }
  await activity.settle("navigation", signal);
  if (tab.refused) throw new CommandError("refused", tab.refused);
}

export function goTo(tab: Tab, url: URL, signal: AbortSignal, limit?: number): Promise<void> {
  const go = async (): Promise<void> => {
    const { errorText, isDownload } = await tab.session.send("Page.navigate", { url: url.href });
    if (errorText && !isDownload && !tab.refused)
      throw new CommandError("failed", `could not open ${url.href}: ${errorText}`);
  };
  return moving(tab, go, signal, limit);
}

/** The verbs that act on a tab as a whole. `refusal` says why a page may not be opened. */
export function windowVerbs(tabs: Tabs, refusal: (url: URL) => string | undefined): Handlers {
  const asInput = async (context: Context, work: () => Promise<void>): Promise<void> => {
    await delivering(context, () => work().then(() => ({})));
  };

  const allowed = (path: string, base?: string): URL => {
    const url = toUrl(path, base);
    const reason = refusal(url);
    if (reason) throw new CommandError("refused", reason);
    return url;
  };

  /** These calls return before their navigation has started. */
  const reloading = (context: Context, go: (tab: Tab) => Promise<unknown>): Promise<void> => {
    const tab = tabs.current;
    const start = async (): Promise<void> => {
      tab.activity.begin(tab.id, 1000, true);
      await go(tab);
    };
    return asInput(context, async () => {
      await moving(tab, start, context.signal);
      const { leaving, dialog } = tab.interruptions;
      if (leaving && !dialog) throw new CommandError("timeout", "the page has not loaded; its server has not answered");
    });
  };

  async function numbered(index: number): Promise<Tab> {
    const expected = index === tabs.all.length + 1 && tabs.current.opened >= tabs.all.length;
    const tab = tabs.all[index - 1] ?? (expected ? await tabs.appeared(() => tabs.all[index - 1]) : undefined);
    if (!tab)
      throw new CommandError(
        "missing",
        `there is no tab ${index}; ${tabs.all.length} ${tabs.all.length === 1 ? "is" : "are"} open`,
      );
    return tab.cleared();
  }

  async function listTabs(): Promise<string> {
    const { targetInfos } = await tabs.browser.send("Target.getTargets", {});
    const line = (tab: Tab, index: number): string => {
      const { title = "", url = tab.url } = targetInfos.find(({ targetId }) => targetId === tab.id) ?? {};
      if (tab.barred) return `tab ${index + 1} (off limits)`;
      return `tab ${index + 1} ${show(title)} ${url.replace(/(?<=^.{200}).+/, "…")}${tab === tabs.current ? " current" : ""}`;
    };
    return tabs.all.map(line).join("\n");
  }

  return {
    async navigate({ path, timeout }: Resolved<"navigate">, context: Context): Promise<void> {
      const tab = tabs.current;
      const url = allowed(path, tab.url);
      await asInput(context, () => goTo(tab, url, context.signal, timeout));
      if (tab.status >= 400) context.note(`the server answered ${tab.status}`);
    },

    async back(_command: unknown, context: Context): Promise<void> {
      await tabs.activity.settle("navigation", context.signal);
      const { currentIndex, entries } = await tabs.current.session.send("Page.getNavigationHistory");
      const entry = entries[currentIndex - 1];
      if (!entry || entry.url === "about:blank")
        throw new CommandError("failed", "there is no earlier page in this tab");
      allowed(entry.url);
      await reloading(context, (tab) => tab.session.send("Page.navigateToHistoryEntry", { entryId: entry.id }));
    },

    async reload(_command: unknown, context: Context): Promise<void> {
      await tabs.activity.settle("navigation", context.signal);
      if (tabs.current.cleared().answersConfirmed)
        throw new CommandError("refused", "reload would send a confirmed form a second time; use navigate");
      await reloading(context, (tab) => tab.session.send("Page.reload", {}));
    },

    async tab({ action, index, path }: Resolved<"tab">, context: Context): Promise<string | undefined> {
      if (action === "new") {
        const url = path === undefined ? undefined : allowed(path, tabs.all.length ? tabs.current.url : undefined);
        const tab = await tabs.open();
        if (url) await asInput(context, () => goTo(tab, url, context.signal));
      } else if (action === "close") {
        const tab = index ? await numbered(index) : tabs.current;
        if (tabs.all.length === 1) throw new CommandError("failed", "this is the only tab, so it stays open");
        await tabs.close(tab);
      } else if (index) await tabs.select(await numbered(index));
      else return listTabs();
      return undefined;
    },

    async dialog({ action, text }: Resolved<"dialog">, context: Context): Promise<void> {
      const tab = tabs.current;
      if (!tab.interruptions.dialog) await tab.activity.settle("quiet", context.signal);
      const { dialog } = tab.interruptions;
      if (!dialog)
        throw new CommandError(
          "missing",
          "no alert, confirm or prompt is open; for a dialog in the page, click its button",
        );
      if (text !== undefined && dialog.type !== "prompt")
        throw new CommandError("failed", `this ${dialog.type} dialog takes no text`);
      tab.interruptions.dialog = undefined;
      const answer = async (): Promise<void> => {
        if (dialog.type === "beforeunload" && action === "accept") tab.activity.begin(tab.id, REQUEST_MS, true);
        await tab.session.send("Page.handleJavaScriptDialog", {
          accept: action === "accept",
          promptText: text ?? dialog.defaultPrompt,
        });
        // The script that the dialog held up runs on, and may begin requests.
        await tab.documents.top?.end();
      };
      await asInput(context, () => moving(tab, answer, context.signal));
    },

    async eval({ code, timeout = EVAL_MS }: Resolved<"eval">, context: Context): Promise<unknown> {
      const { session, interruptions, activity } = tabs.current.cleared();
      await activity.settle("requests", context.signal);
      const options = {
        expression: code,
        returnByValue: true,
        awaitPromise: true,
        replMode: true,
        timeout: timeout || undefined,
      };
      const { result, exceptionDetails } = await interruptions.race(
        session.send("Runtime.evaluate", options),
        false,
        timeout || Infinity,
      );
      if (exceptionDetails)
        throw new CommandError(
          "failed",
          show((exceptionDetails.exception?.description ?? exceptionDetails.text).split("\n    at ")[0] as string, 500),
        );
      return result.unserializableValue ?? result.value;
    },
  };
}
