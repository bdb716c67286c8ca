import { describeNode } from "../elements/readiness.ts";
import { show } from "../language/strings.ts";
import { dangersOfForm } from "./danger.ts";
import type { DomTree } from "./dom-tree.ts";
import { standsFor } from "./faces.ts";
import { isSecret } from "./facts.ts";
import { closest, DANGEROUS, IGNORED, isElement, matches } from "./nodes.ts";

/** What became of one delivery of input in one document. */
export interface Verdict {
  /** The press or the text reached the element that it was meant for. */
  landed?: boolean;
  /** It reached this instead, and was cancelled. */
  missed?: string;
  /** The policy cancelled it, for this reason. */
  refused?: string;
  /** Text was typed into a field, and whether that was a secret one. */
  typed?: boolean;
  secret?: boolean;
  note?: string;
}

export interface Watch {
  /** A press or text must reach `on`. With no `on`, it is meant for another document. */
  expects?: "press" | "text";
  on?: HTMLElement;
  /** The dangerous elements that may be reached. */
  allowed: Element[] | "all";
  /** The frame that holds this document is itself ignored or dangerous. */
  inherited?: "ignore" | "danger";
}

/** These act. They are cancelled, and the command fails. */
const ACTING =
  "pointerdown mousedown click dblclick auxclick contextmenu keydown keypress beforeinput paste drop dragstart submit";
/** These only pass over an element or end something. They are kept from it quietly. */
const PASSING =
  "pointerup mouseup keyup wheel pointermove mousemove pointerover mouseover pointerenter mouseenter dragenter dragover";
const TYPES = `${ACTING} ${PASSING} invalid blur`.split(" ");
const ACTS = new Set(ACTING.split(" "));
const PRESS = /^(pointer(down|up)|mouse(down|up)|(dbl|aux)?click|contextmenu)$/;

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
    const target = event.composedPath()[0];
    if (!this.#onEvent(event) || !this.watch || !isElement(target)) return;
    if (event.type === "blur") {
      this.#outlivedPress = !!this.verdict.landed && isOperable(this.watch.on);
      return;
    }
    if (event.type === "invalid") {
      const { validationMessage } = target as HTMLInputElement;
      this.#decide({
        note: this.verdict.note ?? `${describeNode(this.#tree, target)} is not valid: ${show(validationMessage)}`,
      });
      return;
    }
    const refused = this.#refusal(event, target, this.watch);
    const missed = !refused && this.#miss(event, target, this.watch);
    if (refused || missed) {
      event.stopImmediatePropagation();
      // The focus must be able to move on, and the page to scroll.
      const passes = event.type === "wheel" || /^(Tab|Shift)$/.test((event as KeyboardEvent).key);
      if (!passes) event.preventDefault();
      if (refused && !passes && ACTS.has(event.type)) this.#decide({ refused });
    } else if (event.type === "beforeinput" && !this.verdict.secret) {
      const secret = isSecret(target, this.#tree.options.secretFields);
      if (secret || !this.verdict.typed) this.#decide({ typed: true, secret });
    }
  }

  #decide(change: Verdict): void {
    Object.assign(this.verdict, change);
    this.#report?.(this.verdict);
  }

  #refusal(event: Event, target: HTMLElement, { allowed, inherited }: Watch): string | undefined {
    if (inherited === "ignore" || closest(target, IGNORED))
      return "the input would reach a part of the page that is off limits";
    if (allowed === "all") return undefined;
    const dangers = event.type === "submit" ? dangersOfForm(target as HTMLFormElement) : [closest(target, DANGEROUS)];
    const danger = inherited ? target : dangers.find((element) => element && !allowed.includes(element));
    const route = event.type === "submit" ? "submit the form of" : "reach";
    return (
      danger &&
      `the input would ${route} ${describeNode(this.#tree, danger)}, which is marked as dangerous; click it by name, to have it confirmed`
    );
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
