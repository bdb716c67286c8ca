/** Nodes are told apart by type and name, never by `instanceof`, which fails across frames. */

export const IGNORED = "[data-action-ignore]";
export const DANGEROUS = "[data-action-danger]";
/** A field that only carries a custom control's value into its form. Nobody can reach it. */
export const DECOY = '[aria-hidden=true][tabindex="-1"]:not([type=file])';
export const FIELDS: string = `:is(input:not([type=hidden]),select,textarea,[contenteditable]:not([contenteditable=false])):not(${DECOY})`;
export const TOGGLES = "[type=checkbox],[type=radio]";

const LEAVES = /^(input|textarea|select|iframe|frame|canvas|video|audio|object|script|style|noscript|title|desc)$/;

export function isElement(node: Node | EventTarget | null | undefined): node is HTMLElement {
  const type = (node as Node | undefined)?.nodeType;
  return type === 1 || typeof type === "object";
}

/** A form's own member, which a field named "matches", "elements" or "parentNode" would hide. */
export function member<Owner extends Node, Name extends keyof Owner>(node: Owner, name: Name): Owner[Name] {
  return Reflect.get(Object.getPrototypeOf(node), name, node);
}

export function matches(element: Element, selector: string): boolean {
  return Element.prototype.matches.call(element, selector);
}

export function is<Tag extends keyof HTMLElementTagNameMap>(
  node: Node | null | undefined,
  tag: Tag,
): node is HTMLElementTagNameMap[Tag] {
  return (node as Element | undefined)?.localName === tag;
}

/** The parent as rendered: through slots and out of shadow roots. */
export function parentOf(node: Node): HTMLElement | undefined {
  const parent = (node as Element).assignedSlot ?? member(node, "parentNode");
  return isElement(parent)
    ? parent
    : (parent?.nodeType === 11 && ((parent as ShadowRoot).host as HTMLElement)) || undefined;
}

/** The children as rendered, without those that the host hides from us. */
export function childrenOf(node: Node): Node[] {
  if (!isElement(node) || LEAVES.test(node.localName)) return [];
  const all: Node[] = is(node, "slot") ? node.assignedNodes() : [];
  if (!all.length)
    for (let child = (node.shadowRoot ?? node).firstChild; child; child = child.nextSibling) all.push(child);
  const folded = is(node, "details") && !node.open;
  return all.filter((child) =>
    isElement(child)
      ? !child.hasAttribute("data-action-ignore") && (!folded || is(child, "summary"))
      : child.nodeType === 3 && !folded,
  );
}

/** The node itself, or the element that holds a text node. */
export function elementOf(node: Node): HTMLElement {
  return isElement(node) ? node : (parentOf(node) as HTMLElement);
}

/** `closest`, across shadow roots and slots. */
export function closest(node: Node | undefined, selector: string): HTMLElement | undefined {
  let at = node;
  while (at && !(isElement(at) && matches(at, selector))) at = parentOf(at);
  return at as HTMLElement | undefined;
}

export function activeElement(document: Document): HTMLElement | undefined {
  let active = document.activeElement;
  while (active?.shadowRoot?.activeElement) active = active.shadowRoot.activeElement;
  return (active as HTMLElement | null) ?? undefined;
}

/** The document and every open shadow root in it. */
export function rootsOf(root: Document | ShadowRoot, roots: (Document | ShadowRoot)[] = []): (Document | ShadowRoot)[] {
  roots.push(root);
  const all = root.querySelectorAll("*");
  for (let index = 0; index < all.length; index++) {
    const inner = (all[index] as Element).shadowRoot;
    if (inner) rootsOf(inner, roots);
  }
  return roots;
}

const labelMaps = new Map<Node, Map<Element | null, HTMLLabelElement[]>>();

/** As `labels`, which would search the whole document for each field. This searches it once in a task. */
export function labelsOf(element: Element): HTMLLabelElement[] {
  const root = element.getRootNode() as Document;
  let labels = labelMaps.get(root);
  if (!labels) {
    labels = new Map();
    for (const label of root.querySelectorAll("label")) {
      // A custom control is no element that a label can be for, though its markup says so.
      const control = label.control ?? root.getElementById?.(label.htmlFor);
      if (control) labels.set(control, [...(labels.get(control) ?? []), label]);
    }
    labelMaps.set(root, labels);
    queueMicrotask(() => labelMaps.clear());
  }
  return labels.get(element) ?? [];
}

export function formOf(element: Element): HTMLFormElement | undefined {
  return (element as HTMLInputElement).form ?? (closest(element, "form") as HTMLFormElement | undefined);
}

export function isSubmitButton(element: Element): boolean {
  return (is(element, "button") || is(element, "input")) && /^(submit|image)$/.test(element.type);
}

/** Whether text can be typed into it. */
export function takesText(element: Element): boolean {
  if (is(element, "input")) return /^(text|search|url|tel|email|password|number)$/.test(element.type);
  return is(element, "textarea") || (element as HTMLElement).isContentEditable;
}

export function fire(target: EventTarget, type: string): void {
  target.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
}
