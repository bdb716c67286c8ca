/**
 * An isolated world sees neither closed shadow roots nor the page's listeners. The driver finds them, and they are
 * then shown on this world's own wrappers of the nodes, which the page cannot see.
 */
import { elementAt } from "../../dom/boxes.ts";
import { activeElement, isElement } from "../../dom/nodes.ts";

const examined = new WeakSet<Element>();
const closedHosts = new WeakSet<EventTarget>();
let patched = false;

/** The elements, not yet examined, that may hold a closed root: custom ones, and empty ones that take up room. */
export function suspects(roots: (Document | ShadowRoot)[], take: boolean): Element[] {
  const found: Element[] = [];
  for (const root of roots) {
    for (const element of root.querySelectorAll(
      ":not(div,span,a,p,li,td,tr,code,input,button,svg,svg *),div:empty,span:empty",
    )) {
      const plain = /^(div|span|section)$/.test(element.localName) && !element.firstElementChild;
      if (!(plain || element.localName.includes("-")) || element.shadowRoot || examined.has(element)) continue;
      if (plain ? (element as HTMLElement).offsetHeight : element.matches(":defined")) found.push(element);
    }
  }
  if (take) for (const element of found) examined.add(element);
  return found;
}

/** Slots and event paths also hide what is in a closed root. */
function seeThroughClosedRoots(): void {
  for (const prototype of [Element.prototype, Text.prototype]) {
    const own = Object.getOwnPropertyDescriptor(prototype, "assignedSlot")?.get as () => HTMLSlotElement | null;
    Object.defineProperty(prototype, "assignedSlot", {
      get(this: Element): HTMLSlotElement | null {
        const host = this.parentElement;
        if (!host || !closedHosts.has(host)) return own.call(this);
        const slots = [...(host.shadowRoot as ShadowRoot).querySelectorAll("slot")];
        return slots.find((slot) => slot.assignedNodes().includes(this)) ?? null;
      },
    });
  }
  const { composedPath } = Event.prototype;
  Event.prototype.composedPath = function (this: Event): EventTarget[] {
    let [target] = composedPath.call(this);
    if (target && closedHosts.has(target)) {
      const { clientX: x, clientY: y, detail } = this as MouseEvent;
      const pointed = x !== undefined && (this.type !== "click" || detail);
      target = (pointed ? elementAt(document, { x, y }) : activeElement(document)) ?? target;
    }
    if (!isElement(target)) return composedPath.call(this);
    const path: Node[] = [];
    for (
      let at: Node | null = target;
      at;
      at = (at as Element).assignedSlot ?? at.parentNode ?? (at as ShadowRoot).host
    )
      path.push(at);
    return path;
  };
}

export function showParts(parts: Node[]): void {
  for (const part of parts) {
    if (isElement(part)) Object.defineProperty(part, "onclick", { value: true, configurable: true });
    else if (part.nodeType === 11) {
      if (!patched) seeThroughClosedRoots();
      patched = true;
      closedHosts.add((part as ShadowRoot).host);
      Object.defineProperty((part as ShadowRoot).host, "shadowRoot", { value: part, configurable: true });
    }
  }
}
