import { boxOf, elementAt } from "../dom/boxes.ts";
import { activeElement, closest, is, parentOf } from "../dom/nodes.ts";
import { scrollerAround } from "../dom/scrolling.ts";
import type { Point } from "../elements/geometry.ts";
import type { MouseButton } from "../language/commands.ts";
import { CommandError } from "../runtime/errors.ts";

export const FOCUSABLE = "a[href],button,input,select,textarea,summary,[tabindex],[contenteditable]";
const BUTTONS: MouseButton[] = ["left", "middle", "right"];
const BUTTON_BITS = [1, 4, 2];
const NOTCH_PX = 100;

function pathOf(element: HTMLElement | undefined): HTMLElement[] {
  const path: HTMLElement[] = [];
  for (let at = element; at; at = parentOf(at)) path.push(at);
  return path;
}

/** A mouse made of DOM events: the sequences that a browser sends, and the default actions that it leaves out for these. */
export class SyntheticPointer {
  position: Point = { x: 0, y: 0 };
  readonly #modifiers: () => EventModifierInit;
  readonly #vet: (element: HTMLElement) => void;
  /** The position in the pixels of the frame under it. */
  #local: Point = this.position;
  #over: HTMLElement | undefined;
  #pressed: HTMLElement | undefined;
  #buttons = 0;
  #movement: Point = { x: 0, y: 0 };
  /** A cancelled `pointerdown` holds back the mouse events until the button is up. */
  #muted = false;
  #drag: { source: HTMLElement; data: DataTransfer; accepted?: boolean } | undefined;

  constructor(modifiers: () => EventModifierInit, vet: (element: HTMLElement) => void) {
    this.#vet = vet;
    this.#modifiers = modifiers;
  }

  get dragging(): boolean {
    return !!this.#drag;
  }

  move(to: Point): void {
    this.#movement = { x: to.x - this.position.x, y: to.y - this.position.y };
    this.position = to;
    const source = this.#buttons === 1 && !this.#drag && closest(this.#pressed, "[draggable=true]");
    if (source) {
      this.#drag = { source, data: new DataTransfer() };
      if (!this.#fire(source, "dragstart")) this.#drag = this.#pressed = undefined;
    }
    const target = this.#retarget();
    if (this.#drag) this.#drag.accepted = !this.#fire(target, "dragover");
    else this.#firePair(target, "move");
  }

  button(name: MouseButton, down: boolean, count: number): void {
    const button = BUTTONS.indexOf(name);
    const bit = BUTTON_BITS[button] as number;
    const init = { button, detail: count };
    const target = this.#retarget();
    if (down) this.#vet(target);
    this.#buttons = down ? this.#buttons | bit : this.#buttons & ~bit;
    if (down) {
      this.#pressed = target;
      this.#muted = !this.#fire(target, "pointerdown", init);
      if (!this.#muted && this.#fire(target, "mousedown", init)) {
        const focusable = closest(target, FOCUSABLE);
        if (focusable) focusable.focus({ preventScroll: true });
        else activeElement(target.ownerDocument)?.blur();
      }
      if (name === "right") this.#fire(target, "contextmenu", init);
    } else if (this.#drag) {
      if (this.#drag.accepted) this.#fire(target, "drop");
      this.#fire(this.#drag.source, "dragend");
    } else {
      this.#firePair(target, "up", init);
      const pressed = new Set(this.#pressed?.isConnected ? pathOf(this.#pressed) : []);
      const clicked = pathOf(target).find((element) => pressed.has(element));
      if (clicked && !closest(clicked, "button:disabled,input:disabled")) {
        this.#fire(clicked, button ? "auxclick" : "click", init);
        if (!button && count === 2) this.#fire(clicked, "dblclick", init);
      }
    }
    if (!down) this.#drag = this.#pressed = undefined;
    this.#muted &&= down;
  }

  wheel({ x, y }: Point): void {
    const target = this.#retarget();
    if (!this.#fire(target, "wheel", { deltaX: x * NOTCH_PX, deltaY: y * NOTCH_PX })) return;
    scrollerAround(target, !y)?.scrollBy({ left: x * NOTCH_PX, top: y * NOTCH_PX, behavior: "instant" });
  }

  /** The element under the pointer, which is told if the pointer has only now come over it. */
  #retarget(): HTMLElement {
    let at = this.position;
    let target = elementAt(document, at, true);
    while (is(target, "iframe")) {
      const box = boxOf(target);
      if (!target.contentDocument || !box)
        throw new CommandError("unsupported", "input from inside a page cannot reach a frame of another origin");
      at = { x: at.x - box.x, y: at.y - box.y };
      target = elementAt(target.contentDocument, at, true);
    }
    target ??= document.documentElement;
    this.#local = at;
    const left = this.#over;
    this.#over = target;
    if (left === target) return target;
    if (this.#drag) {
      this.#fire(target, "dragenter", { relatedTarget: left });
      if (left) this.#fire(left, "dragleave", { relatedTarget: target });
      return target;
    }
    const [before, after] = [pathOf(left), pathOf(target)];
    if (left) this.#firePair(left, "out", { relatedTarget: target });
    for (const element of before)
      if (!after.includes(element)) this.#firePair(element, "leave", { relatedTarget: target });
    this.#firePair(target, "over", { relatedTarget: left });
    for (const element of after.reverse())
      if (!before.includes(element)) this.#firePair(element, "enter", { relatedTarget: left });
    return target;
  }

  #firePair(target: HTMLElement, phase: string, init?: PointerEventInit): void {
    this.#fire(target, `pointer${phase}`, init);
    if (!this.#muted) this.#fire(target, `mouse${phase}`, init);
  }

  /** Says whether the default action may follow. */
  #fire(target: HTMLElement, type: string, init?: PointerEventInit & WheelEventInit): boolean {
    const view = target.ownerDocument.defaultView ?? window;
    const spreads = !/^(pointer|mouse)(enter|leave)/.test(type);
    const Kind =
      type === "wheel"
        ? view.WheelEvent
        : /^dr/.test(type)
          ? view.DragEvent
          : /^(mouse|dbl)/.test(type)
            ? view.MouseEvent
            : view.PointerEvent;
    const { x, y } = this.#local;
    const all = {
      ...{
        bubbles: spreads,
        cancelable: spreads,
        composed: spreads,
        view,
        buttons: this.#buttons,
        dataTransfer: this.#drag?.data,
      },
      ...{ clientX: x, clientY: y, screenX: x, screenY: y, movementX: this.#movement.x, movementY: this.#movement.y },
      ...{ pointerId: 1, pointerType: "mouse", isPrimary: true, pressure: this.#buttons ? 0.5 : 0 },
      ...this.#modifiers(),
      ...init,
    };
    return target.dispatchEvent(new Kind(type, all));
  }
}
