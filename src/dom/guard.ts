import { describeNode } from "../elements/readiness.ts";
import { dangersOfForm, marksOf } from "./danger.ts";
import type { DomTree } from "./dom-tree.ts";
import { standsFor } from "./faces.ts";
import { invalidity } from "./forms.ts";
import { closest, DANGEROUS, elementOf, IGNORED, is, matches, takesText } from "./nodes.ts";
import { isSecret } from "./secret-fields.ts";

/** What became of one delivery of input in one document. */
export interface Verdict {
  /** The press or the text reached the element that it was meant for. */
  landed?: boolean;
  /** It reached this instead, and was cancelled. */
  missed?: string;
  /** The policy cancelled it, for this reason. */
  refused?: string;
  /** Text was typed into a field. */
  typed?: boolean;
  /** A character went to a secret field. */
  secret?: boolean;
  note?: string;
  dropped?: boolean;
}

export interface Watch {
  /** A press or text must reach `on`. With no `on`, it is meant for another document. */
  expects?: "press" | "text";
  on?: HTMLElement;
  /** The dangerous elements that may be reached, and the forms that may be submitted. */
  allowed: Element[] | "all";
  /** The frame that holds this document is itself ignored or dangerous. */
  inherited?: "ignore" | "danger";
}

/** These act. They are cancelled, and the command fails. */
const ACTING =
  "pointerdown mousedown click dblclick auxclick contextmenu keydown keypress beforeinput copy cut paste drop dragstart submit";
/** These only pass over an element or end something. They are kept from it quietly. */
const PASSING =
  "pointerup mouseup keyup wheel pointermove mousemove pointerover mouseover pointerenter mouseenter dragenter dragover";
const TYPES = `${ACTING} ${PASSING} invalid blur`.split(" ");
const ACTS = new Set(ACTING.split(" "));
const PRESS = /^(pointer(down|up)|mouse(down|up)|(dbl|aux)?click|contextmenu)$/;

const OFF_LIMITS = "the input would reach a part of the page that is off limits";

/** What an event operates besides its target: a form's button, or the entry that a list has highlighted or may step to. */
function proxyOf(event: Event, target: HTMLElement): HTMLElement | null | undefined {
  const { key, submitter } = event as KeyboardEvent & SubmitEvent;
  if (is(target, "select") && ACTS.has(event.type)) return target.querySelector<HTMLElement>(IGNORED);
  const chooses = key === "Enter" || (key === " " && !takesText(target));
  const entry = chooses && target.getAttribute("aria-activedescendant");
  return entry ? (target.getRootNode() as Document).getElementById(entry) : submitter;
}

function isOperable(element: HTMLElement | undefined): boolean {
  return !!element?.checkVisibility() && !matches(element, ":disabled");
}

/**
 * Sees our input before the page does. It enforces the policy where the input lands, since a key or a position names no
 * element, and it cancels a press or text that would reach another element than the one that was found.
 */
export class Guard {
  verdict: Verdict = {};
  /** Absent while the input is a person's. */
  watch: Watch | undefined;
  readonly #tree: DomTree;
  readonly #onEvent: (event: Event) => boolean;
  readonly #report: ((verdict: Verdict) => void) | undefined;
  #pressedAt = "";
  /** The last press, from which a drag would have begun. */
  #press: PointerEvent | undefined;
  /** The element was still there when the press took the focus from another, so its own handlers did not remove it. */
  #outlivedPress = false;

  /** `onEvent` sees each event first, and says whether it may be ours. `report` hears of each change of verdict. */
  constructor(tree: DomTree, onEvent: (event: Event) => boolean, report?: (verdict: Verdict) => void) {
    this.#tree = tree;
    this.#onEvent = onEvent;
    this.#report = report;
  }

  listen(on: boolean): void {
    const method = on ? "addEventListener" : "removeEventListener";
    for (const type of TYPES) this.#tree.document.defaultView?.[method](type, this, true);
    // A form's events do not leave its shadow root.
    for (const root of this.#tree.knownRoots.slice(1)) root[method]("submit", this, true);
  }

  handleEvent(event: Event): void {
    const [node] = event.composedPath() as Node[];
    const ours = this.#onEvent(event);
    // A page passes clicks on: from a row to its link, or from a drawn control to the real one.
    const watch = (ours || event.type === "click") && this.watch;
    const target = watch && node?.nodeType && elementOf(node);
    if (!target) return;
    const root = target.getRootNode();
    if (root !== this.#tree.document) root.addEventListener("submit", this, true);
    if (event.type === "pointerdown") this.#press = event as PointerEvent;
    // On Linux a middle click pastes whatever was last selected, which no `copy` has let us see.
    if (this.#press?.button === 1 && event.type === "keydown") this.#press = undefined;
    if (this.#press?.button === 1 && event.type === "paste") {
      event.stopImmediatePropagation();
      event.preventDefault();
    }
    if (event.type === "blur") {
      this.#outlivedPress = !!this.verdict.landed && isOperable(watch.on);
      return;
    }
    if (event.type === "invalid") {
      this.#decide({ note: this.verdict.note ?? invalidity(this.#tree, target as HTMLInputElement) });
      return;
    }
    const refused = this.#refusal(event, target, watch, ours);
    const missed = ours && !refused && this.#miss(event, target, watch);
    const { key } = event as KeyboardEvent;
    if (refused || missed) {
      event.stopImmediatePropagation();
      // The focus must be able to move on, and the page to scroll.
      const passes = event.type === "wheel" || /^(Tab|Shift)$/.test(key);
      if (!passes) event.preventDefault();
      const drops = refused && event.type === "pointerup" && !watch.expects;
      // The page will not hear the release, so what it carries must go back.
      if (drops) this.#press?.target?.dispatchEvent(new PointerEvent("pointercancel", event));
      if (refused && !passes && (drops || ACTS.has(event.type))) this.#decide({ refused });
    } else if (event.type === "beforeinput" && !this.verdict.typed) this.#decide({ typed: true });
    else if (/^(dragstart|drop)$/.test(event.type)) this.#decide({ dropped: event.type === "drop" });
    const writes = event.type === "beforeinput" || (key && [...key].length === 1);
    if (writes && !this.verdict.secret && this.#isSecret(target)) this.#decide({ secret: true });
  }

  #isSecret(element: Element): boolean {
    return isSecret(element, this.#tree.options.secretFields);
  }

  #decide(change: Verdict): void {
    Object.assign(this.verdict, change);
    this.#report?.(this.verdict);
  }

  #refusal(event: Event, target: HTMLElement, { allowed, inherited }: Watch, ours: boolean): string | undefined {
    const submits = event.type === "submit";
    const reached = [target, proxyOf(event, target) ?? target];
    // A hidden frame goes about its own business, such as a sign-in or a download.
    if ((inherited === "ignore" && ours && !submits) || reached.some((each) => closest(each, IGNORED)))
      return OFF_LIMITS;
    if (/^(copy|cut|dragstart)$/.test(event.type) && event.isTrusted && this.#copiesHidden(target))
      return "that would copy a password, or a part of the page that is off limits";
    if (allowed === "all" || (submits && allowed.includes(target))) return undefined;
    const dangers = submits
      ? dangersOfForm(target as HTMLFormElement)
      : [...reached.flatMap(marksOf), ...this.#droppedOn(event, target)];
    const danger = inherited === "danger" ? target : dangers.find((element) => !allowed.includes(element));
    return (
      danger &&
      `the input would ${submits ? "submit the form of" : "reach"} ${describeNode(this.#tree, danger)}, which is marked as dangerous; click it by name, to have it confirmed`
    );
  }

  #copiesHidden(target: HTMLElement): boolean {
    const selection = this.#tree.document.getSelection();
    const ignored = this.#tree.roots.flatMap((root) => [...root.querySelectorAll(IGNORED)]);
    return this.#isSecret(target) || ignored.some((element) => selection?.containsNode(element, true));
  }

  /** A thing that is dragged stays under the pointer and gets the release, and the page then looks at what is below. */
  #droppedOn(event: Event, target: HTMLElement): HTMLElement[] {
    const press = this.#press;
    const { x, y, type } = event as MouseEvent;
    if (!press || !/^(pointer|mouse)up$/.test(type) || Math.hypot(x - press.x, y - press.y) < 2) return [];
    const under = ({ x, y }: MouseEvent): Element[] => (target.getRootNode() as Document).elementsFromPoint(x, y);
    const ground = under(press);
    const layers = under(event as MouseEvent).filter((layer) => layer !== target);
    const shared = layers.findIndex((layer) => ground.includes(layer));
    return layers.slice(0, shared).flatMap((layer) => closest(layer, DANGEROUS) ?? []);
  }

  #miss(event: Event, target: HTMLElement, { expects, on }: Watch): boolean {
    const { type } = event;
    if (!expects || !(expects === "press" ? PRESS.test(type) : type === "beforeinput" || type === "keydown"))
      return false;
    if (this.verdict.missed) return true;
    const path = event.composedPath();
    const reaches =
      !!on &&
      (path.includes(on) || path.some((node) => (node as HTMLLabelElement).control === on) || standsFor(target, on));
    const place = (): string => JSON.stringify(on?.getBoundingClientRect());
    if (!this.verdict.landed) {
      this.#outlivedPress = false;
      this.#pressedAt = expects === "press" ? place() : "";
      this.#decide(reaches ? { landed: true } : { missed: describeNode(this.#tree, target) });
    } else if (type === "pointerup") {
      // A field that is checked on blur may move, disable or replace the button, which would then get no click.
      const lost = isOperable(on) ? !reaches && place() !== this.#pressedAt : this.#outlivedPress;
      if (lost) this.#decide({ landed: false, missed: describeNode(this.#tree, target) });
    }
    return !!this.verdict.missed;
  }
}
