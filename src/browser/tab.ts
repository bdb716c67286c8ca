import type { Protocol } from "devtools-protocol";
import frameScript from "#frame-script";
import { Activity } from "../dom/activity.ts";
import type { DomHost } from "../dom/dom-surface.ts";
import { show } from "../language/strings.ts";
import { CommandError } from "../runtime/errors.ts";
import type { Address } from "../runtime/policy.ts";
import type { SurfaceEvent } from "../runtime/surface.ts";
import { addressOf } from "./address.ts";
import { ignore, type Session } from "./cdp.ts";
import { Documents } from "./documents.ts";
import { REPORT_BINDING, WORLD, type WorldOptions } from "./frame/world.ts";
import { describeDialog, Interruptions } from "./interruptions.ts";
import { followLoading } from "./loading.ts";
import type { MainWorld } from "./main-world.ts";
import type { Onlooker } from "./onlooker.ts";
import type { PageLog } from "./page-log.ts";
import { RealHands } from "./real-hands.ts";
import type { Recorder } from "./recorder.ts";
import type { RemoteFrame } from "./remote-frame.ts";

export interface TabOptions extends WorldOptions {
  viewport?: { width: number; height: number };
  /** Why a page may not be opened. Absent if every page that a page can lead to may. */
  refusal?: (url: Address) => string | undefined;
  /** Why a page that is open, such as one of a person's own, may not be seen or operated. */
  barred(url: string): string | undefined;
  emit(event: SurfaceEvent): void;
  log: PageLog;
  /** Present while a person is being recorded. */
  recorder?: Recorder;
  mainWorld?: MainWorld;
  /** We started the browser, so none of its tabs is just a person's. */
  launched: boolean;
  /** Present where a person may use the browser too. */
  onlooker?: Onlooker;
  /** Collects the origins that our tabs have shown. */
  visited: Set<string>;
}

/** One tab: its documents, its input, and what it is in the middle of. */
export class Tab implements DomHost {
  /** Also the id of its top frame. */
  readonly id: string;
  readonly session: Session;
  readonly interruptions: Interruptions = new Interruptions();
  readonly activity: Activity = new Activity(async (ms, limit) => this.documents.top?.rest(ms, limit));
  readonly documents: Documents;
  readonly hands: RealHands;
  /** Resolves when it can be used. */
  readonly ready: Promise<void>;
  url: string;
  /** The HTTP status of its page. */
  status: number = 0;
  /** The last navigation that the policy stopped. */
  refused: string | undefined;
  /** The last input was one that the host confirmed. */
  confirming: boolean = false;
  /** Its page answers a form that the host confirmed, and to load it again would send that again. */
  answersConfirmed: boolean = false;
  /** How many windows it has opened, some of which may not be tabs yet. */
  opened: number = 0;
  /** The file field whose chooser the page last opened. */
  chooser: { session: Session; backendNodeId?: number; mode: string } | undefined;
  /** The tab's own, and those of its frames in other processes. */
  readonly sessions: Set<Session> = new Set();
  readonly #options: TabOptions;
  #ours = false;

  constructor(session: Session, target: Protocol.Target.TargetInfo, options: TabOptions) {
    this.id = target.targetId;
    this.url = target.url;
    this.session = session;
    this.#options = options;
    this.documents = new Documents(this.id, this.interruptions);
    this.hands = new RealHands(session, this.interruptions, this.activity, options.viewport);
    this.#followPage();
    options.recorder?.followWindow(this, target);
    const { viewport } = options;
    const emulated = [
      session.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
      viewport &&
        session.send("Emulation.setDeviceMetricsOverride", { ...viewport, deviceScaleFactor: 1, mobile: false }),
    ];
    this.ready = Promise.all([...emulated, this.#prepare(session)]).then(ignore, ignore);
  }

  /** We operate it, or have: it is not just a person's other tab. */
  get ours(): boolean {
    return this.#ours;
  }

  set ours(ours: boolean) {
    this.#ours = ours;
    for (const session of ours ? this.sessions : []) this.#options.mainWorld?.follow(session);
  }

  get barred(): string | undefined {
    return this.#options.barred(this.url);
  }

  /** Itself, unless the policy bars its page. */
  cleared(): this {
    if (this.barred) throw new CommandError("refused", `this tab is off limits: ${this.barred}`);
    return this;
  }

  async frames(): Promise<RemoteFrame[]> {
    return this.cleared().documents.all();
  }

  /** The tab will not answer again, for this reason. */
  end(reason: string | undefined): void {
    this.interruptions.fatal = reason;
    this.interruptions.changed();
    this.activity.forget(true);
  }

  #followPage(): void {
    const { session, interruptions } = this;
    const emit = (event: SurfaceEvent): unknown => this.ours && this.#options.emit(event);
    session.on("Page.javascriptDialogOpening", (dialog) => {
      interruptions.dialog = dialog;
      interruptions.changed();
      this.activity.forget(true);
      emit({ kind: "dialog", text: describeDialog(dialog) });
    });
    session.on("Page.javascriptDialogClosed", () => {
      interruptions.dialog = undefined;
    });
    session.on("Page.frameNavigated", ({ frame }) => {
      if (frame.parentId) return;
      this.chooser = undefined;
      this.url = frame.unreachableUrl ?? frame.url + (frame.urlFragment ?? "");
      interruptions.fatal = undefined;
      emit({
        kind: "navigation",
        text: `${frame.unreachableUrl ? "could not load" : "loaded"} ${show(this.url, 200)}`,
      });
    });
    session.on("Page.navigatedWithinDocument", ({ frameId, url }) => {
      if (frameId === this.id) this.url = url;
    });
    let posted: string | undefined;
    const confirmed = new Set<string>();
    session.on("Network.requestWillBeSent", ({ type, frameId, loaderId, request }) => {
      if (type === "Document" && frameId === this.id) posted = request.method === "POST" ? loaderId : undefined;
    });
    session.on("Page.frameNavigated", ({ frame }) => {
      if (frame.parentId) return;
      if (frame.loaderId === posted && this.confirming) confirmed.add(frame.url);
      this.answersConfirmed = frame.loaderId === posted && confirmed.has(frame.unreachableUrl ?? frame.url);
    });
    session.on("Network.responseReceived", ({ type, frameId, response }) => {
      if (type === "Document" && frameId === this.id) this.status = response.status;
    });
    session.on("Page.windowOpen", () => this.opened++);
    session.on("Inspector.targetCrashed", () => {
      this.end("the tab has crashed; reload it, or navigate");
      emit({ kind: "error", text: "the tab crashed" });
    });
  }

  /** Sets a session up before its target runs any script: the tab's own, or that of a frame in another process. */
  async #prepare(session: Session): Promise<void> {
    const { shared, secretFields, refusal, recorder } = this.#options;
    this.sessions.add(session);
    this.documents.follow(session);
    if (this.ours || this.#options.launched) this.#options.mainWorld?.follow(session);
    this.#options.log.follow(session, () => this.ours);
    session.on("Page.frameNavigated", ({ frame: { securityOrigin: origin } }) => {
      if (this.ours && /^https?:/.test(origin)) this.#options.visited.add(origin);
    });
    session.on("Page.fileChooserOpened", (chooser) => {
      this.chooser = { ...chooser, session };
    });
    followLoading(session, this.id, this.activity, this.interruptions);
    const children = new Map<string, Session>();
    session.on("Target.attachedToTarget", ({ sessionId, targetInfo }) => {
      const child = session.attached(sessionId);
      children.set(sessionId, child);
      this.documents.noteParent(targetInfo.targetId, targetInfo.parentFrameId);
      (targetInfo.type === "iframe" ? this.#prepare(child) : child.send("Runtime.runIfWaitingForDebugger")).catch(
        ignore,
      );
    });
    session.on("Target.detachedFromTarget", ({ sessionId }) => {
      this.documents.drop((frame) => frame.session === children.get(sessionId));
      this.sessions.delete(children.get(sessionId) as Session);
      children.delete(sessionId);
    });
    const noteFrames = ({ frame, childFrames = [] }: Protocol.Page.FrameTree): void => {
      // A page that was attached late may have loaded unseen.
      if (frame.id === this.id && !this.url && URL.canParse(frame.url))
        this.url = frame.url + (frame.urlFragment ?? "");
      this.documents.noteParent(frame.id, frame.parentId);
      childFrames.forEach(noteFrames);
    };
    const source = `if(!globalThis.clx){const clxOptions=${JSON.stringify({ shared, secretFields, records: !!recorder })};${frameScript}}`;
    await Promise.all([
      session.send("Page.enable"),
      session.send("Page.setLifecycleEventsEnabled", { enabled: true }),
      session.send("Page.getFrameTree").then(({ frameTree }) => noteFrames(frameTree)),
      session.send("Runtime.enable"),
      session.send("Log.enable"),
      // A person who shares the browser keeps its file chooser.
      shared || session.send("Page.setInterceptFileChooserDialog", { enabled: true }),
      session.send("Runtime.addBinding", { name: REPORT_BINDING, executionContextName: WORLD }),
      recorder?.followDocuments(this, session),
      this.#options.onlooker?.follow(this, session),
      session.send("Page.addScriptToEvaluateOnNewDocument", { source, worldName: WORLD, runImmediately: true }),
      session.send("Network.enable", { maxTotalBufferSize: 0, maxResourceBufferSize: 0, maxPostDataSize: 0 }),
      refusal && session === this.session && screenNavigations(session, this.refuses.bind(this)),
      session.send("Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: true, flatten: true }),
      session.send("Runtime.runIfWaitingForDebugger"),
    ]);
  }

  /** Whether the policy stops one of its frames from loading this. A refused navigation leaves the tab where it was. */
  refuses(frameId: string, url: Address): boolean {
    const reason = this.ours && (frameId === this.id || url.protocol === "file:") && this.#options.refusal?.(url);
    if (!reason) return false;
    this.refused = reason;
    this.#options.emit({ kind: "error", text: `a navigation was refused: ${reason}` });
    return true;
  }
}

/** Has links and redirects obey the policy as `navigate` does, in one tab's session or in the browser's. */
export function screenNavigations(
  session: Session,
  refuses: (frameId: string, url: Address) => unknown,
): Promise<void> {
  session.on("Fetch.requestPaused", ({ requestId, frameId, request }) => {
    (refuses(frameId, addressOf(request.url))
      ? session.send("Fetch.failRequest", { requestId, errorReason: "Aborted" })
      : session.send("Fetch.continueRequest", { requestId })
    ).catch(ignore);
  });
  return session.send("Fetch.enable", { patterns: [{ resourceType: "Document" }] });
}
