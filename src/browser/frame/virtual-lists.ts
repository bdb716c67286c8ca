/** A virtual list draws only the rows in view, so its others are reached as a person reaches them: by scrolling. */
import type { DomTree } from "../../dom/dom-tree.ts";
import { elementOf } from "../../dom/nodes.ts";
import { isVirtual } from "../../dom/scrolling.ts";
import { type Row, rowsIn, tabulate } from "../../elements/rows.ts";

const READ_MS = 12_000;
/** How long a list may take to draw the rows that a scroll has brought into view. */
const DRAW_MS = 300;

export function virtualPanes(tree: DomTree): HTMLElement[] {
  return tree.all("div,ul,ol,section,main,tbody").filter(isVirtual);
}

async function scrollTo(pane: Element, top: number): Promise<void> {
  const before = pane.scrollTop;
  pane.scrollTo({ top, behavior: "instant" });
  if (pane.scrollTop === before) return;
  const drawnAt = (share: number): boolean => {
    const { top: edge, height } = pane.getBoundingClientRect();
    return [...pane.querySelectorAll("*")].some((inner) => {
      const box = inner.getBoundingClientRect();
      return box.height < height && Math.abs(box.top - edge - height * share) < height / 4 && inner.textContent;
    });
  };
  const end = performance.now() + DRAW_MS;
  // Lists draw in the frame that tells them of the scroll, or in a task just after it.
  do await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  while (!(drawnAt(0.2) && drawnAt(0.8)) && performance.now() < end);
}

/** One pass through some panes, a screen at a time. Each is put back where it was once it has been passed through. */
export class Sweep {
  readonly #panes: Element[];
  #home: number | undefined;

  constructor(panes: Element[]) {
    this.#panes = panes;
  }

  /** Shows the next screen, and says whether there was one. */
  async step(): Promise<boolean> {
    const [pane] = this.#panes;
    if (!pane) return false;
    const from = pane.scrollTop;
    const first = this.#home === undefined;
    this.#home ??= from;
    await scrollTo(pane, first ? 0 : from + pane.clientHeight * 0.95);
    if (first || pane.scrollTop > from) return true;
    await this.putBack();
    return this.step();
  }

  async putBack(): Promise<void> {
    const pane = this.#panes.shift();
    if (pane && this.#home !== undefined) await scrollTo(pane, this.#home);
    this.#home = undefined;
  }

  /** Goes on until `found` holds, which it then says, or the time or the panes are at an end. */
  async until(found: () => unknown, ms: number): Promise<boolean> {
    for (const end = performance.now() + ms; performance.now() < end && (await this.step()); ) if (found()) return true;
    return false;
  }

  get over(): boolean {
    return !this.#panes.length;
  }
}

/** All the rows of a virtual table or list. They are told apart by where they lie, since their elements are reused. */
export async function allRows(tree: DomTree, from: Node, pane: Element): Promise<unknown[] | undefined> {
  const rows = new Map<number, Row<Node>>();
  const outside = rowsIn(tree, from).filter(({ node, header }) => header || !pane.contains(node));
  const gather = (): void => {
    const view = pane.getBoundingClientRect();
    for (const row of rowsIn(tree, from)) {
      const { top, bottom } = elementOf(row.node).getBoundingClientRect();
      const seen = pane.contains(row.node) && !row.header && bottom > view.top && top < view.bottom;
      const place = Number(
        elementOf(row.node).ariaRowIndex ??
          elementOf(row.node).ariaPosInSet ??
          Math.round(top - view.top + pane.scrollTop),
      );
      if (seen && !rows.has(place)) rows.set(place, row);
    }
  };
  const sweep = new Sweep([pane]);
  await sweep.until(gather, READ_MS);
  if (!sweep.over) {
    await sweep.putBack();
    throw new Error(
      `the list draws only the rows in view, and has more than the ${rows.size} that were read in ${READ_MS / 1000}s; filter it first`,
    );
  }
  const inOrder = [...rows].sort(([a], [b]) => a - b).map(([, row]) => row);
  return tabulate([...outside.filter(({ header }) => header), ...inOrder, ...outside.filter(({ header }) => !header)]);
}
