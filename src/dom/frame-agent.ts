import { Probe } from "../elements/probe.ts";
import type { Pin, View } from "../elements/queries.ts";
import { describeNode } from "../elements/readiness.ts";
import type { Action } from "../runtime/surface.ts";
import { dangersOf, dangersOfForm } from "./danger.ts";
import { type DomOptions, DomTree } from "./dom-tree.ts";
import { type FillStep, finishTyping, startFill } from "./filling.ts";
import { submitForm } from "./forms.ts";
import { Guard, type Verdict, type Watch } from "./guard.ts";
import { activeElement, elementOf, formOf } from "./nodes.ts";
import { scrollBy } from "./scrolling.ts";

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
  perform(key: number, action: Action): Promise<Performed> | Performed;
  /** Resolves once nothing has changed for `ms`, or after `limit`. */
  rest(ms: number, limit: number): Promise<void>;
}

export interface Performed {
  step?: FillStep;
  note?: string;
}

/** All that runs beside one document: the inspector's probe, the guard, and the parts of actions that need the DOM. */
export class FrameAgent extends Probe<Node> implements FrameLink {
  declare readonly tree: DomTree;
  declare owner?: Pin;
  protected readonly guard: Guard;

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
      return node ? [...dangersOf(elementOf(node)), ...dangersOfForm(formOf(elementOf(node)))] : [];
    };
    const allowed = confirmed === "all" ? confirmed : confirmed.flatMap(dangers);
    this.guard.watch = { expects, inherited, allowed, on: on ? this.element(on) : undefined };
    this.guard.verdict = {};
    this.guard.listen(true);
    if (!trailing) this.changes.mark();
  }

  end(typed?: string): Verdict {
    const { verdict, watch } = this.guard;
    try {
      const arrived = typed !== undefined && watch?.on && !verdict.missed && !verdict.refused;
      return arrived ? { ...verdict, note: finishTyping(this.tree, watch.on as HTMLElement, typed) } : verdict;
    } finally {
      this.guard.verdict = {};
      this.guard.watch = undefined;
      this.standDown();
    }
  }

  protected standDown(): void {
    this.guard.listen(false);
  }

  perform(key: number, action: Action): Performed {
    const element = this.element(key);
    if (action.kind === "fill") return { step: startFill(this.tree, element, action.value, action.choose) };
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
