import type { Survey } from "../../dom/choices.ts";
import { selectAll } from "../../dom/filling.ts";
import { type Arming, FrameAgent } from "../../dom/frame-agent.ts";
import type { Verdict } from "../../dom/guard.ts";
import { IGNORED, takesText } from "../../dom/nodes.ts";
import { isSecret } from "../../dom/secret-fields.ts";
import type { Box, Point } from "../../elements/geometry.ts";
import { textMarks } from "../../elements/marks.ts";
import type { Answer, Listing, ListQuery, Query } from "../../elements/queries.ts";
import { lineage } from "../../elements/tree.ts";
import type { Sketch } from "../../runtime/drawing.ts";
import { drawnParts, reachAt } from "./drawn-parts.ts";
import { clipboardEvent } from "./editors.ts";
import type { GestureWatch } from "./gestures.ts";
import { showParts, suspects } from "./hidden-parts.ts";
import type { Deeds, PersonWatch } from "./person-watch.ts";
import { nextPixels } from "./repaint.ts";
import { skimmer } from "./skimming.ts";
import { stillness } from "./stillness.ts";
import { allRows, Sweep, virtualPanes } from "./virtual-lists.ts";
import type { WorldOptions } from "./world.ts";

/** `armed` says that the guard is up for the one match, and that a field has its text selected. */
export interface ArmedAnswer extends Answer {
  armed?: "press" | "text";
  /** Nothing matched, and the driver may find closed shadow roots, or handlers too, that change this. */
  unexamined?: "roots" | "handlers";
}

/** The element that input at a point reaches, or what keeps it from the drawing there. */
export interface Reached {
  key?: number;
  danger?: boolean;
  blocker?: string;
}

/** No input of ours takes this long to arrive. */
const LAPSE_MS = 15_000;
/** How long an action waits for its target to be drawn before virtual lists are searched for it. */
const SEEK_AFTER_MS = 400;
/** The search goes on in slices of this length, for as long as the action's time limit allows. */
const SEEK_SLICE_MS = 200;
const SEEK_OPTION_MS = 8000;
const STARTS_INPUT = /^(pointerdown|pointermove|keydown|wheel|beforeinput)$/;

/** The agent in a browser's frame. It runs in an isolated world, which the page's own scripts cannot see into. */
export class BrowserAgent extends FrameAgent {
  gestures: GestureWatch | undefined;
  person: PersonWatch | undefined;
  readonly #options: WorldOptions;
  /** The guard rose without noting that input begins, since a release or a stray event is no beginning. */
  #unmarked = false;
  /** One queue's input is on its way, so another's question must leave the guard as it is. */
  #claimed = false;
  #lapse: ReturnType<typeof setTimeout> | undefined;
  /** The target that the last question missed. */
  #sought: { target: string; since: number; sweep?: Sweep } | undefined;
  #cover: CSSStyleSheet | undefined;
  #fades: Animation[] = [];

  constructor(options: WorldOptions, report: (verdict: Verdict) => void) {
    super(document, "", options, report);
    this.#options = options;
    // Listeners added before the page's scripts run come first, whatever those do.
    this.guard.listen(true);
    // document.open() takes every listener off the window, and empties the document as it does.
    new MutationObserver(() => this.guard.listen(true)).observe(document, { childList: true });
  }

  /** Where nobody else sends input, the guard rises by itself, and keys and positions cost no round trip first. */
  protected override isOurs(event: Event): boolean {
    this.followDocument();
    if (!this.guard.watch && !this.#options.shared && event.isTrusted && event.type !== "blur")
      this.#arm({ confirmed: [], trailing: true });
    if (this.#unmarked && event.isTrusted && STARTS_INPUT.test(event.type)) {
      this.#unmarked = false;
      this.changes.mark();
    }
    if (this.#options.shared && event.type === "keyup" && this.guard.watch && !this.guard.watch.expects) this.#renew();
    return event.isTrusted;
  }

  override begin(arming: Arming): void {
    this.#claimed = true;
    this.#arm(arming);
  }

  #arm(arming: Arming): void {
    super.begin(arming);
    this.person?.deliveryBegins();
    this.#unmarked = !!arming.trailing;
    if (this.#options.shared) this.#renew();
  }

  /** If we are killed in the middle of an action, the guard must not go on cancelling the person's input. */
  #renew(): void {
    clearTimeout(this.#lapse);
    this.#lapse = setTimeout(() => this.end(), LAPSE_MS);
  }

  protected override standDown(): void {
    this.person?.deliveryEnds();
    clearTimeout(this.#lapse);
    this.#unmarked = this.#claimed = false;
  }

  override answer(query: Query): ArmedAnswer {
    const answer = super.answer(query);
    const [match, other] = answer.matches;
    if (
      !query.acting ||
      this.#claimed ||
      this.#options.shared ||
      !match ||
      other ||
      match.blocker ||
      match.facts.danger
    )
      return answer;
    const element = this.element(match.key);
    if (query.need === "fill" && (match.role !== "field" || match.facts.type === "editor" || !takesText(element)))
      return answer;
    const armed = query.need === "fill" ? "text" : "press";
    this.#arm({ expects: armed, on: match.key, confirmed: [] });
    return armed === "press" || selectAll(element) ? { ...answer, armed } : answer;
  }

  /** A new window or frame keeps its scripts' world when its first page replaces the blank one. */
  followDocument(): void {
    if (this.tree.document === document) return;
    Object.assign(this.tree, { document, knownRoots: [document] });
    this.changes.close();
    this.changes.version++;
  }

  override list(query: ListQuery): Promise<Listing> {
    Object.assign(this.tree, { skim: skimmer(this.tree) });
    return super.list(query);
  }

  answerAll(queries: Query[]): Answer[] {
    return queries.map((query) => this.answer(query));
  }

  override async ask(query: Query): Promise<ArmedAnswer> {
    const answer: ArmedAnswer = await super.ask(query);
    const { selector, need } = query;
    if (selector?.name === undefined || query.glance) return answer;
    if (answer.count || answer.stale) {
      this.#sought = undefined;
      return answer;
    }
    const target = JSON.stringify(selector);
    const sought = this.#sought?.target === target ? this.#sought : { target, since: performance.now() };
    const fresh = sought !== this.#sought;
    this.#sought = query.explain ? undefined : sought;
    if (fresh && selector.role === "btn") return { ...answer, unexamined: "handlers" };
    if (suspects(this.tree.roots, false).length) return { ...answer, unexamined: "roots" };
    if (!need || selector.pin || performance.now() - sought.since < SEEK_AFTER_MS) return answer;
    sought.sweep ??= new Sweep(virtualPanes(this.tree));
    if (query.explain && !sought.sweep.over) {
      await sought.sweep.putBack();
      return { ...answer, hint: "a long list was searched only in part; filter it, or add a time limit such as 30s" };
    }
    const found = await sought.sweep.until(() => this.answer({ selector, need, glance: true }).count, SEEK_SLICE_MS);
    return found ? this.ask(query) : answer;
  }

  override async survey(key: number, label: string, seek?: boolean): Promise<Survey> {
    const now = (): Survey => super.survey(key, label) as Survey;
    // An open list floats over the page, unlike the page's own lists.
    const floating = (pane: Node): boolean => lineage(this.tree, pane).some((outer) => this.tree.layout(outer)?.floats);
    if (seek)
      await new Sweep(virtualPanes(this.tree).filter(floating).reverse()).until(() => now().option, SEEK_OPTION_MS);
    return now();
  }

  protected override allRows(from: Node, pane: Element): Promise<unknown> {
    return allRows(this.tree, from, pane);
  }

  override rest(ms: number, limit: number): Promise<void> {
    return stillness(this.tree, ms, limit);
  }

  /** Nothing in place of an empty list, which the driver would have to let go of. */
  suspects(): Element[] | undefined {
    const found = suspects(this.tree.roots, true);
    return found.length ? found : undefined;
  }

  showParts(parts: Node[]): void {
    showParts(parts);
    // New roots must be watched too.
    this.changes.close();
    if (this.tree.roots.length) this.changes.listen();
  }

  clipboard(key: number, type: "copy" | "paste", text: string): string | undefined {
    return clipboardEvent(this.element(key), type, text);
  }

  /** A slider's value, least and most. */
  range(key: number): number[] {
    const { ariaValueNow, ariaValueMin, ariaValueMax } = this.element(key);
    return [ariaValueNow, ariaValueMin, ariaValueMax].map((text) => Number.parseFloat(text ?? ""));
  }

  checkUpload(key: number, count: number): void {
    if (count > 1 && !this.element(key).hasAttribute("multiple")) throw new Error("this field takes one file");
  }

  sketch(texts: boolean): Sketch {
    return { drawn: drawnParts(this.tree), texts: texts ? textMarks(this.tree) : [] };
  }

  nextPixels(region: Box): Promise<string | undefined> | undefined {
    return nextPixels(this.tree, region);
  }

  reach(at: Point): Reached {
    const hit = reachAt(this.tree, at);
    return typeof hit === "string" ? { blocker: hit } : { key: this.keyOf(hit), danger: this.tree.facts(hit).danger };
  }

  /** Hides what is ignored and what is secret while a picture is taken. Gives the document's width. */
  conceal(on: boolean): number {
    const secret = ["[data-action-secret]", "[autocomplete*=-password]", this.#options.secretFields]
      .filter(Boolean)
      .join();
    const cover = this.#cover ?? new CSSStyleSheet();
    this.#cover = cover;
    cover.replaceSync(
      `${IGNORED},${IGNORED} *,:host-context(${IGNORED}) *{opacity:0!important;transition:none!important}${secret}{-webkit-text-security:disc!important}`,
    );
    for (const root of this.tree.roots) {
      const others = root.adoptedStyleSheets.filter((sheet) => sheet !== cover);
      if (on || others.length < root.adoptedStyleSheets.length)
        root.adoptedStyleSheets = on ? [...others, cover] : others;
    }
    // No selector picks a password that a switch has shown. An animation hides it and leaves the DOM alone.
    for (const fade of this.#fades) fade.cancel();
    this.#fades = (on ? this.tree.all(`input:not([type=password],${secret})`) : [])
      .filter((field) => isSecret(field, undefined))
      .map((field) => field.animate({ opacity: [0, 0] }, { fill: "both" }));
    return innerWidth;
  }

  watchPerson(kinds: (keyof Deeds)[]): void {
    this.person?.watch(kinds);
  }

  /** We are leaving a browser that lives on. Nothing of ours listens after this. */
  leave(): void {
    clearTimeout(this.#lapse);
    this.gestures?.stop();
    this.watchPerson([]);
    this.guard.listen(false);
    this.changes.close();
    Reflect.deleteProperty(globalThis, "clx");
  }

  /** What happened before now is not a change. */
  markChanges(): void {
    this.changes.mark();
  }
}
