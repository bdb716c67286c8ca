import { describeNode } from "../elements/readiness.ts";
import { textOf } from "../elements/text.ts";
import type { Tree } from "../elements/tree.ts";
import { show } from "../language/strings.ts";

/** A change that comes later than this is the page's own business. */
export const REVERT_MS = 5000;

function stateOf(element: HTMLElement): string {
  const { type, checked, value } = element as HTMLInputElement;
  return `${/^(checkbox|radio)$/.test(type) ? checked : (element.ariaChecked ?? value ?? element.textContent)}`;
}

/** The controls that have just been filled. A page may put a value back after it was read, and no fill waits for that. */
export class Reverts {
  readonly #filled = new Map<HTMLElement, { before: string; after?: string; at: number }>();
  #last: HTMLElement | undefined;

  /** Input begins. Any but a fill's own may change the earlier fields by right. */
  begin(on: HTMLElement | undefined, filling: boolean): void {
    if (on && filling) this.#filled.set(on, { before: stateOf(on), at: performance.now() });
    else if (on !== this.#last) this.#filled.clear();
    this.#last = on;
  }

  end(): void {
    const entry = this.#last && this.#filled.get(this.#last);
    if (entry) entry.after = stateOf(this.#last as HTMLElement);
  }

  /** A field that its `change` empties has been taken, as a message or a tag is. */
  forgetIfEmpty(element: HTMLElement): void {
    if (!stateOf(element)) this.#filled.delete(element);
  }

  /** What has gone back, if anything but `except`. It is said once. */
  find(tree: Tree<Node>, except?: HTMLElement): string | undefined {
    for (const [element, { before, after = before, at }] of this.#filled) {
      const old = performance.now() - at > REVERT_MS;
      const now = stateOf(element);
      // A number may also be brought into its range.
      const moved = now === before || (!!now && Math.abs(+now - +after) > 0);
      const back = !old && element !== except && after !== before && moved && element.isConnected;
      if (old || back) this.#filled.delete(element);
      // A radio button goes off for another, and text that has moved to the page has been taken.
      if (!back || tree.role(element) === "radio" || (!now && textOf(tree, tree.root()).includes(after))) continue;
      const { value, checked } = tree.facts(element);
      const state = value === undefined ? (checked ? "on" : "off") : show(value);
      return `${describeNode(tree, element)} was filled, but the page then changed it to ${state}`;
    }
    return undefined;
  }
}
