import { controlsOf, requestSubmit } from "../dom/forms.ts";
import { closest, fire, formOf, IGNORED, is, isSubmitButton, rootsOf, takesText } from "../dom/nodes.ts";
import { scrollBy } from "../dom/scrolling.ts";
import type { Direction } from "../language/commands.ts";
import { FOCUSABLE } from "./synthetic-pointer.ts";

/** How each key moves the caret, and which way and how many pages it scrolls. */
const MOVES: Record<string, [way: string, unit: string, direction: Direction, pages: number]> = {
  ArrowLeft: ["backward", "character", "left", 0.1],
  ArrowRight: ["forward", "character", "right", 0.1],
  ArrowUp: ["backward", "line", "up", 0.1],
  ArrowDown: ["forward", "line", "down", 0.1],
  Home: ["backward", "lineboundary", "top", 1],
  End: ["forward", "lineboundary", "bottom", 1],
  PageUp: ["backward", "documentboundary", "up", 1],
  PageDown: ["forward", "documentboundary", "down", 1],
};
const SHORTCUTS: Record<string, string> = { a: "selectAll", z: "undo", Z: "redo", y: "redo" };

/** Edits the focused field as the browser does for a key. */
export function edit(target: HTMLElement, inputType: string, command: string, data?: string): void {
  const event = new InputEvent("beforeinput", { bubbles: true, cancelable: true, composed: true, inputType, data });
  // No other call edits at the caret of every kind of field, and keeps its limits and its undo.
  if (takesText(target) && target.dispatchEvent(event)) target.ownerDocument.execCommand(command, false, data);
}

function moveFocus(from: HTMLElement, back: boolean): void {
  const all = rootsOf(from.ownerDocument).flatMap((root) => [...root.querySelectorAll<HTMLElement>(FOCUSABLE)]);
  const rank = (element: HTMLElement): number => (element.tabIndex > 0 ? element.tabIndex : 1e6);
  const stops = all.filter(
    (each) => each === from || ((each.tabIndex >= 0 || each.isContentEditable) && !closest(each, IGNORED)),
  );
  stops.sort((a, b) => rank(a) - rank(b));
  if (back) stops.reverse();
  const at = stops.indexOf(from) + 1;
  // One that is hidden, disabled or behind a dialog refuses the focus.
  for (const stop of [...stops.slice(at), ...stops.slice(0, at)]) {
    stop.focus();
    if ((stop.getRootNode() as Document).activeElement !== stop) continue;
    if (is(stop, "input")) stop.select();
    return;
  }
}

function pressEnter(target: HTMLElement, shift?: boolean): void {
  const form = formOf(target);
  if (target.matches("a[href],button,summary,input:is([type=button],[type=submit],[type=reset],[type=image])"))
    target.click();
  else if (!is(target, "input")) {
    const breaks = shift || is(target, "textarea");
    edit(target, breaks ? "insertLineBreak" : "insertParagraph", breaks ? "insertLineBreak" : "insertParagraph");
  } else if (form) {
    const controls = controlsOf(form);
    const button = controls.find(isSubmitButton);
    if (button) button.click();
    else if (controls.filter((control) => is(control, "input") && takesText(control)).length < 2) requestSubmit(form);
  }
}

function pressEscape(document: Document): void {
  const dialog = [...document.querySelectorAll<HTMLDialogElement>(`dialog:modal:not(${IGNORED},${IGNORED} *)`)].at(-1);
  if (dialog?.dispatchEvent(new Event("cancel", { cancelable: true }))) dialog.close();
}

/** Arrow keys step a list, a number or a slider. Says whether this is one. */
function step(target: HTMLElement, key: string): boolean {
  const up = key === "ArrowUp" || key === "ArrowRight";
  if (is(target, "select") && /Up|Down/.test(key)) {
    target.selectedIndex = Math.max(0, Math.min(target.length - 1, target.selectedIndex + (up ? -1 : 1)));
  } else if (is(target, "input") && (target.type === "range" || (target.type === "number" && /Up|Down/.test(key)))) {
    target.stepUp(up ? 1 : -1);
  } else return false;
  fire(target, "input");
  fire(target, "change");
  return true;
}

/** What a browser does for a key that the page did not cancel, and leaves out for a synthetic one. */
export function keyDefault(
  target: HTMLElement,
  key: string,
  { ctrlKey, metaKey, altKey, shiftKey }: EventModifierInit,
): void {
  const document = target.ownerDocument;
  const move = Object.hasOwn(MOVES, key) ? MOVES[key] : undefined;
  if (key === "Enter") pressEnter(target, shiftKey);
  else if (key === "Tab") moveFocus(target, !!shiftKey);
  else if (key === "Escape") pressEscape(document);
  else if (key === "Backspace") edit(target, "deleteContentBackward", "delete");
  else if (key === "Delete") edit(target, "deleteContentForward", "forwardDelete");
  else if (move) {
    if (key.startsWith("Arrow") && step(target, key)) return;
    const unit = ctrlKey ? move[1].replace("character", "word").replace("lineboundary", "documentboundary") : move[1];
    if (takesText(target)) document.getSelection()?.modify(shiftKey ? "extend" : "move", move[0], unit);
    else scrollBy(is(target, "body") ? document.documentElement : target, move[2], move[3]);
  } else if (ctrlKey || metaKey) {
    // Undo belongs to the whole document, so from outside a field it could reach what the person typed to the assistant.
    if (SHORTCUTS[key] && (key === "a" || takesText(target))) document.execCommand(SHORTCUTS[key]);
  } else if (!altKey && [...key].length === 1) edit(target, "insertText", "insertText", key);
}
