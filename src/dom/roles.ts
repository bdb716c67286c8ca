import { canonicalRole } from "../elements/roles.ts";
import { ROLES } from "../language/targets.ts";
import { FIELDS, is, parentOf } from "./nodes.ts";
import { styleOf } from "./styles.ts";

function table(pairs: string): Map<string, string> {
  return new Map(
    pairs.split(/\s+/).flatMap((pair) =>
      pair
        .split(/[:,]/)
        .slice(1)
        .map((key): [string, string] => [key, pair.split(":")[0] as string]),
    ),
  );
}

const BY_TAG =
  table(`btn:button,summary field:textarea heading:h1,h2,h3,h4,h5,h6 list:ul,ol,menu listitem:li table:table
  row:tr cell:td dialog:dialog form:form group:fieldset,details navigation:nav main:main article:article figure:figure
  complementary:aside frame:iframe,frame canvas:canvas status:output progressbar:progress meter:meter search:search`);
const BY_INPUT_TYPE = table("btn:button,submit,reset,image checkbox:checkbox radio:radio slider:range");
const OPERABLE = `a[href],button,summary,[role=button],[role=link],${FIELDS}`;

/** A plain element that shows a hand, or has a handler in its markup, and holds no control of its own. */
function actsAsButton(element: HTMLElement): boolean {
  if (!element.hasAttribute("onclick")) {
    const parent = styleOf(element).cursor === "pointer" && parentOf(element);
    if (!parent || getComputedStyle(parent).cursor === "pointer") return false;
  }
  return !(is(element, "label") && element.control) && !is(element, "body") && !element.querySelector(OPERABLE);
}

export function roleOf(element: HTMLElement): string {
  const given = element
    .getAttribute("role")
    ?.split(" ")
    .find((role) => ROLES.has(role) && role !== "paragraph");
  if (given) return canonicalRole(given);
  if (is(element, "a") && element.hasAttribute("href")) return "link";
  if (is(element, "input")) return BY_INPUT_TYPE.get(element.type) ?? "field";
  if (is(element, "select")) return "combobox";
  if (is(element, "th"))
    return element.scope === "row" || (element.parentElement?.querySelector("td") && !element.closest("thead"))
      ? "rowheader"
      : "columnheader";
  if (element.hasAttribute("contenteditable") && element.isContentEditable && !parentOf(element)?.isContentEditable)
    return "field";
  const role = BY_TAG.get(element.localName);
  if (role) return role;
  if (actsAsButton(element)) return "btn";
  if (is(element, "section") && element.matches("[aria-label],[aria-labelledby]")) return "region";
  if (/^(polite|assertive)$/.test(element.getAttribute("aria-live") ?? "")) return "status";
  return is(element, "img") ? "img" : "";
}
