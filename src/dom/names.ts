import { CONTROLS, FILLABLE, NOTICES } from "../elements/roles.ts";
import { squeeze, textOf } from "../elements/text.ts";
import type { Tree } from "../elements/tree.ts";
import { isToggle } from "../elements/values.ts";
import { faceOf } from "./faces.ts";
import { iconName, markupName } from "./icons.ts";
import { closest, DECOY, FIELDS, IGNORED, is, isElement, labelsOf, matches, parentOf, TOGGLES } from "./nodes.ts";

/** The attributes that show a word in or beside a control. */
export const HINTS: string[] =
  "placeholder aria-placeholder data-placeholder title data-title data-tooltip data-tip data-original-title".split(" ");
const MAX_NAME_CHARS = 200;
const MAX_NEARBY_CHARS = 80;
/** A box around a checkbox that is wider than this is its row, and holds its name. */
const MAX_SWITCH_PX = 120;
/** How far out from an unlabelled field its name is looked for. */
export const NEARBY_LEVELS = 5;

/** Text as a name: with the labels of pictures, and without decoration, values or nested lists of choices. */
function contentOf(tree: Tree<Node>, from: Node): string {
  const instead = (node: Node, role: string): string | undefined => {
    if (!isElement(node)) return undefined;
    if (node.getAttribute("aria-hidden") === "true" || FILLABLE.has(role) || /^(group|menu)$/.test(role)) return " ";
    const label =
      node.getAttribute("aria-label") ??
      node.getAttribute("alt") ??
      (node.localName === "svg" ? node.querySelector("title")?.textContent : undefined);
    return label ? (role === "btn" ? " " : ` ${label} `) : undefined;
  };
  return squeeze(textOf(tree, from, { limit: MAX_NAME_CHARS, instead }));
}

/** A label names its control even while the label is hidden. */
function labelText(tree: Tree<Node>, label: Element | null | undefined): string {
  if (!label || closest(label, IGNORED)) return "";
  const hidden = !tree.box(label) && !label.querySelector(IGNORED);
  return label.getAttribute("aria-label") || (hidden ? (label.textContent ?? "") : contentOf(tree, label));
}

/** The text beside an unlabelled field or its wrappers, or else the first text of the smallest that has any. */
function nearbyText(tree: Tree<Node>, field: HTMLElement, role: string): string {
  const toggle = isToggle(role);
  const side = toggle ? "nextSibling" : "previousSibling";
  const drawn = faceOf(field);
  const face = toggle && drawn.offsetWidth > MAX_SWITCH_PX ? field : drawn;
  const own = fieldsIn(field, Infinity);
  // What a library draws in the field is its value or placeholder.
  const instead = (node: Node, its: string): string | undefined =>
    node === face || NOTICES.has(its) || its === "log" || (CONTROLS.has(its) && its !== "link") ? "\n" : undefined;
  const firstText = (node: Node): string | undefined =>
    textOf(tree, node, { limit: MAX_NAME_CHARS, instead })
      .split(/[\n\t]/)
      .find((line) => (toggle ? /\S/ : /\p{L}/u).test(line));
  let at: HTMLElement | undefined = face;
  for (let level = 0; at && level < NEARBY_LEVELS && !is(at, "body"); level++, at = parentOf(at)) {
    if (level && fieldsIn(at, own + 1) > own) break;
    let beside = level && toggle ? null : at[side];
    while (
      beside &&
      !holdsField(beside) &&
      !(beside.textContent?.trim() && tree.box(beside) && !closest(beside, DECOY))
    )
      beside = beside[side];
    const plain =
      beside &&
      !holdsField(beside) &&
      !instead(beside, tree.role(beside)) &&
      !/^(heading|link)$/.test(tree.role(beside));
    const text = (level && firstText(at)) || (plain && firstText(beside as Node));
    if (text) return text.length > MAX_NEARBY_CHARS ? "" : text;
  }
  return "";
}

/** How many fields a node is or holds, up to `most`. A hidden one counts only as a checkbox or radio, which may be drawn. */
function fieldsIn(node: Node, most: number): number {
  let count = 0;
  for (const field of isElement(node) ? [node, ...node.querySelectorAll<HTMLElement>(FIELDS)] : [])
    if (count < most && matches(field, FIELDS) && (field.offsetWidth > 2 || matches(field, TOGGLES))) count++;
  return count;
}

function holdsField(node: Node): boolean {
  return fieldsIn(node, 1) > 0;
}

/** What a person would call an element: its accessible name, or for a field with none the text near it. */
export function nameOf(tree: Tree<Node>, element: HTMLElement): string {
  if (closest(element, IGNORED)) return "";
  const role = tree.role(element);
  const attribute = (name: string): string | null => element.getAttribute(name);
  const labels = (list: Iterable<Element | null> | null | undefined): string =>
    [...(list ?? [])].map((label) => labelText(tree, label)).join(" ");
  const root = element.getRootNode() as Document;
  const field = matches(element, FIELDS) || (FILLABLE.has(role) && !isToggle(role));
  const sources: (() => string | null | undefined | false)[] = [
    (): string =>
      labels(
        attribute("aria-labelledby")
          ?.split(/\s+/)
          .map((id) => root.getElementById?.(id))
          // A custom select often lists its own value among its labels.
          .filter((label) => role !== "combobox" || !element.contains(label)),
      ),
    (): string | null => attribute("aria-label"),
    (): string | false => (field || !!element.id || !!element.closest("label")) && labels(labelsOf(element)),
    (): string | null => attribute("alt"),
    (): string | false =>
      is(element, "input") && role === "btn" && (element.value || (element.type === "button" ? "" : element.type)),
    (): string | false =>
      /^(fieldset|table|figure)$/.test(element.localName) &&
      labelText(tree, element.querySelector(":scope>:is(legend,caption,figcaption)")),
    (): string | false => !field && (CONTROLS.has(role) || role === "heading") && contentOf(tree, element),
    (): string | null | undefined => HINTS.map(attribute).find(Boolean),
    (): string | false => role === "dialog" && labelText(tree, element.querySelector("h1,h2,h3,h4,[role=heading]")),
    (): string | false => FILLABLE.has(role) && role !== "listbox" && nearbyText(tree, element, role),
    (): string | null | false => field && (attribute("name") ?? (attribute("type") === "search" && "search")),
    (): string | false =>
      /^(btn|link|menuitem|tab)$/.test(role) &&
      !textOf(tree, element, { limit: 1 }).match(/[\p{L}\p{N}]/u) &&
      (iconName(element) || markupName(element)),
  ];
  for (const source of sources) {
    const name = squeeze(source() || "").slice(0, MAX_NAME_CHARS);
    if (!name) continue;
    // A count on a bell does not say what it counts, nor a star which one it is.
    const icon =
      /^\d+\+?$/.test(name) && /^(btn|link)$/.test(role) && element.querySelector("i,svg") && iconName(element);
    const place = role === "radio" && !element.textContent?.trim() && !/\d/.test(name) && element.ariaPosInSet;
    if (icon || place) return `${name} ${icon || place}`;
    return element.accessKey ? name.replace(/ \[.{1,9}\]$/, "") : name;
  }
  return "";
}
