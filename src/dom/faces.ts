/** Libraries draw a field as a box of their own, around a real one that is bare, tiny or invisible. */
import { closest, FIELDS, is, parentOf } from "./nodes.ts";
import { styleOf } from "./styles.ts";

const FACE_LEVELS = 5;
const TINY_PX = 12;
/** How much taller than a field its wrapper may be. */
const WRAPPER_PX = 48;
const MAX_FACE_PX = 200;

function isPainted(element: Element): boolean {
  return !/^rgba.* 0\)$/.test(styleOf(element).backgroundColor);
}

function isUnseen(field: HTMLElement): boolean {
  return field.offsetWidth < TINY_PX || field.offsetHeight < 3 || styleOf(field).opacity === "0";
}

/** The hidden input of an editor that keeps and draws its text itself. */
export function isEditor(element: HTMLElement): boolean {
  const ownText = (element as { editContext?: unknown }).editContext && !element.firstChild;
  if (ownText || !is(element, "textarea") || styleOf(element).position !== "absolute") return !!ownText;
  const holder = parentOf(element) as HTMLElement;
  return isUnseen(element) || (isUnseen(holder) && styleOf(holder).overflow === "hidden");
}

/** The element that a person sees as this field. */
export function faceOf(field: HTMLElement): HTMLElement {
  const editor = isEditor(field);
  const another = (other: HTMLElement): boolean => !field.contains(other) && !isUnseen(other);
  let face: HTMLElement | undefined = field;
  for (let level = 0; face && level <= FACE_LEVELS && !is(face, "body"); level++, face = parentOf(face)) {
    const { borderBottomWidth, boxShadow } = styleOf(face);
    if (editor) {
      if (level && face.offsetHeight > TINY_PX && face.offsetWidth > WRAPPER_PX) return face;
    } else if (level && face.role === "combobox") return face;
    else if (face.offsetHeight > MAX_FACE_PX || [...face.querySelectorAll<HTMLElement>(FIELDS)].some(another)) break;
    else if (borderBottomWidth !== "0px" || boxShadow !== "none" || (level && isPainted(face))) return face;
  }
  return field;
}

/** Whether an element that lies over a field is part of it, as a placeholder or a drawn tick is, and so is no cover. */
export function standsFor(over: HTMLElement, field: HTMLElement): boolean {
  // A caption that lets the pointer through to the shape under it.
  if (styleOf(field).pointerEvents === "none" && !field.matches(`${FIELDS},a,button,[role]`)) {
    const under = over.compareDocumentPosition(field) === Node.DOCUMENT_POSITION_FOLLOWING;
    if (under && !is(over.parentElement, "body") && over.parentElement?.contains(field)) return true;
  }
  if (!field.matches(`${FIELDS},[role=textbox]`) || closest(over, "a[href],button,[role=button]")) return false;
  const face = faceOf(field);
  const wrapper = face === field ? parentOf(field) : face;
  const unseen = isUnseen(field) || isEditor(field) || (field as HTMLInputElement).type === "range";
  let layer: HTMLElement | undefined = over;
  while (layer && layer !== wrapper && (unseen || !isPainted(layer))) layer = parentOf(layer);
  return !!layer && layer === wrapper && layer.offsetHeight <= face.offsetHeight + WRAPPER_PX;
}
