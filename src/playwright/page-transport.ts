import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { CDPSession, Dialog, Download, Frame, Page } from "@playwright/test";
import type { Transport } from "../browser/cdp.ts";
import { messageOf, SetupError } from "../runtime/errors.ts";

type Params = Record<string, unknown>;

interface TargetInfo {
  targetId: string;
  type: string;
}

interface Attached {
  session: CDPSession;
  page: Page;
  /** The session through which it counts as attached: none for a page, and its page's for a frame. */
  parent: string | undefined;
}

function ignore(): undefined {}

/**
 * A Playwright page, and the windows that it opens, as if they were a whole browser at the end of a DevTools
 * connection. Playwright gives one session for each target and no nested ones, so attaching is acted out here.
 */
export class PageTransport implements Transport {
  /** Whether a dialog that opens now is ours to answer. */
  claimsDialogs: boolean = false;
  readonly #page: Page;
  /** By the target's id, which also serves as the session's. */
  readonly #attached = new Map<string, Attached>();
  readonly #undo: (() => unknown)[] = [];
  #deliver: (message: string) => void = ignore;
  #onClose: () => void = ignore;
  #downloads: string | undefined;
  #closed = false;

  constructor(page: Page) {
    this.#page = page;
  }

  /** Throws unless the page is one that can be driven. */
  static for(page: Page): PageTransport {
    if (typeof page?.context !== "function") throw new SetupError("drivePage takes a Playwright Page");
    if (page.isClosed()) throw new SetupError("the page is closed");
    const browser = page.context().browser()?.browserType().name() ?? "chromium";
    if (browser !== "chromium")
      throw new SetupError(`CLX drives Chromium, not ${browser}. Run it in a Chromium project`);
    return new PageTransport(page);
  }

  listen(onMessage: (message: string) => void, onClose: () => void): void {
    this.#deliver = onMessage;
    this.#onClose = onClose;
    const context = this.#page.context();
    context.on("close", onClose);
    this.#undo.push(() => context.off("close", onClose));
  }

  send(message: string): void {
    const { id, method, params = {}, sessionId } = JSON.parse(message);
    (sessionId ? this.#toTarget(sessionId, method, params) : this.#toBrowser(method, params)).then(
      (result = {}) => this.#deliver(JSON.stringify({ id, result })),
      (error) => this.#deliver(JSON.stringify({ id, error: { message: messageOf(error) } })),
    );
  }

  /** Leaves the page as Playwright had it. */
  async close(): Promise<void> {
    this.#closed = true;
    for (const undo of this.#undo.splice(0)) await undo();
    await Promise.allSettled([...this.#attached.values()].map(({ session }) => session.detach()));
    this.#onClose();
  }

  #emit(method: string, params: unknown, sessionId?: string): void {
    if (!this.#closed) this.#deliver(JSON.stringify({ method, params, sessionId }));
  }

  async #toTarget(sessionId: string, method: string, params: Params): Promise<unknown> {
    const target = this.#attached.get(sessionId);
    if (!target) throw new Error("the page has closed");
    if (method === "Target.setAutoAttach") return target.parent ? {} : this.#followFrames(target.page, sessionId);
    // Playwright has set these, and would lose them when our session ends.
    if (/^(Emulation.setFocusEmulationEnabled|Runtime.runIfWaitingForDebugger)$/.test(method)) return {};
    return target.session.send(method as never, params as never);
  }

  async #toBrowser(method: string, params: Params): Promise<unknown> {
    switch (method) {
      case "Target.setAutoAttach":
        return void (await this.#attachPage(this.#page));
      case "Target.createTarget":
        return { targetId: await this.#attachPage(await this.#page.context().newPage()) };
      case "Target.closeTarget":
        return this.#attached.get(params.targetId as string)?.page.close();
      case "Target.getTargets": {
        const infos = [...this.#attached.values()].map(({ session }) => session.send("Target.getTargetInfo"));
        return { targetInfos: (await Promise.all(infos)).map(({ targetInfo }) => targetInfo) };
      }
      case "Browser.setDownloadBehavior":
        this.#downloads = params.downloadPath as string;
        return {};
      default:
        throw new Error(`${method} is not available on a Playwright page`);
    }
  }

  async #attach(owner: Page | Frame, page: Page, parent?: string): Promise<string> {
    const session = await page.context().newCDPSession(owner);
    const { targetInfo }: { targetInfo: TargetInfo } = await session.send("Target.getTargetInfo");
    const sessionId = targetInfo.targetId;
    if (this.#closed || this.#attached.has(sessionId)) return session.detach().then(() => sessionId);
    this.#attached.set(sessionId, { session, page, parent });
    session.on("event", ({ method, params }) => this.#emit(method, params, sessionId));
    session.on("close", () => {
      this.#attached.delete(sessionId);
      this.#emit("Target.detachedFromTarget", { sessionId }, parent);
    });
    this.#emit("Target.attachedToTarget", { sessionId, targetInfo }, parent);
    return sessionId;
  }

  #attachPage(page: Page): Promise<string> {
    const popup = (opened: Page): void => void this.#attachPage(opened).catch(ignore);
    const dialog = (opened: Dialog): void => this.#takeDialog(page, opened);
    const download = (begun: Download): void => void this.#takeDownload(begun);
    page.on("popup", popup).on("dialog", dialog).on("download", download);
    this.#undo.push(() => page.off("popup", popup).off("dialog", dialog).off("download", download));
    return this.#attach(page, page);
  }

  /** Playwright refuses a session for a frame that shares its parent's process, which needs none. */
  async #followFrames(page: Page, sessionId: string): Promise<void> {
    const attach = async (frame: Frame): Promise<void> => {
      if (frame.parentFrame()) await this.#attach(frame, page, sessionId).catch(ignore);
    };
    page.on("framenavigated", attach);
    this.#undo.push(() => page.off("framenavigated", attach));
    await Promise.all(page.frames().map(attach));
  }

  /**
   * Playwright answers a dialog itself only while nobody listens for one. So a dialog that is not ours, or that is
   * still open when we leave, gets the answer that Playwright would have given.
   */
  #takeDialog(page: Page, dialog: Dialog): void {
    const listeners = [page, page.context()].map((each) =>
      (each as unknown as NodeJS.EventEmitter).listenerCount("dialog"),
    );
    const answer = (): unknown => (dialog.type() === "beforeunload" ? dialog.accept() : dialog.dismiss()).catch(ignore);
    if (listeners[0] !== 1 || listeners[1]) return;
    if (this.claimsDialogs) this.#undo.push(answer);
    else answer();
  }

  /** Playwright keeps the download, and we get a copy. */
  async #takeDownload(download: Download): Promise<void> {
    if (!this.#downloads) return;
    const guid = randomUUID();
    this.#emit("Browser.downloadWillBegin", { guid, suggestedFilename: download.suggestedFilename() });
    const state = await download.saveAs(join(this.#downloads, guid)).then(
      () => "completed",
      () => "canceled",
    );
    this.#emit("Browser.downloadProgress", { guid, state });
  }
}
