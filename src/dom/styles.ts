let last: Element | undefined;
let lastStyle: CSSStyleDeclaration;

/** An element's computed style. The object is live, and one element is usually asked about several times running. */
export function styleOf(element: Element): CSSStyleDeclaration {
  if (element !== last) lastStyle = getComputedStyle(element);
  last = element;
  return lastStyle;
}
