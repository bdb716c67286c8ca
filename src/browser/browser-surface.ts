import { DomSurface } from "../dom/dom-surface.ts";
import type { Arming, FrameLink } from "../dom/frame-agent.ts";
import type { Verdict } from "../dom/guard.ts";
import type { Steps } from "../dom/picking.ts";
import type { Box, Point } from "../elements/geometry.ts";
import type {
  Expectation,
  Found,
  Line,
  LookOptions,
  Met,
  Need,
  Problem,
  Query,
  Selector,
} from "../elements/queries.ts";
import { fold, hasPart } from "../elements/text.ts";
import type { Handlers } from "../runtime/context.ts";
import type { Drawing, Frame, Reach, Sketch } from "../runtime/drawing.ts";
import type { Listeners } from "../runtime/events.ts";
import type {
  Action,
  CaptureOptions,
  Outcome,
  Permit,
  Picture,
  RawInput,
  Surface,
  SurfaceEvent,
} from "../runtime/surface.ts";
import { ONCE } from "../runtime/targeting.ts";
import type { Sources } from "../senses/source.ts";
import { capture, frame, pixels } from "./capture.ts";
import { ignore, ProtocolError } from "./cdp.ts";
import type { Downloads } from "./downloads.ts";
import { reach, sketch } from "./drawing.ts";
import { describeDialog, Interrupted } from "./interruptions.ts";
import type { PageLog } from "./page-log.ts";
import type { RemoteFrame } from "./remote-frame.ts";
import { fillEditor, steer } from "./steering.ts";
import type { Tabs } from "./tabs.ts";
import { chooserOpenedBy, giveFiles, readableFiles } from "./uploads.ts";

export interface BrowserParts {
  tabs: Tabs;
  handlers: Handlers;
  sources: Sources;
  log: PageLog;
  downloads: Downloads;
  events: Listeners<(event: SurfaceEvent) => void>;
  home?: string;
  /** A person may use this browser too. */
  shared: boolean;
  close(): Promise<void>;
}

interface Ahead {
  selector: Selector;
  found?: Promise<Found | Problem | undefined>;
}

/** How often a question is asked again because its document went away, before that counts as a failure. */
const MAX_REASKS = 20;

/** Any site, with real input, through Chromium. */
export class BrowserSurface extends DomSurface implements Surface {
  readonly kind = "browser";
  readonly handlers: Handlers;
  readonly home: string | undefined;
  readonly logs: PageLog;
  readonly sources: Sources;
  readonly drawing: Drawing = {
    frame: (region?: Box): Promise<Frame> => this.#reasking(() => frame(this.#parts.tabs.current, region)),
    sketch: (texts: boolean = false): Promise<Sketch> => this.#reasking(() => sketch(this.#parts.tabs.current, texts)),
    reach: (at: Point): Promise<Reach> => this.#reasking(() => reach(this.#parts.tabs.current, at)),
  };
  readonly #parts: BrowserParts;
  #delivering = 0;
  #ahead: Ahead | undefined;

  constructor(parts: BrowserParts) {
    super(parts.tabs);
    this.#parts = parts;
    this.handlers = parts.handlers;
    this.home = parts.home;
    this.logs = parts.log;
    this.sources = parts.sources;
  }

  override find(selector: Selector, need: Need, signal: AbortSignal, extras?: Query): Promise<Found | Problem> {
    // The guard must not be armed anew while another queue's input is on its way.
    const query = this.#delivering ? { ...extras, acting: false } : extras;
    return this.#reasking(async () => {
      // What is named for an upload is often a button that opens the chooser of a hidden field.
      const field = need === "upload" && (await super.find(selector, need, ONCE, { explain: false }));
      const button = field && "problem" in field && (await super.find(selector, "click", ONCE, query));
      return button && !("problem" in button) ? button : super.find(selector, need, signal, query);
    });
  }

  /** Finds a form's next field while this one is read back, which saves a round trip for each. */
  override async act(on: Found, action: Action, permit: Permit): Promise<Outcome> {
    if (action.kind !== "fill" || !action.next || this.#delivering) return super.act(on, action, permit);
    const ahead: Ahead = { selector: action.next };
    this.#ahead = ahead;
    try {
      const outcome = await super.act(on, action, permit);
      const next = await ahead.found;
      return next && "key" in next && this.host.activity.idle ? { ...outcome, next } : outcome;
    } finally {
      this.#ahead = undefined;
    }
  }

  protected override whileReadingBack(): void {
    const ahead = this.#ahead;
    if (ahead && this.#delivering === 1)
      ahead.found = super.find(ahead.selector, "fill", ONCE, { acting: true, explain: false }).catch(ignore);
  }

  /** While a dialog is open the page answers nothing, and the dialog is all that a wait can match. */
  override async until(expectation: Expectation | "change", signal: AbortSignal): Promise<Found | Met | Problem> {
    try {
      return await this.#reasking(() => super.until(expectation, signal));
    } catch (error) {
      const { dialog } = this.#parts.tabs.current.interruptions;
      if (!(error instanceof Interrupted) || !dialog) throw error;
      if (expectation === "change") return { met: true };
      const { name = "" } = expectation.selector;
      if (expectation.not || expectation.op || !(name === "dialog" || hasPart(fold(dialog.message), fold(name))))
        throw error;
      return { key: 0, role: "dialog", name: dialog.message, facts: {}, origin: "", pin: { view: "", key: 0 } };
    }
  }

  override async list(options: LookOptions): Promise<Line[] | Problem> {
    try {
      return await this.#reasking(() => super.list(options));
    } catch (error) {
      const { url, interruptions } = this.#parts.tabs.current;
      if (!(error instanceof Interrupted) || !interruptions.dialog) throw error;
      return [
        { role: "page", name: "", facts: { value: url } },
        { role: "note", name: describeDialog(interruptions.dialog) },
      ];
    }
  }

  /** A key that was down when a dialog opened, or a page began to leave, must still come up. */
  override async input(events: RawInput[], permit: Permit): Promise<Outcome> {
    const tab = this.#parts.tabs.current;
    const { interruptions, hands, activity, id } = tab;
    const ups = events.findIndex((event) => !("down" in event) || event.down);
    // What is typed into a page that is on its way out is lost.
    if (ups >= 0 && permit.signal && activity.has(id)) await activity.settle("navigation", permit.signal);
    // A position or a key may be the first thing that a page gets, with no look to find its closed shadow roots.
    if (ups >= 0)
      await this.#reasking(async () => Promise.all((await tab.frames()).map((frame) => frame.examined()))).catch(
        ignore,
      );
    if (!interruptions.current(true) || !ups) return super.input(events, permit);
    hands.send(ups < 0 ? events : events.slice(0, ups), {}).catch(ignore);
    return ups < 0 ? {} : super.input(events.slice(ups), permit);
  }

  capture(options: CaptureOptions): Promise<Picture> {
    return this.#reasking(() => capture(this.#parts.tabs.current, options));
  }

  pixels(region: Box): Promise<Uint8Array> {
    return this.#reasking(() => pixels(this.#parts.tabs.current, region));
  }

  nextDownload(signal: AbortSignal): Promise<string | undefined> {
    return this.#parts.downloads.next(signal);
  }

  onEvent(listener: (event: SurfaceEvent) => void): () => void {
    return this.#parts.events.on(listener);
  }

  close(): Promise<void> {
    return this.#parts.close();
  }

  protected override isArmed(frame: FrameLink, { expects, on, confirmed }: Arming): boolean {
    const { armed, arming } = frame as RemoteFrame;
    if (this.#parts.shared || confirmed.length || arming) return false;
    return expects ? armed?.expects === expects && armed.on === on : !armed && !on;
  }

  /** Input that opens a tab says so before it returns. */
  protected override async deliver(...args: Parameters<DomSurface["deliver"]>): Promise<Verdict> {
    const { tabs } = this.#parts;
    const tab = tabs.current;
    const [opened, count] = [tab.opened, tabs.all.length];
    const { chooser } = tab;
    tab.refused = undefined;
    const { danger, signal } = args[0].permit;
    if (signal) tab.confirming = danger !== "all" && danger.length > 0;
    this.logs.inputBegins();
    this.#delivering++;
    const verdict = await super.deliver(...args).finally(() => this.#delivering--);
    if (tab.opened > opened) await tabs.appeared(() => tabs.all[count], 500);
    const { dialog } = tab.interruptions;
    const news = dialog
      ? describeDialog(dialog)
      : tabs.all.length > count
        ? `a new tab opened; switch to it with tab ${tabs.all.length}`
        : tab.chooser !== chooser
          ? "it asks for a file; give one with upload T FILE"
          : undefined;
    return { ...verdict, note: verdict.note ?? news };
  }

  protected override async fillByKeys(steps: Steps, on: Found, value: string): Promise<Outcome> {
    await steps.frame.perform(on.key, { kind: "focus" });
    return (on.role === "field" ? fillEditor : steer)(steps, on, value);
  }

  protected async upload(on: Found, names: string[], permit: Permit): Promise<Outcome> {
    const files = await readableFiles(names, this.#parts.tabs.current);
    if (on.facts.type !== "file") {
      const click = (): Promise<unknown> => this.act(on, { kind: "click", button: "left", count: 1 }, permit);
      const chooser = await chooserOpenedBy(click, this.#parts.tabs.current, this.#parts.shared);
      return { note: (await this.deliver({ permit }, () => giveFiles(chooser, files))).note };
    }
    const { note } = await this.deliver({ on, permit }, async (link) => {
      const frame = link as RemoteFrame;
      await frame.call("checkUpload", [on.key, files.length]);
      await frame.session.send("DOM.setFileInputFiles", { files, objectId: await frame.objectOf(on.key) });
    });
    return { note };
  }

  /** A question that was put to a document as it went away is put to the next one. */
  async #reasking<T>(ask: () => Promise<T>): Promise<T> {
    for (let tries = 1; ; tries++) {
      try {
        return await ask();
      } catch (error) {
        if (!(error instanceof ProtocolError) || tries === MAX_REASKS) throw error;
        await new Promise((resolve) => setTimeout(resolve, tries));
      }
    }
  }
}
