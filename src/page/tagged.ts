import type { DomTree } from "../dom/dom-tree.ts";
import { closest, is, parentOf } from "../dom/nodes.ts";
import { labelOf } from "../elements/readiness.ts";
import { CONTROLS } from "../elements/roles.ts";
import { squeeze } from "../elements/text.ts";
import { everyNode } from "../elements/tree.ts";

const TAGGED = "[data-action]";
const MAX_LABEL_CHARS = 80;

/** A visible element with a `data-action`. */
export interface ListedAction {
  id: string;
  label: string;
}

/** Whether operating this element operates a tagged one. A tag on a wrapper covers a control only if it is alone there. */
export function isTagged(tree: DomTree, element: HTMLElement | undefined): boolean {
  const labelled = closest(element, "label") as HTMLLabelElement | undefined;
  const tagged = closest(element, TAGGED) ?? closest(labelled?.control ?? undefined, TAGGED);
  const isControl = (node: Node): boolean => CONTROLS.has(tree.role(node));
  let control = labelled?.control ?? element;
  while (control && control !== tagged && !isControl(control)) control = parentOf(control);
  return !!tagged && (control === tagged || everyNode(tree, tagged).filter(isControl).length === 1);
}

function labelFor(tree: DomTree, element: HTMLElement): string {
  // Most are a button or a link around plain text, or have an aria-label, so no style need be read.
  const plain =
    (is(element, "button") || is(element, "a")) &&
    !element.firstElementChild &&
    !element.id &&
    !element.matches("[aria-label],[aria-labelledby],[role],label *");
  const given = plain ? element.textContent : !element.hasAttribute("aria-labelledby") && element.ariaLabel;
  return ((given && squeeze(given)) || labelOf(tree, element)).slice(0, MAX_LABEL_CHARS);
}

export function actionsIn(tree: DomTree): ListedAction[] {
  return tree
    .all(TAGGED)
    .filter((element) => tree.box(element))
    .map((element) => ({ id: element.getAttribute("data-action") as string, label: labelFor(tree, element) }));
}
