import { closest, is, matches, parentOf } from "./nodes.ts";

/** Each field that was seen to take a password, with its name then: a framework may reuse the element for another. */
const passwords = new WeakMap<Element, string>();
/** The password field that was last seen in each element. */
const lastIn = new WeakMap<Element, HTMLInputElement>();

/** A "show password" switch makes the field plain text, or swaps it for one that is. What is in it is still a password. */
function holdsPassword(field: HTMLInputElement): boolean {
  const parent = parentOf(field) as Element;
  const earlier = lastIn.get(parent);
  const name = `${field.name} ${field.id}`;
  const swapped = earlier && !earlier.isConnected && field.value && field.value === earlier.value;
  if (field.type === "password" || /-password/.test(field.autocomplete) || swapped) {
    passwords.set(field, name);
    if (parent) lastIn.set(parent, field);
  }
  return passwords.get(field) === name;
}

/** Input may be about to press such a switch. */
export function notePasswordFields(roots: (Document | ShadowRoot)[]): void {
  for (const root of roots) root.querySelectorAll<HTMLInputElement>("input[type=password]").forEach(holdsPassword);
}

/** `named` is the host's selector for further fields that hold secrets. */
export function isSecret(element: Element, named: string | undefined): boolean {
  return (
    (is(element, "input") && holdsPassword(element)) ||
    // Component libraries put the attribute on a wrapper.
    !!closest(element, "[data-action-secret]") ||
    (!!named && matches(element, named))
  );
}
