import { Probe } from "../elements/probe.ts";
import type { Answer, Listing, ListQuery, Pin, Query, View } from "../elements/queries.ts";
import { describeNode } from "../elements/readiness.ts";
import type { Action } from "../runtime/surface.ts";
import { type Survey, survey } from "./choices.ts";
import { marksOf, operated } from "./danger.ts";
import { type DomOptions, DomTree } from "./dom-tree.ts";
import { endTyping, type FillStep, finishTyping, preload, selectAll, startFill } from "./filling.ts";
import { submitForm } from "./forms.ts";
import { Guard, type Verdict, type Watch } from "./guard.ts";
import { activeElement, elementOf, formOf } from "./nodes.ts";
import { Reverts } from "./reverts.ts";
import { isVirtual, scrollBy } from "./scrolling.ts";
import { notePasswordFields } from "./secret-fields.ts";

/** A `Watch` as JSON: elements are keys. */
export interface Arming extends Pick<Watch, "expects" | "inherited"> {
  on?: number;
  confirmed: number[] | "all";
  trailing?: boolean;
}

/** One document as a surface reaches it, in this process or another. */
export interface FrameLink extends View {
  /** Input is about to be sent. */
  begin(arming: Arming): Promise<void> | void;
  /** The input has been sent. With `typed`, the armed field is read back first. */
  end(typed?: string): Promise<Verdict> | Verdict;
  /** Does what of an action needs no input. Gives what is left of a fill, or a note. */
  perform(key: number, action: Deed): Promise<Performed> | Performed;
  /** The state of a custom list. With `seek`, one that draws only the options in view may be scrolled to the label. */
  survey(key: number, label: string, seek?: boolean): Promise<Survey> | Survey;
  /** Throws if the page has undone a recent fill. */
  recheck(): Promise<void> | void;
  /** Resolves once nothing has changed for `ms`, or after `limit`. */
  rest(ms: number, limit: number): Promise<void>;
}

export type Deed = Action | { kind: "blur" | "selectAll" };

export interface Performed {
  step?: FillStep;
  /** What is left to type, if not the whole value. */
  rest?: string;
  note?: string;
}

const RENDER_TICKS = 8;

/** All that runs beside one document: the inspector's probe, the guard, and the parts of actions that need the DOM. */
export class FrameAgent extends Probe<Node> implements FrameLink {
  declare readonly tree: DomTree;
  declare owner?: Pin;
  protected readonly guard: Guard;
  readonly #reverts = new Reverts();

  constructor(document: Document, id: string, options: DomOptions, report?: (verdict: Verdict) => void) {
    super(new DomTree(document, options), id);
    this.guard = new Guard(this.tree, (event) => this.isOurs(event), report);
  }

  protected isOurs(_event: Event): boolean {
    return true;
  }

  element(key: number): HTMLElement {
    const node = this.nodeOf(key);
    if (!node) throw new Error("the element was removed just before the action");
    return elementOf(node);
  }

  begin({ expects, on, confirmed, inherited, trailing }: Arming): void {
    const dangers = (key: number): Element[] => {
      const node = this.nodeOf(key);
      return node ? [...marksOf(elementOf(node)), formOf(operated(elementOf(node))) ?? []].flat() : [];
    };
    const allowed = confirmed === "all" ? confirmed : confirmed.flatMap(dangers);
    const element = on ? this.element(on) : undefined;
    if (element && expects) this.recheck(element);
    // A custom list clears what is typed into it, and is checked by its choice.
    this.#reverts.begin(element, expects === "text" && element?.role !== "combobox");
    this.guard.watch = { expects, inherited, allowed, on: element };
    this.guard.verdict = {};
    this.guard.listen(true);
    notePasswordFields(this.tree.knownRoots);
    if (!trailing) this.changes.mark();
  }

  end(typed?: string): Promise<Verdict> | Verdict {
    const { verdict, watch } = this.guard;
    this.#reverts.end();
    try {
      if (watch?.expects === "text" && verdict.landed && watch.on) endTyping(watch.on);
      const arrived = typed !== undefined && watch?.on && !verdict.missed && !verdict.refused;
      const field = watch?.on as HTMLElement;
      return arrived ? this.#kept(field, { note: finishTyping(this.tree, field, typed), ...verdict }) : verdict;
    } finally {
      this.guard.verdict = {};
      this.guard.watch = undefined;
      this.standDown();
    }
  }

  /** Frameworks and editors answer a change in microtasks, which cost nothing to wait for. */
  async #kept(field: HTMLElement, verdict: Verdict): Promise<Verdict> {
    for (let tick = 0; tick < RENDER_TICKS; tick++) await undefined;
    // A rich editor compares its own model with the DOM a frame later.
    if (field.isContentEditable) await this.rest(20, 100);
    else this.#reverts.forgetIfEmpty(field);
    this.recheck();
    return verdict;
  }

  protected standDown(): void {
    this.guard.listen(false);
  }

  recheck(except?: HTMLElement): void {
    const undone = this.#reverts.find(this.tree, except);
    if (undone) throw new Error(undone);
  }

  override async list(query: ListQuery): Promise<Listing> {
    const listing = await super.list(query);
    const undone = this.#reverts.find(this.tree);
    if (undone) listing.lines.push({ role: "note", name: undone });
    return listing;
  }

  override async ask(query: Query): Promise<Answer> {
    const answer = await super.ask(query);
    const [found] = query.read === "rows" && answer.count === 1 ? answer.matches : [];
    const from = found?.content ? this.nodeOf(found.key) : undefined;
    const pane = from && [elementOf(from), ...elementOf(from).querySelectorAll("*")].find(isVirtual);
    if (found && pane) found.content = await this.allRows(from, pane);
    return answer;
  }

  /** The rows of a virtual list. Those that happen to be drawn would be a wrong answer. */
  protected allRows(_from: Node, _pane: Element): Promise<unknown> {
    throw new Error("the list draws only the rows in view; scroll it, and look");
  }

  survey(key: number, label: string, _seek?: boolean): Promise<Survey> | Survey {
    this.changes.listen();
    return survey(this, this.element(key), label);
  }

  perform(key: number, action: Deed): Performed {
    const element = this.element(key);
    if (action.kind === "blur") element.blur();
    if (action.kind === "selectAll") selectAll(element);
    if (action.kind === "fill") {
      const step = startFill(this.tree, element, action.value, action.choose);
      return { step, rest: step === "type" ? preload(element, action.value) : undefined };
    }
    if (action.kind === "submit") submitForm(this.tree, element);
    else if (action.kind === "focus") {
      element.focus();
      const active = activeElement(element.ownerDocument);
      if (active !== element && !element.shadowRoot?.contains(active ?? null))
        throw new Error(`${describeNode(this.tree, element)} does not take the focus`);
    } else if (action.kind === "scroll") {
      if (!action.direction) this.tree.reveal(element);
      else if (!scrollBy(element, action.direction, action.pages))
        return { note: "nothing scrolled: it is at that end already" };
    }
    return {};
  }

  rest(ms: number, limit: number): Promise<void> {
    return this.changes.quiet(ms, limit);
  }
}
