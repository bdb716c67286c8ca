import { selectAll } from "../../dom/filling.ts";
import { type Arming, FrameAgent } from "../../dom/frame-agent.ts";
import type { Verdict } from "../../dom/guard.ts";
import { IGNORED, takesText } from "../../dom/nodes.ts";
import type { Answer, Query } from "../../elements/queries.ts";
import type { WorldOptions } from "./world.ts";

/** `armed` says that the guard is up for the one match, and that a field has its text selected. */
export interface ArmedAnswer extends Answer {
  armed?: "press" | "text";
}

/** No input of ours takes this long to arrive. */
const LAPSE_MS = 15_000;
const STARTS_INPUT = /^(pointerdown|pointermove|keydown|wheel|beforeinput)$/;

/** The agent in a browser's frame. It runs in an isolated world, which the page's own scripts cannot see into. */
export class BrowserAgent extends FrameAgent {
  readonly #options: WorldOptions;
  /** The guard rose without noting that input begins, since a release or a stray event is no beginning. */
  #unmarked = false;
  #lapse: ReturnType<typeof setTimeout> | undefined;
  #cover: CSSStyleSheet | undefined;

  constructor(options: WorldOptions, report: (verdict: Verdict) => void) {
    super(document, "", options, report);
    this.#options = options;
    // Listeners added before the page's scripts run come first, whatever those do.
    this.guard.listen(true);
  }

  /** Where nobody else sends input, the guard rises by itself, and keys and positions cost no round trip first. */
  protected override isOurs(event: Event): boolean {
    this.followDocument();
    if (!this.guard.watch && !this.#options.shared && event.isTrusted) this.begin({ confirmed: [], trailing: true });
    if (this.#unmarked && event.isTrusted && STARTS_INPUT.test(event.type)) {
      this.#unmarked = false;
      this.changes.mark();
    }
    if (this.#options.shared && event.type === "keyup" && this.guard.watch && !this.guard.watch.expects) this.#renew();
    return event.isTrusted;
  }

  override begin(arming: Arming): void {
    super.begin(arming);
    this.#unmarked = !!arming.trailing;
    if (this.#options.shared) this.#renew();
  }

  /** If we are killed in the middle of an action, the guard must not go on cancelling the person's input. */
  #renew(): void {
    clearTimeout(this.#lapse);
    this.#lapse = setTimeout(() => this.end(), LAPSE_MS);
  }

  protected override standDown(): void {
    clearTimeout(this.#lapse);
    this.#unmarked = false;
  }

  override answer(query: Query): ArmedAnswer {
    const answer = super.answer(query);
    const [match, other] = answer.matches;
    if (!query.acting || this.#options.shared || !match || other || match.blocker || match.facts.danger) return answer;
    const element = this.element(match.key);
    if (query.need === "fill" && (match.role !== "field" || !takesText(element))) return answer;
    const armed = query.need === "fill" ? "text" : "press";
    this.begin({ expects: armed, on: match.key, confirmed: [] });
    return armed === "press" || selectAll(element) ? { ...answer, armed } : answer;
  }

  /** A new window or frame keeps its scripts' world when its first page replaces the blank one. */
  followDocument(): void {
    if (this.tree.document === document) return;
    Object.assign(this.tree, { document, knownRoots: [document] });
    this.changes.close();
    this.changes.version++;
  }

  answerAll(queries: Query[]): Answer[] {
    return queries.map((query) => this.answer(query));
  }

  checkUpload(key: number, count: number): void {
    if (count > 1 && !this.element(key).hasAttribute("multiple")) throw new Error("this field takes one file");
  }

  /** Hides what is ignored and what is secret while a picture is taken. */
  conceal(on: boolean): void {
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
  }

  /** We are leaving a browser that lives on. Nothing of ours listens after this. */
  leave(): void {
    clearTimeout(this.#lapse);
    this.guard.listen(false);
    this.changes.close();
    Reflect.deleteProperty(globalThis, "clx");
  }

  /** What happened before now is not a change. */
  markChanges(): void {
    this.changes.mark();
  }
}
