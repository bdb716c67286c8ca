import type { DomTree } from "../../dom/dom-tree.ts";
import { controlValue } from "../../dom/facts.ts";
import { closest, IGNORED, is, isElement, isSubmitButton, takesText } from "../../dom/nodes.ts";
import { isSecret } from "../../dom/secret-fields.ts";
import { durableTarget } from "../../elements/durable.ts";
import type { Need } from "../../elements/queries.ts";
import { CONTROLS } from "../../elements/roles.ts";
import { lineage } from "../../elements/tree.ts";
import type { Command, MouseButton, Target } from "../../language/commands.ts";
import { parseChord } from "../../language/keys.ts";
import { literal } from "../../language/strings.ts";
import type { Gesture } from "../../runtime/gesture.ts";
import { MASK } from "../../runtime/secrets.ts";

const BUTTONS: (MouseButton | undefined)[] = [undefined, "middle", "right"];
const KEYS: Record<string, string> = { Enter: "ret", Escape: "esc", " ": "space", Delete: "del", Backspace: "bksp" };
/** They move the focus or the view, or are half a chord. The statement that follows finds its own way. */
const UNRECORDED = /^(Tab|Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Process|Unidentified|Page\w+|Home|End)$/;
const DRAG_PX = 12;
/** A key's own click, or the one that Enter gives a form's button, comes this soon after it. */
const SAME_MOMENT_MS = 100;

/** Whether a person sets its value, which is then all that is recorded of it. */
function holdsValue(element: HTMLElement): boolean {
  const input = is(element, "input") && !/^(button|submit|reset|image)$/.test(element.type);
  return (
    input || takesText(element) || is(element, "select") || (is(element, "option") && !!closest(element, "select"))
  );
}

/** Turns what a person does in one document into statements. It only listens. */
export class GestureWatch {
  readonly #tree: DomTree;
  readonly #secretFields: string | undefined;
  readonly #report: (gesture: Gesture) => void;
  readonly #listening = new AbortController();
  /** The field that the last gesture filled, and how it was named before that. */
  #typing: { field: HTMLElement; target?: Target } | undefined;
  #press: { on: HTMLElement; target?: Target; x: number; y: number } | undefined;
  /** How the element of the last press was named at the press before, if that was on it too. */
  #firstTarget: Target | undefined;
  /** The element that the last gesture sent a key to. */
  #lastKeyed: HTMLElement | undefined;
  #enterAt = -Infinity;

  constructor(tree: DomTree, secretFields: string | undefined, report: (gesture: Gesture) => void) {
    this.#tree = tree;
    this.#secretFields = secretFields;
    this.#report = report;
    // A press is recorded, not its click: by then a menu may have opened, or the element gone.
    this.#on("pointerdown", (on, event) => this.#pressed(on, event));
    this.#on("pointerup", (on, event) => this.#released(on, event));
    this.#on("drop", (on, event) => this.#released(on, event));
    this.#on("dblclick", (on) => this.#doubleClicked(on));
    this.#on("click", (on, event) => this.#clickedByKey(on, event));
    this.#on("input", (on) => this.#changed(on));
    this.#on("keydown", (on, event) => this.#keyed(on, event));
  }

  stop(): void {
    this.#listening.abort();
  }

  #on<Type extends keyof WindowEventMap>(
    type: Type,
    take: (on: HTMLElement, event: WindowEventMap[Type]) => void,
  ): void {
    const listener = (event: WindowEventMap[Type]): void => {
      const [on] = event.composedPath();
      if (event.isTrusted && isElement(on) && !closest(on, IGNORED)) take(on, event);
    };
    addEventListener(type, listener, { capture: true, signal: this.#listening.signal });
  }

  #emit(command: Command | undefined, amends: number = 0): void {
    this.#typing = this.#lastKeyed = undefined;
    this.#report({ command, amends });
  }

  /** A lasting name for the control around an element or, where there is none, for the nearest thing that has one. */
  #name(element: HTMLElement, need: Need): Target | undefined {
    const tree = this.#tree;
    const around = lineage<Node>(tree, element).slice(0, -1);
    const control = around.find((node) => CONTROLS.has(tree.role(node)));
    for (const node of control ? [control] : around.slice(0, 4)) {
      const target = durableTarget({ tree, need, pinned: () => undefined }, node);
      if (target) return target;
    }
    return undefined;
  }

  #pressed(on: HTMLElement, { button, clientX: x, clientY: y }: PointerEvent): void {
    const labelled = (closest(on, "a,button,label") as HTMLLabelElement | undefined)?.control;
    const shown = labelled && this.#tree.box(labelled);
    const opensList = on.getAttribute("role") === "combobox" || on.hasAttribute("readonly");
    const first = this.#press?.on === on ? this.#press : undefined;
    this.#press = undefined;
    if ((holdsValue(on) && !opensList) || shown || /^(html|body)$/.test(on.localName) || button > 2) return;
    const target = this.#name(on, "click");
    this.#press = { on, target, x, y };
    this.#firstTarget = first?.target;
    this.#emit(target ? { type: "click", target, ...(BUTTONS[button] && { button: BUTTONS[button] }) } : undefined);
  }

  #released(on: HTMLElement, { type, clientX, clientY }: MouseEvent): void {
    const { on: from, target, x = 0, y = 0 } = this.#press ?? {};
    if (!from || !target || Math.hypot(clientX - x, clientY - y) < DRAG_PX) return;
    // What is dragged often follows the pointer, and the goal lies under it.
    const under = [on, ...document.elementsFromPoint(clientX, clientY)].find((each) => !from.contains(each));
    if (!isElement(under) || (from.contains(on) && under.contains(from))) return;
    const selection = getSelection();
    if (type === "pointerup" && selection?.isCollapsed === false && from.contains(selection.anchorNode)) return;
    const to = this.#name(under, "show");
    this.#press = undefined;
    this.#emit(to ? { type: "drag", target, to } : undefined, 1);
  }

  #doubleClicked(on: HTMLElement): void {
    const target = this.#press?.on === on && this.#firstTarget;
    if (target) this.#emit({ type: "click", target, count: 2 }, 2);
  }

  #clickedByKey(on: HTMLElement, { detail, timeStamp, pointerType }: PointerEvent): void {
    const implied = isSubmitButton(on) && timeStamp - this.#enterAt < SAME_MOMENT_MS;
    if (detail || pointerType || implied || holdsValue(on)) return;
    const target = this.#name(on, "click");
    this.#emit(target ? { type: "click", target } : undefined);
  }

  #changed(field: HTMLElement): void {
    const tree = this.#tree;
    const files = is(field, "input") && field.type === "file" ? [...(field.files ?? [])] : undefined;
    // The press on the label of a control that cannot be seen has been recorded, and did this.
    if (!files && !tree.box(field)) return;
    const toggle = is(field, "input") && /^(checkbox|radio)$/.test(field.type);
    const amends = Number(this.#typing?.field === field && !toggle && !files);
    const target = amends ? this.#typing?.target : this.#name(field, files ? "upload" : "fill");
    const text = toggle ? (field.checked ? "on" : "off") : (controlValue(tree, field, tree.role(field)) ?? "");
    const value = text && isSecret(field, this.#secretFields) ? MASK : literal(text);
    if (!target) this.#emit(undefined, amends);
    else if (files) this.#emit({ type: "upload", target, files: files.map(({ name }) => literal(name)) });
    else this.#emit({ type: "fill", target, value }, amends);
    this.#typing = { field, target };
  }

  #keyed(on: HTMLElement, event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey, altKey, shiftKey, isComposing } = event;
    if (UNRECORDED.test(key) || isComposing) return;
    const chord = ctrlKey || metaKey;
    const multiline = is(on, "textarea") || on.isContentEditable;
    const walksList = on.getAttribute("role") === "combobox" && /^Arrow(Up|Down)$/.test(key);
    const leavesField = key === "Escape" || walksList || (key === "Enter" && (chord || !multiline));
    const shortcut = chord && !altKey && /^[b-z]$/.test(key) && !/[cvxyz]/.test(key);
    if (holdsValue(on) && !leavesField && !shortcut) return;
    // The browser makes a click of this, which names its target.
    if (
      !chord &&
      (key === "Enter" ? closest(on, "button,a[href],summary") : key === " " && closest(on, "button,summary"))
    )
      return;
    if (is(on, "input") && !holdsValue(on) && /^(Enter| )$/.test(key)) return;
    const name = KEYS[key] ?? (/^(Arrow\w+|F\d+)$/.test(key) ? key.replace("Arrow", "").toLowerCase() : key);
    if (key === "Enter") this.#enterAt = event.timeStamp;
    const field = holdsValue(on) && this.#typing?.field !== on && this.#lastKeyed !== on && this.#name(on, "show");
    if (field) this.#emit({ type: "focus", target: field });
    const modifiers = [
      ctrlKey && "c-",
      altKey && "a-",
      metaKey && "w-",
      shiftKey && (chord || name.length > 1) && "s-",
    ];
    if (parseChord(name)) this.#emit({ type: "k", key: modifiers.filter(Boolean).join("") + name });
    this.#lastKeyed = on;
  }
}
