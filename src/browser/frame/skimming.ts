/** Most of a long page is far off screen, where a listing needs only a count, which the browser gives much faster than a walk. */
import type { DomTree } from "../../dom/dom-tree.ts";
import { IGNORED, parentOf } from "../../dom/nodes.ts";
import { OPERABLE } from "../../dom/roles.ts";

const SHOWN = { visibilityProperty: true };
const WALKED = `[role=alert],[role=status],[aria-live],output,slot,${IGNORED}`;

/** The elements that hold something that a walk must see: a notice, a shadow root, or a floating part that is on screen. */
function holdersIn({ roots }: DomTree): Set<Node> {
  const holders = new Set<Node>();
  const mark = (element: Element): void => {
    for (let at: Element | undefined = element; at && !holders.has(at); at = parentOf(at)) holders.add(at);
  };
  for (const root of roots) {
    if ("host" in root) mark(root.host);
    root.querySelectorAll(WALKED).forEach(mark);
    for (const element of root.querySelectorAll("*")) {
      const { position } = getComputedStyle(element);
      if (position !== "fixed" && position !== "absolute") continue;
      const { top, bottom } = element.getBoundingClientRect();
      if (bottom > 0 && top < innerHeight) mark(element);
    }
  }
  return holders;
}

/** A `Tree.skim` that holds until the page next changes. Plain elements that act as buttons are not in its counts. */
export function skimmer(tree: DomTree): (node: Node) => number | undefined {
  let holders: Set<Node> | undefined;
  return (node: Node): number | undefined => {
    const element = node as Element;
    holders ??= holdersIn(tree);
    // What spills out of a box may reach the screen.
    if (holders.has(node) || element.scrollHeight > element.clientHeight + innerHeight / 2) return undefined;
    let count = 0;
    for (const control of element.querySelectorAll(OPERABLE)) if (control.checkVisibility(SHOWN)) count++;
    return count;
  };
}
