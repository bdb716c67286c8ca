import { CONTROLS, canonicalRole } from "../elements/roles.ts";
import { ROLES } from "../language/targets.ts";
import { faceOf } from "./faces.ts";
import { iconName } from "./icons.ts";
import { childrenOf, closest, DECOY, FIELDS, is, isElement, matches, parentOf, TOGGLES } from "./nodes.ts";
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
export const OPERABLE: string = `a[href],button,summary,${FIELDS},${["button", "textbox", ...CONTROLS].map((role) => `[role=${role}]`)}`;
/** An element with more text than this is a card or a page, whose text must be listed. */
const MAX_BUTTON_CHARS = 150;
const MAX_DROPDOWN_PX = 120;
/** The pointers over what can be clicked or dragged. */
const HANDS = /^(pointer|grab|move)$/;

function isPressable(element: HTMLElement): boolean {
  return element.hasAttribute("onclick") || !!element.onclick || hasOwnHand(element);
}

function hasOwnHand(element: HTMLElement): boolean {
  const { cursor } = styleOf(element);
  const parent = HANDS.test(cursor) && parentOf(element);
  return !!parent && getComputedStyle(parent).cursor !== cursor;
}

/** A field that only carries a custom control's value, and is hidden or shrunk to a speck. */
function isDecoy(field: HTMLElement): boolean {
  const unseen = (): boolean => Math.min(field.offsetWidth, field.offsetHeight) < 3 || styleOf(field).opacity === "0";
  return matches(field, DECOY) || (field.tabIndex < 0 && !matches(field, `${TOGGLES},[type=file]`) && unseen());
}

/** Whether a hidden select or input lies in or just before an element, to hold the choice that is made there. */
function hasCarrier(element: HTMLElement): boolean {
  const before = element.previousElementSibling;
  return [is(before, "select") && before, element.querySelector<HTMLElement>(":scope>:is(select,[type=hidden])")].some(
    (carrier) => carrier && (!carrier.checkVisibility() || isDecoy(carrier)),
  );
}

/** A dropdown with no roles: a carrier, and a floating list. */
function isDropdown(element: HTMLElement | null | undefined): boolean {
  const isList = (child: Element): boolean => child.childElementCount > 0 && styleOf(child).position === "absolute";
  return (
    !!element &&
    !is(element, "form") &&
    element.offsetHeight < MAX_DROPDOWN_PX &&
    hasCarrier(element) &&
    [...element.children].some(isList)
  );
}

function filtersList(input: HTMLInputElement): boolean {
  const { parentElement: wrapper } = input;
  if (input.ariaAutoComplete === "list" && input.closest("[role=combobox]")) return true;
  return (
    input.hasAttribute("autocomplete") &&
    styleOf(input).opacity !== "0" &&
    (isDropdown(wrapper) || isDropdown(wrapper?.parentElement))
  );
}

function drawsList(element: HTMLElement): boolean {
  return (
    isDropdown(element) &&
    ![...element.querySelectorAll<HTMLElement>("input,[role=combobox]")].some((inner) => roleOf(inner) === "combobox")
  );
}

/** A plain element that shows a hand or has a handler, and holds no control. Around others, a handler is for those. */
function actsAsButton(element: HTMLElement): boolean {
  if (!isPressable(element) || matches(element, "body,html,slot")) return false;
  const hand = HANDS.test(styleOf(element).cursor);
  let text = "";
  let blocks = 0;
  const isPlain = (node: Node): boolean => {
    if (!isElement(node)) text += node.nodeValue?.trim();
    else if (node.matches(`${OPERABLE},canvas,tr`) || isPressable(node)) return false;
    else if (node.matches("div,li,p")) blocks++;
    return text.length < MAX_BUTTON_CHARS && childrenOf(node).every(isPlain);
  };
  if (!childrenOf(element).every(isPlain) || (!hand && blocks > 1)) return false;
  const label = closest(element, "label") as HTMLLabelElement | undefined;
  if (label && (!hand || label.control || label.htmlFor || label.matches(`input+*,:has(+${FIELDS})`))) return false;
  if (text) return !closest(element, OPERABLE);
  // With nothing to call it by, it is a part of a field, such as an arrow, or a handle that takes no click.
  const named = element.ariaLabel || element.title || iconName(element) || matches(element, "img");
  return !!named || (hasOwnHand(element) && !isInField(element));
}

function isInField(element: HTMLElement): boolean {
  const input = element.parentElement?.parentElement?.querySelector("input");
  return (
    !!input && (element.parentElement === input.parentElement ? input.offsetWidth < 2 : faceOf(input).contains(element))
  );
}

export function roleOf(element: HTMLElement): string {
  const given = element
    .getAttribute("role")
    ?.split(" ")
    .find((role) => ROLES.has(role) && role !== "paragraph");
  // A button that opens a list of choices is a select in all but name.
  if ((given ?? element.localName) === "button" && element.ariaHasPopup === "listbox") return "combobox";
  if (given === "combobox" && element.querySelector("input[role=combobox]")) return "";
  // A wrapper that calls itself a text box would hide the controls in it.
  if (given === "textbox" && !element.isContentEditable && element.querySelector(TOGGLES)) return "group";
  if (given === "img" && closest(element, "[aria-hidden=true]")) return "";
  if (given) return /^(listitem|img)$/.test(given) && actsAsButton(element) ? "btn" : canonicalRole(given);
  if (/^(input|select|textarea)$/.test(element.localName) && isDecoy(element)) return "";
  if (is(element, "canvas") && closest(element, "[aria-hidden=true]")) return "";
  if (is(element, "a") && element.hasAttribute("href")) return "link";
  if (is(element, "input")) return BY_INPUT_TYPE.get(element.type) ?? (filtersList(element) ? "combobox" : "field");
  if (is(element, "select")) return "combobox";
  if (is(element, "th"))
    return element.scope === "row" || (element.parentElement?.querySelector("td") && !element.closest("thead"))
      ? "rowheader"
      : "columnheader";
  if (element.hasAttribute("contenteditable") && element.isContentEditable && !parentOf(element)?.isContentEditable)
    return "field";
  const role = BY_TAG.get(element.localName);
  if ((!role || role === "listitem") && isPressable(element)) {
    if (drawsList(element)) return "combobox";
    if (actsAsButton(element)) return "btn";
  }
  if (role) return role;
  if (is(element, "section") && matches(element, "[aria-label],[aria-labelledby]")) return "region";
  if (/^(polite|assertive)$/.test(element.getAttribute("aria-live") ?? "")) return "status";
  return is(element, "img") ? "img" : "";
}
