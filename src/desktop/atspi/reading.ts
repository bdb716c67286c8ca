import { type Box, overlap } from "../../elements/geometry.ts";
import type { Widget, WindowContent } from "../accessibility.ts";
import { extentOf } from "../screens.ts";
import { describe, EMBEDDED } from "./describe.ts";
import { readDetails, readText } from "./details.ts";
import type { Element } from "./element.ts";
import { DECORATIONS, PANES, ROLE, ROLE_NAMES } from "./protocol.ts";
import { AtspiRemote } from "./remote.ts";
import { readGrid } from "./tables.ts";

/** With more children than this, most are out of view, so each is asked only that at first. */
const MANY = 40;
const MAX_CHILDREN = 20_000;
const MAX_DEPTH = 100;
const LEAVES = /^(field|spinbutton|slider|progressbar|meter|img)$/;

/** What an element inherits from those around it. */
interface Place {
  web: boolean;
  /** Inside something that scrolls, where what is not showing may be only out of view. */
  scrolls: boolean;
  crowded: boolean;
  depth: number;
}

function shift(widgets: Widget[], across: number, down: number): void {
  for (const widget of widgets) {
    if (widget.box) widget.box = { ...widget.box, x: widget.box.x + across, y: widget.box.y + down };
    shift(widget.children, across, down);
  }
}

/**
 * One pass over a window. Every call that can be is in flight at once. Toolkits report no change of position or of
 * what is showing, so those are always asked for; names, values and children only where an event has come.
 */
export class Reading {
  readonly #deep: boolean;
  readonly #seen = new Set<Element>();
  /** How many more elements may be read out of view. */
  #room: number;
  #partial = false;
  #url: string | undefined;

  /** A deep reading trusts no event about what is in view. */
  constructor(reach: number, deep: boolean) {
    this.#room = reach;
    this.#deep = deep;
  }

  async of(window: Element): Promise<WindowContent> {
    await this.#visit(window, { web: false, scrolls: false, crowded: false, depth: 0 });
    return { root: window.widget, partial: this.#partial, url: this.#url };
  }

  async #identify(element: Element): Promise<void> {
    await Promise.all([element.readRole(), element.readProperties()]);
    element.widget.remote ??= new AtspiRemote(element);
  }

  async #visit(element: Element, place: Place): Promise<Widget | undefined> {
    if (this.#seen.has(element) || place.depth > MAX_DEPTH || DECORATIONS.has(element.role ?? 0)) return undefined;
    this.#seen.add(element);
    const { widget } = element;
    const doubted = this.#deep && element.is("showing");
    const stale = element.dirty || doubted;
    const touched = element.touched || doubted;
    const likely = element.role === undefined ? !place.crowded : element.is("showing");
    // An event that comes from now on is about a later change.
    element.dirty = element.touched = false;
    const read = (): Promise<[Box | undefined, unknown]> =>
      Promise.all([element.readBox(), stale && this.#identify(element)]);
    const leave = (): undefined => {
      element.dirty ||= stale;
      element.touched ||= touched;
      return undefined;
    };
    const [, early] = await Promise.all([element.readStates(), likely ? read() : undefined]);
    // A notebook with its tabs hidden still shows the page of the selected one.
    const showing =
      element.is("showing") ||
      !place.depth ||
      (!place.web && element.is("selected") && (await element.readRole()) === ROLE.pageTab);
    if (!showing) {
      if (!place.scrolls || !element.is("visible") || element.role === ROLE.menu) return leave();
      this.#partial ||= this.#room <= 0;
      if (this.#room-- <= 0) return leave();
    }
    const [box] = early ?? (await read());
    if (DECORATIONS.has(element.role ?? 0) || (!showing && !place.web && element.role === ROLE.menu)) return leave();
    // A container that is folded away keeps a line's thickness.
    const folded = box && (box.width <= 1 || box.height <= 1);
    if (folded && !place.web && place.depth && element.role !== ROLE.pageTab) return leave();
    const before = widget.box;
    widget.box = box;
    if (!showing && !touched && element.weight && element.weight <= this.#room) {
      this.#room -= element.weight - 1;
      if (box && before) shift(widget.children, box.x - before.x, box.y - before.y);
      return widget;
    }
    const room = this.#room;
    const web = place.web || element.role === ROLE.documentWeb;
    const scrolls = web || place.scrolls || PANES.has(element.role);
    const inner = { web, scrolls, crowded: element.childCount > MANY, depth: place.depth + 1 };
    const [details, children] = await Promise.all([
      stale ? readDetails(element, place.web) : element.details,
      this.#inside(element, stale, inner),
    ]);
    element.details = details;
    this.#url ??= details.url;
    describe(element, children, web);
    element.weight = showing || (this.#partial && room > this.#room) ? 0 : this.#count(widget);
    return widget;
  }

  #count(widget: Widget): number {
    return widget.children.reduce((sum, child) => sum + this.#count(child), widget.remote ? 1 : 0);
  }

  async #visitAll(parent: Element, elements: Element[], place: Place): Promise<Widget[]> {
    const widgets = await Promise.all(
      elements.map((element) => {
        if (!this.#seen.has(element)) element.parent = parent;
        return this.#visit(element, place);
      }),
    );
    return widgets.filter((widget) => !!widget);
  }

  /** Whether what is inside it is hidden, or says no more than its name does. */
  #isClosed(element: Element, web: boolean): boolean {
    const role = ROLE_NAMES.get(element.role ?? 0) ?? "";
    const entry =
      element.role === ROLE.menu && (element.parent?.role === ROLE.menuBar || element.parent?.role === ROLE.menu);
    if (web) return role === "field" ? element.is("editable") : LEAVES.test(role) || (role === "btn" && !!element.name);
    if (element.wrapsButton) return false;
    // Qt hangs a menu under the item that opens it.
    if (role === "menuitem" && !element.peer.toolkit.gtk4) return false;
    if (entry || element.role === ROLE.pageTab) return !element.is("selected") && !element.is("expanded");
    return (
      LEAVES.test(role) || (/^(btn|checkbox|radio|menuitem)/.test(role) && !!element.name && !element.is("expandable"))
    );
  }

  async #inside(element: Element, stale: boolean, place: Place): Promise<Widget[]> {
    const role = ROLE_NAMES.get(element.role ?? 0);
    if (role === "table" && !place.web) {
      const rows = await this.#rows(element, place);
      if (rows) return rows;
    }
    if (stale) element.children = [];
    if (this.#isClosed(element, place.web) || !element.childCount) return this.#withOwnText(element, [], place);
    if (element.childCount > MAX_CHILDREN) this.#partial = true;
    else if (!element.children.length) element.children = await element.readChildren();
    // The items of a menu that is closed are visible, for all that their states say.
    const scrolls =
      place.scrolls && (place.web ? role !== "combobox" || element.is("expanded") : element.role !== ROLE.menu);
    return this.#withOwnText(element, await this.#visitAll(element, element.children, { ...place, scrolls }), place);
  }

  /** Firefox and office suites keep text in the paragraph itself, with a mark where each child goes. */
  async #withOwnText(element: Element, children: Widget[], { web }: Place): Promise<Widget[]> {
    const role = ROLE_NAMES.get(element.role ?? 0);
    const holder =
      element.role === ROLE.paragraph ||
      (web && element.peer.toolkit.textInParents && !element.is("editable") && role !== "txt");
    if (!holder || (web && !element.peer.toolkit.textInParents)) return children;
    const runs = ((await readText(element)) ?? "").split(EMBEDDED);
    const run = (index: number): Widget[] =>
      runs[index]
        ? [element.made(index, { role: "txt", name: runs[index], box: element.widget.box, layout: { flow: "inline" } })]
        : [];
    const inPlace = element.children.flatMap(({ widget }, index) => [
      ...(children.includes(widget) ? [widget] : []),
      ...run(index + 1),
    ]);
    return [...run(0), ...inPlace];
  }

  /** Toolkits give a table's cells in one flat run. People, and our targets, go by rows. */
  async #rows(table: Element, place: Place): Promise<Widget[] | undefined> {
    const view = table.widget.box;
    const grid = await readGrid(table, view, this.#room);
    if (!grid) return undefined;
    this.#partial ||= grid.partial;
    // The grid has taken its share already, and a row must be whole.
    this.#room += grid.rows.flat().length * 3;
    const rows = await Promise.all(
      grid.rows.map(async (elements) => {
        // Cells are reused as the rows change, often with no event.
        for (const cell of elements.flatMap((element) => [element, ...element.children]))
          cell.dirty = cell.touched = true;
        const cells = await this.#visitAll(table, elements, { ...place, scrolls: true, crowded: false });
        const headers = cells.every(({ role }) => role === "columnheader");
        const children = cells.filter(({ box }) => box || !headers);
        const boxes = children.flatMap(({ box }) => box ?? []);
        const box = boxes.length ? extentOf(boxes) : undefined;
        const facts = { selected: children.some((cell) => cell.facts.selected) || undefined };
        const layout = { flow: "block" as const, floats: headers && !!box && !!view && !!overlap(box, view) };
        return children.length
          ? [table.made(elements[0], { role: "row", children, ordered: true, box, facts, layout })]
          : [];
      }),
    );
    return rows.flat();
  }
}
