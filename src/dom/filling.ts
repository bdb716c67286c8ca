import { squeeze } from "../elements/text.ts";
import { chooseOption, isToggle, toggleState, tookValue } from "../elements/values.ts";
import { show } from "../language/strings.ts";
import type { DomTree } from "./dom-tree.ts";
import { isEditor } from "./faces.ts";
import { controlValue, optionLabel, optionsOf } from "./facts.ts";
import { activeElement, fire, is, takesText } from "./nodes.ts";

/** What is left to do with input: type the value, click the control, pick one of its options, or work it by keys. */
export type FillStep = "type" | "click" | "pick" | "keys" | "done";

const MANY_LINES = 50;

/** The value for which each field's `change` has been fired. */
const announced = new WeakMap<EventTarget, string>();

/** Gives a text field the focus with all its text selected, so that typing replaces it. */
export function selectAll(element: HTMLElement): boolean {
  element.focus({ preventScroll: true });
  if (is(element, "input") || is(element, "textarea")) element.select();
  else element.ownerDocument.getSelection()?.selectAllChildren(element);
  return activeElement(element.ownerDocument) === element;
}

/** Sets a value as a person's input does. React watches the element's own `value`, so this goes round it. */
export function setValue(element: HTMLInputElement | HTMLTextAreaElement, value: string): void {
  Reflect.set(Object.getPrototypeOf(element), "value", value, element);
}

/**
 * Chromium lays a text area out again for each line that is inserted, which is too slow for a long text. So that is
 * set up to its last letter, which the read-back would miss if the page refused it. Gives what is left to type.
 */
export function preload(element: HTMLElement, value: string): string | undefined {
  if (!is(element, "textarea")) return undefined;
  const text = value.replace(/\r\n?/g, "\n");
  if (text.split("\n", MANY_LINES).length < MANY_LINES) return undefined;
  if (element.maxLength >= 0 && text.length > element.maxLength)
    throw new Error(`the field takes ${element.maxLength} characters, and the value has ${text.length}`);
  const last = Math.max(0, text.search(/[\p{L}\p{N}][^\p{L}\p{N}]*$/u));
  setValue(element, text.slice(0, last));
  element.setSelectionRange(last, last);
  return text.slice(last);
}

function choose(select: HTMLSelectElement, value: string): void {
  const options = optionsOf(select);
  const labelled = options.map((option) => ({ label: optionLabel(option), code: option.value }));
  const several = select.multiple && !labelled.some(({ label, code }) => label === value || code === value);
  const wanted = (several ? value.split(",").map(squeeze).filter(Boolean) : [value]).map(
    (part) => options[chooseOption(labelled, part)] as HTMLOptionElement,
  );
  const barred = wanted.find((option) => option.matches(":disabled"));
  if (barred) throw new Error(`the option ${show(optionLabel(barred))} is disabled`);
  if (options.every((option) => option.selected === wanted.includes(option))) return;
  select.selectedIndex = -1;
  for (const option of wanted) option.selected = true;
  const chosen = select.value;
  fire(select, "input");
  const kept = select.value === chosen;
  fire(select, "change");
  // A menu of actions goes back to its first entry by design, and looks just like a refusal.
  if (!kept || select.value !== chosen)
    throw new Error(`the page changed the choice to ${show([...select.selectedOptions].map(optionLabel).join(", "))}`);
}

/** Does the part of a fill that needs no input, and says what is left. */
export function startFill(tree: DomTree, element: HTMLElement, value: string, listOnly?: boolean): FillStep {
  const role = tree.role(element);
  if (is(element, "select")) {
    element.focus({ preventScroll: true });
    choose(element, value);
    return "done";
  }
  const typed = takesText(element) && !element.hasAttribute("readonly");
  // A search box or a date field suggests things too, but what is typed there is the value.
  const free =
    typed &&
    !listOnly &&
    (!value ||
      element.matches(
        "[type=search]:not([aria-haspopup],[aria-haspopup] *),[name=q],[aria-haspopup=dialog],[aria-haspopup=grid]",
      ));
  const suggests = listOnly && element.matches("[aria-autocomplete],[autocomplete=off]");
  if ((/^(combobox|listbox|radiogroup)$/.test(role) || suggests) && !free && !(element as HTMLInputElement).list)
    return "pick";
  if (listOnly && !(element as HTMLInputElement).list)
    throw new Error(`a ${role} has no options to select from; use fill`);
  if (isToggle(role)) {
    if (tree.facts(element).checked === toggleState(value)) return "done";
    if (role.endsWith("radio") && !toggleState(value))
      throw new Error("a radio button goes off only when another is turned on");
    return "click";
  }
  if (isEditor(element)) return "keys";
  if (typed) {
    if (is(element, "input") && /[\r\n]/.test(value))
      throw new Error("this field takes one line, and the value has a line break; to press Return, use k ret");
    if (!selectAll(element)) throw new Error("the field would not take the focus");
    return "type";
  }
  if (!is(element, "input")) return "keys";
  const before = element.value;
  element.focus({ preventScroll: true });
  setValue(element, value);
  const set = element.value;
  if (element.type === "range" ? Number(set) !== Number(value) : value && !set) {
    setValue(element, before);
    throw new Error(
      `it cannot take ${show(value)}${element.type === "range" ? `; the nearest that it can is ${set}` : ""}`,
    );
  }
  fire(element, "input");
  if (element.value !== set) throw new Error(`the page changed the value to ${show(element.value)}`);
  fire(element, "change");
  return "done";
}

/** The browser fires its own `change` when the field loses the focus, which must not be a second one for one edit. */
function announce(element: HTMLInputElement | HTMLTextAreaElement): void {
  const root = element.getRootNode();
  const swallow = (event: Event): void => {
    if (event.isTrusted && event.target === element && announced.get(element) === element.value)
      event.stopImmediatePropagation();
  };
  announced.set(element, element.value);
  fire(element, "change");
  root.addEventListener("change", swallow, true);
  element.addEventListener("blur", () => root.removeEventListener("change", swallow, true), { once: true });
}

/** Text is inserted with no keys, but many searches and pickers read their field only when a key comes up. */
export function endTyping(field: HTMLElement): void {
  field.dispatchEvent(new KeyboardEvent("keyup", { key: "Unidentified", bubbles: true, composed: true }));
}

/** The text of this field and those after it. A code is often spread over a field for each character. */
function spreadFrom(field: HTMLElement): string {
  const fields = [...(field.getRootNode() as Document).querySelectorAll("input")];
  const after = fields.slice(fields.indexOf(field as HTMLInputElement));
  return after.map(({ value }) => (value.length === 1 ? value : "\n")).join("");
}

/** Reads a typed value back, and then fires `change`. Throws if the field does not hold it. */
export function finishTyping(tree: DomTree, element: HTMLElement, value: string): string | undefined {
  const { secret } = tree.facts(element);
  const rich = !is(element, "input") && !is(element, "textarea");
  const tidy = (text: string): string => (rich ? squeeze(text) : text.replace(/\r\n?/g, "\n"));
  const wanted = tidy(value);
  const actual = tidy(secret && rich ? element.textContent : (controlValue(tree, element, "field") ?? ""));
  if (actual.length === 1 && wanted.length > 1 && spreadFrom(element).startsWith(wanted)) return undefined;
  if (secret ? actual !== wanted : !tookValue(wanted, actual)) {
    throw new Error(
      secret ? "the field did not keep the value as typed" : `the field holds ${show(actual)}, not ${show(value)}`,
    );
  }
  if (!rich) announce(element as HTMLInputElement);
  return actual === wanted ? undefined : `the field shows it as ${show(actual)}`;
}
