import { closest, DANGEROUS, formOf, is, isSubmitButton, labelsOf } from "./nodes.ts";

/** What a click on an element operates: the control whose label it is in, or else itself. */
export function operated(element: HTMLElement): HTMLElement {
  return (closest(element, "label") as HTMLLabelElement | undefined)?.control ?? element;
}

function marksAround(elements: Element[]): HTMLElement[] {
  return elements.flatMap((element) => closest(element, DANGEROUS) ?? []);
}

/** The dangerous elements that submitting a form would set off. */
export function dangersOfForm(form: HTMLFormElement | undefined): HTMLElement[] {
  if (!form) return [];
  // A field named "elements" or "querySelectorAll" would hide the form's own members, so ask its root.
  const marked = [...(form.getRootNode() as Document).querySelectorAll(`${DANGEROUS},${DANGEROUS} [form]`)];
  return marksAround([form, ...marked.filter((element) => formOf(element) === form)]);
}

/** The marks that bear on an element: on it or around it, on its label or control, or on a part of it, such as an option. */
export function marksOf(element: HTMLElement): HTMLElement[] {
  const control = operated(element);
  const whole = closest(control, "button,select,a[href]");
  const parts = whole?.querySelectorAll(`${DANGEROUS}:not(a,button,[role=button])`) ?? [];
  const labels = is(control, "input") && /^(checkbox|radio)$/.test(control.type) ? labelsOf(control) : [];
  return marksAround([element, control, ...labels, ...parts]);
}

/** The dangerous elements that operating this one would reach, by itself or by submitting its form. */
export function dangersOf(element: HTMLElement): HTMLElement[] {
  const button = closest(operated(element), "button,input");
  return [
    ...new Set([...marksOf(element), ...(button && isSubmitButton(button) ? dangersOfForm(formOf(button)) : [])]),
  ];
}
