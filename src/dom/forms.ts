import { describeNode } from "../elements/readiness.ts";
import type { Tree } from "../elements/tree.ts";
import { show } from "../language/strings.ts";
import { closest, formOf, IGNORED, isSubmitButton, member } from "./nodes.ts";

export function controlsOf(form: HTMLFormElement): HTMLInputElement[] {
  return [...member(form, "elements")] as HTMLInputElement[];
}

export function requestSubmit(form: HTMLFormElement, button?: HTMLElement): void {
  HTMLFormElement.prototype.requestSubmit.call(form, button);
}

/** The browser's own message may quote the value. */
export function invalidity(tree: Tree<Node>, field: HTMLInputElement): string {
  if (closest(field, IGNORED)) return "a field that is off limits is not valid";
  const why = tree.facts(field).secret && field.value ? "" : `: ${show(field.validationMessage)}`;
  return `${describeNode(tree, field)} is not valid${why}`;
}

/** Submits the form around an element, as its submit button would. Throws if the form would not go. */
export function submitForm(tree: Tree<Node>, element: HTMLElement): void {
  const form = formOf(element);
  if (!form) throw new Error(`${describeNode(tree, element)} is in no form; click the button, or use k ret`);
  const controls = controlsOf(form);
  const button = (isSubmitButton(element) ? element : controls.find(isSubmitButton)) as HTMLButtonElement | undefined;
  if (button?.matches(":disabled")) throw new Error(`the form's ${describeNode(tree, button)} is disabled`);
  const checked = !form.noValidate && !button?.formNoValidate;
  const invalid = checked && controls.find((control) => control.willValidate && !control.validity.valid);
  if (invalid) throw new Error(`the form was not sent: ${invalidity(tree, invalid)}`);
  requestSubmit(form, button);
}
