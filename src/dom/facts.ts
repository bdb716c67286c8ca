import { FILLABLE } from "../elements/roles.ts";
import { squeeze, textOf } from "../elements/text.ts";
import { type Facts, isPopup, type Tree } from "../elements/tree.ts";
import { isToggle } from "../elements/values.ts";
import { dangersOf, dangersOfForm } from "./danger.ts";
import { faceOf, isEditor } from "./faces.ts";
import { activeElement, closest, formOf, IGNORED, is, matches } from "./nodes.ts";
import { isSecret } from "./secret-fields.ts";
import { styleOf } from "./styles.ts";

const MAX_OPTIONS = 300;
const PLAIN_TYPES = /^(text|search|url|tel|email|checkbox|radio|range|button|submit|reset|image)$/;

/** A list's options, without those that the host hides from us. */
export function optionsOf(select: HTMLSelectElement): HTMLOptionElement[] {
  return [...select.options].filter((option) => !option.closest(IGNORED));
}

export function optionLabel(option: HTMLOptionElement): string {
  return squeeze(option.label);
}

/** A control's value, unmasked. */
export function controlValue(tree: Tree<Node>, element: HTMLElement, role: string): string | undefined {
  if (is(element, "select"))
    return optionsOf(element)
      .filter(({ selected }) => selected)
      .map(optionLabel)
      .join(", ");
  if (is(element, "input") && element.type === "file")
    return [...(element.files ?? [])].map((file) => file.name).join(", ");
  if (isToggle(role) || role === "btn") return undefined;
  // An editor shows its text, and a custom select its choice, beside a field that is empty.
  if (isEditor(element) || (role === "combobox" && is(element, "input") && !element.value)) {
    const face = faceOf(element);
    const instead = (node: Node, inner: string): string | undefined =>
      /^(btn|listbox)$/.test(inner) || is(node, "label") || (role === "combobox" && isPopup(tree, node, face))
        ? "\n"
        : undefined;
    const drawn = textOf(tree, face, { limit: 20_000, instead });
    return role === "combobox"
      ? squeeze(drawn.replace(/\s*\n\s*/g, ", "))
      : drawn.replace(/^(\s*\d+\n)+/, "").replaceAll("\u00a0", " ");
  }
  if (is(element, "input") || is(element, "textarea") || is(element, "progress") || is(element, "meter"))
    return `${element.value}`;
  const given = element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
  const instead = (node: Node): string | undefined =>
    role === "combobox" && (isPopup(tree, node, element) || (is(node, "button") && node.ariaLabel)) ? " " : undefined;
  return (
    given ??
    (role === "field" || role === "combobox" ? textOf(tree, element, { instead }).replace(/^\u200b$/, "") : undefined)
  );
}

/** Many pages give a control's state only as a class, on it or on its list item. */
function hasClass(element: HTMLElement, classes: string): boolean {
  return matches(element, `${classes},li:is(${classes})>a`);
}

/** The class alone may mean that a setting is off, so the control must also have stopped showing a hand. */
function looksDisabled(element: HTMLElement): boolean {
  const { cursor, pointerEvents } = styleOf(element);
  const dead = cursor !== "pointer" || pointerEvents === "none";
  return cursor === "not-allowed" || (dead && hasClass(element, ".disabled,.is-disabled,[disabled]"));
}

export function factsOf(tree: Tree<Node>, element: HTMLElement, secretFields: string | undefined): Facts {
  const role = tree.role(element);
  const aria = (name: string): boolean | undefined => {
    const value = element.getAttribute(`aria-${name}`);
    return value === null ? undefined : value !== "false" && value !== "";
  };
  const input = element as HTMLInputElement;
  const secret = FILLABLE.has(role) && isSecret(element, secretFields);
  const value = controlValue(tree, element, role);
  const native = is(element, "input") && /^(checkbox|radio)$/.test(element.type);
  const mixed = native ? input.indeterminate : element.getAttribute("aria-checked") === "mixed";
  const pressed = /^(btn|link|menuitem|option|tab)$/.test(role);
  const flags: Facts = {
    selected:
      aria("selected") || aria("current") || (pressed && hasClass(element, ".active,.is-active,.selected,.current")),
    disabled:
      matches(element, ":disabled") ||
      !!closest(element, "[aria-disabled=true]") ||
      (pressed && looksDisabled(element)),
    readonly: (input.readOnly && !native && role !== "combobox") || aria("readonly"),
    required: input.required || aria("required"),
    invalid: aria("invalid"),
    focused: FILLABLE.has(role) && activeElement(element.ownerDocument) === element,
    secret,
    danger: dangersOf(element).length > 0,
    dangerousForm: dangersOfForm(formOf(element)).length > 0,
  };
  return {
    ...Object.fromEntries(Object.entries(flags).filter(([, set]) => set)),
    value: secret && value ? "•••" : value,
    checked: mixed
      ? "mixed"
      : native
        ? input.checked
        : (aria("checked") ?? aria("pressed") ?? (isToggle(role) ? false : undefined)),
    expanded: is(element, "summary") ? (element.parentElement as HTMLDetailsElement).open : aria("expanded"),
    type:
      is(element, "input") && !PLAIN_TYPES.test(element.type) ? element.type : isEditor(element) ? "editor" : undefined,
    ...(is(element, "select") &&
      !secret && { code: value && element.value, options: optionsOf(element).slice(0, MAX_OPTIONS).map(optionLabel) }),
  };
}
