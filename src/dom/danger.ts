import { closest, DANGEROUS, formOf, isSubmitButton } from "./nodes.ts";

/** The dangerous elements that submitting a form would set off. */
export function dangersOfForm(form: HTMLFormElement | undefined): HTMLElement[] {
  if (!form) return [];
  // A field named "elements" or "querySelectorAll" would hide the form's own members, so ask its root.
  const marked = [
    ...(form.getRootNode() as Document).querySelectorAll<HTMLElement>(`${DANGEROUS},${DANGEROUS} [form]`),
  ];
  return [form, ...marked.filter((element) => formOf(element) === form)].flatMap(
    (element) => closest(element, DANGEROUS) ?? [],
  );
}

/** The dangerous elements that operating this one would reach: itself, one around it, its label's control or its form. */
export function dangersOf(element: HTMLElement): HTMLElement[] {
  const control = (closest(element, "label") as HTMLLabelElement | undefined)?.control;
  const button = closest(control ?? element, "button,input");
  const direct = [element, control].flatMap((each) => (each && closest(each, DANGEROUS)) ?? []);
  return [...direct, ...(button && isSubmitButton(button) ? dangersOfForm(formOf(button)) : [])];
}
