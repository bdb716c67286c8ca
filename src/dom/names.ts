import { CONTROLS, FILLABLE } from "../elements/roles.ts";
import { cellsOf, squeeze, textOf } from "../elements/text.ts";
import type { Tree } from "../elements/tree.ts";
import { isToggle } from "../elements/values.ts";
import { closest, FIELDS, IGNORED, is, isElement, parentOf } from "./nodes.ts";

const MAX_NAME_CHARS = 200;
const MAX_NEARBY_CHARS = 80;
/** How far out from an unlabelled field its name is looked for. */
export const NEARBY_LEVELS = 4;

/** Text as a name: with the labels of pictures, and without decoration, values or nested lists of choices. */
function contentOf(tree: Tree<Node>, from: Node): string {
  const instead = (node: Node, role: string): string | undefined => {
    if (!isElement(node)) return undefined;
    if (node.getAttribute("aria-hidden") === "true" || FILLABLE.has(role) || /^(group|menu)$/.test(role)) return " ";
    const label =
      node.getAttribute("aria-label") ??
      node.getAttribute("alt") ??
      (node.localName === "svg" ? node.querySelector("title")?.textContent : undefined);
    return label ? ` ${label} ` : undefined;
  };
  return squeeze(textOf(tree, from, { limit: MAX_NAME_CHARS, instead }));
}

/** A label names its control even while the label is hidden. */
function labelText(tree: Tree<Node>, label: Element | null | undefined): string {
  if (!label || closest(label, IGNORED)) return "";
  const hidden = !tree.box(label) && !label.querySelector(IGNORED);
  return label.getAttribute("aria-label") || (hidden ? (label.textContent ?? "") : contentOf(tree, label));
}

/** The text beside an unlabelled field, or else the first text of the smallest box that holds no other field. */
function nearbyText(tree: Tree<Node>, field: HTMLElement, role: string): string {
  const side = isToggle(role) ? "nextSibling" : "previousSibling";
  let beside = field[side];
  while (beside && (isElement(beside) ? is(beside, "br") : !beside.textContent?.trim())) beside = beside[side];
  const plain =
    beside &&
    !CONTROLS.has(tree.role(beside)) &&
    !/^(heading|alert|status)$/.test(tree.role(beside)) &&
    !(isElement(beside) && beside.querySelector(FIELDS));
  let text = plain && !closest(beside as Node, IGNORED) ? contentOf(tree, beside as Node) : "";
  let around = parentOf(field);
  for (
    let level = 0;
    !text && around && level < NEARBY_LEVELS && !is(around, "body");
    level++, around = parentOf(around)
  ) {
    if (around.querySelectorAll(FIELDS).length > 1) break;
    text = cellsOf(tree, around).find(Boolean) ?? "";
  }
  return text.length > MAX_NEARBY_CHARS ? "" : text;
}

/** What a person would call an element: its accessible name, or for a field with none the text near it. */
export function nameOf(tree: Tree<Node>, element: HTMLElement): string {
  if (closest(element, IGNORED)) return "";
  const role = tree.role(element);
  const attribute = (name: string): string | null => element.getAttribute(name);
  const labels = (list: Iterable<Element | null> | null | undefined): string =>
    [...(list ?? [])].map((label) => labelText(tree, label)).join(" ");
  const root = element.getRootNode() as Document;
  const field = element.matches(FIELDS) || (FILLABLE.has(role) && !isToggle(role));
  const sources: (() => string | null | undefined | false)[] = [
    (): string =>
      labels(
        attribute("aria-labelledby")
          ?.split(/\s+/)
          .map((id) => root.getElementById?.(id)),
      ),
    (): string | null => attribute("aria-label"),
    (): string | false =>
      (field || !!element.id || !!element.closest("label")) && labels((element as HTMLInputElement).labels),
    (): string | null => attribute("alt"),
    (): string | false =>
      is(element, "input") && role === "btn" && (element.value || (element.type === "button" ? "" : element.type)),
    (): string | false =>
      /^(fieldset|table|figure)$/.test(element.localName) &&
      labelText(tree, element.querySelector(":scope>:is(legend,caption,figcaption)")),
    (): string | false => !field && (CONTROLS.has(role) || role === "heading") && contentOf(tree, element),
    (): string | null => attribute("title"),
    (): string | null => attribute("placeholder") ?? attribute("aria-placeholder"),
    (): string | false => role === "dialog" && labelText(tree, element.querySelector("h1,h2,h3,h4,[role=heading]")),
    (): string | false => FILLABLE.has(role) && role !== "listbox" && nearbyText(tree, element, role),
    (): string | null | false => field && attribute("name"),
  ];
  for (const source of sources) {
    const name = squeeze(source() || "");
    if (name) return name.slice(0, MAX_NAME_CHARS);
  }
  return "";
}
