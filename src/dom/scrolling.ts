import type { Direction } from "../language/commands.ts";
import { parentOf } from "./nodes.ts";
import { styleOf } from "./styles.ts";

/** A little of the last screen stays in view. */
const PAGE_SHARE = 0.85;
/** Editors give their lines a box of millions of pixels, whatever they hold. */
const MAX_LIST_PX = 1.6e7;
const MAX_DRAWN_TEXTS = 3000;

function scrolls(element: Element, sideways: boolean): boolean {
  const spare = sideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
  if (spare < 2) return false;
  return (
    element === element.ownerDocument.scrollingElement ||
    /auto|scroll/.test(styleOf(element)[sideways ? "overflowX" : "overflowY"])
  );
}

/** The nearest element that scrolls along an axis: this one or one around it. */
export function scrollerAround(element: Element, sideways: boolean): Element | undefined {
  let at: Element | undefined = element;
  while (at && !scrolls(at, sideways)) at = parentOf(at);
  return at;
}

/** Scrolls an element, else the largest pane inside it (as app shells have), else what is around it. Says if it moved. */
export function scrollBy(element: Element, direction: Direction, pages: number): boolean {
  const sideways = direction === "left" || direction === "right";
  const own =
    element === element.ownerDocument.documentElement ? (element.ownerDocument.scrollingElement ?? element) : element;
  const area = (pane: Element): number => pane.clientWidth * pane.clientHeight;
  const panes = scrolls(own, sideways)
    ? [own]
    : [...element.querySelectorAll("*")].filter((inner) => scrolls(inner, sideways));
  const pane = panes.sort((a, b) => area(b) - area(a))[0] ?? scrollerAround(element, sideways);
  if (!pane) return false;
  const before = pane.scrollTop + pane.scrollLeft;
  const span =
    direction === "top" || direction === "bottom"
      ? pane.scrollHeight
      : (sideways ? pane.clientWidth : pane.clientHeight) * PAGE_SHARE * pages;
  pane.scrollBy({ [sideways ? "left" : "top"]: /up|top|left/.test(direction) ? -span : span, behavior: "instant" });
  return pane.scrollTop + pane.scrollLeft !== before;
}

/** Whether a pane draws only what is near its view, as a virtual list does: screens of it have no text. */
export function isVirtual(pane: Element): boolean {
  const { scrollHeight, clientHeight, ownerDocument } = pane;
  if (scrollHeight < clientHeight * 2 || scrollHeight > MAX_LIST_PX || styleOf(pane).overflowY === "visible")
    return false;
  const walker = ownerDocument.createTreeWalker(pane, NodeFilter.SHOW_TEXT);
  const tops: number[] = [];
  while (tops.length < MAX_DRAWN_TEXTS && walker.nextNode()) {
    if (!walker.currentNode.nodeValue?.trim()) continue;
    const { top, height } = (walker.currentNode.parentElement as Element).getBoundingClientRect();
    if (height > clientHeight) return false;
    if (height) tops.push(top);
  }
  const drawn = Math.max(...tops) - Math.min(...tops);
  return tops.length < MAX_DRAWN_TEXTS && drawn > clientHeight / 2 && drawn < scrollHeight - clientHeight * 1.2;
}
