import { type Box, overlap, type Point } from "../elements/geometry.ts";
import { FILLABLE } from "../elements/roles.ts";
import { bareLabel } from "../elements/text.ts";
import { everyNode, type Facts, type Layout, type Tree } from "../elements/tree.ts";
import { Listeners } from "../runtime/events.ts";
import type { Widget, WindowContent } from "./accessibility.ts";
import type { DeskWindow, Placing } from "./desk.ts";
import { contains } from "./screens.ts";

/** Where an element is put that is out of view, when its app does not say how far. */
const FAR_PX = 100_000;
/** Two readings further apart than this say nothing of whether an element is moving now. */
const MOVING_MS = 120;

/** A window with what has been read of it. `place` is absent where its position cannot be known. */
export interface Reflected {
  window: DeskWindow;
  contents: WindowContent[];
  place?: Placing;
}

interface Placed {
  parent?: Widget;
  /** The lowest first. */
  layers: Widget[];
  /** In reading order. Worked out when first asked for. */
  children?: Widget[];
  box?: Box;
  window?: Reflected;
}

function sameLine(a: Box, b: Box): boolean {
  const shared = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return shared > Math.min(a.height, b.height) / 2;
}

/** A desktop's windows and their elements as they were last read, in the surface's pixels. */
export class Mirror implements Tree<Widget> {
  /** The element that the inspector last asked to have brought into reach, which takes input and time. */
  wanted: Widget | undefined;
  windows: Reflected[] = [];
  readonly #root: Widget = { role: "", name: "", facts: {}, layout: { flow: "block" }, children: [] };
  readonly #listeners = new Listeners<() => void>();
  #placed = new Map<Widget, Placed>();
  #before = new Map<Widget, Placed>();
  #shownAt = 0;
  #floating: Widget[] = [];
  #front: Reflected | undefined;
  #viewport: Box = { x: 0, y: 0, width: 0, height: 0 };

  /** Takes a new reading. `windows` has the top one first. */
  show(windows: Reflected[], front: Reflected | undefined, viewport: Box): void {
    const now = performance.now();
    this.#before = now - this.#shownAt < MOVING_MS ? this.#placed : new Map();
    this.#shownAt = now;
    this.#placed = new Map();
    this.#floating = [];
    this.#viewport = viewport;
    this.#front = front;
    this.windows = windows;
    const nodes = [...new Set([front, ...windows])].flatMap((one) => one?.window.node ?? []);
    this.#placed.set(this.#root, { layers: nodes, children: nodes, box: viewport });
    for (const reflected of windows) {
      const { window, contents, place = (box: Box): Box => box } = reflected;
      const [main, ...popups] = contents.map(({ root }) => root);
      const own = main?.box ?? window.own?.box;
      const box = window.system ? (window.system.frame ?? window.system.box ?? viewport) : own ? place(own) : viewport;
      for (const popup of popups) Object.assign(popup, { role: "", layout: { flow: "block", floats: true } });
      const layers = [...(main?.children ?? []), ...popups];
      window.node.facts = { focused: window.active || undefined };
      this.#placed.set(window.node, { parent: this.#root, layers, box, window: reflected });
      this.#place(layers, window.node, box, reflected);
    }
  }

  /** Our own scrolling is not an animation to wait out. */
  forgetMotion(): void {
    this.#shownAt = 0;
  }

  changed(): void {
    for (const wake of [...this.#listeners]) wake();
  }

  get front(): Reflected | undefined {
    return this.#front;
  }

  windowOf(node: Widget): Reflected | undefined {
    return this.#placed.get(node)?.window;
  }

  root(): Widget {
    return this.#root;
  }

  parent(node: Widget): Widget | undefined {
    return this.#placed.get(node)?.parent;
  }

  children(node: Widget): Widget[] {
    const placed = this.#placed.get(node);
    if (placed) placed.children ??= node.ordered ? placed.layers : this.#inReadingOrder(placed.layers);
    return placed?.children ?? [];
  }

  tagged(id?: string): Widget[] {
    return [...this.#placed.keys()].filter((node) => node.id && (id === undefined || node.id === id));
  }

  candidates(): Widget[] {
    return everyNode(this);
  }

  ids(node: Widget): (string | undefined)[] {
    return [node.id];
  }

  role(node: Widget): string {
    return node.role;
  }

  name(node: Widget): string {
    return node.name || (FILLABLE.has(node.role) ? this.#labelBeside(node) || (node.tip ?? "") : "");
  }

  layout(node: Widget): Layout {
    return node.layout;
  }

  box(node: Widget): Box | undefined {
    return this.#placed.get(node)?.box;
  }

  facts(node: Widget): Facts {
    return node.facts;
  }

  repeats(node: Widget): boolean {
    const shape = (widget: Widget): string => widget.children.map(({ role }) => role).join();
    const siblings = node.children.length > 1 ? (this.#placed.get(this.parent(node) as Widget)?.layers ?? []) : [];
    return siblings.some((other) => other !== node && other.role === node.role && shape(other) === shape(node));
  }

  moving(node: Widget): boolean {
    const [before, now] = [this.#before.get(node)?.box, this.box(node)];
    return (
      !!before && !!now && !!node.box && Math.abs(before.y) < FAR_PX / 2 && (before.x !== now.x || before.y !== now.y)
    );
  }

  hit(at: Point): Widget | undefined {
    const shown = this.windows.filter(({ window }) => !window.system || window.system.box);
    const floating = (window: Reflected | undefined): Widget | undefined =>
      this.#floating
        .filter((node) => this.windowOf(node) === window)
        .reduceRight<Widget | undefined>((top, node) => top ?? this.#topAt(node, at), undefined);
    // The menus of the window in front lie over every window, and one that is adrift may lie anywhere.
    const menu = floating(this.#front) ?? this.#floating.findLast(({ adrift }) => adrift);
    const under = menu ? undefined : shown.find(({ window }) => contains(this.box(window.node), at));
    if (!under) return menu && this.#innermost(menu, at);
    const { pid, own, node } = under.window;
    const modal = own?.modal ? undefined : shown.find(({ window }) => window.pid === pid && window.own?.modal);
    return modal?.window.node ?? this.#innermost(floating(under) ?? this.#topAt(node, at) ?? node, at);
  }

  reveal(node: Widget): void {
    this.wanted = node;
  }

  focused(): Widget | undefined {
    const front = this.#front;
    return [...this.#placed].findLast(
      ([node, { window }]) => node.facts.focused && window === front && node !== front?.window.node,
    )?.[0];
  }

  modal(): Widget | undefined {
    return this.#floating.findLast((node) => node.modal && this.windowOf(node) === this.#front);
  }

  viewport(): Box {
    return this.#viewport;
  }

  page(): { url: string; title: string; origin: string } {
    const { title = "", app = "" } = this.#front?.window ?? {};
    return { url: this.#front?.contents[0]?.url || app, title, origin: app };
  }

  onChange(wake: () => void): () => void {
    return this.#listeners.on(wake);
  }

  #place(widgets: Widget[], parent: Widget, around: Box, window: Reflected): void {
    const firstInView = widgets.findIndex(({ box }) => box);
    widgets.forEach((widget, index) => {
      if (this.#placed.has(widget)) return;
      const y = Math.abs(around.y) >= FAR_PX ? around.y : index < firstInView ? -FAR_PX : FAR_PX;
      const box = widget.box ? (window.place?.(widget.box) ?? widget.box) : { x: around.x, y, width: 1, height: 1 };
      // An empty box shows nothing itself, though what it holds may.
      this.#placed.set(widget, {
        parent,
        layers: widget.children,
        box: box.width > 0 && box.height > 0 ? box : undefined,
        window,
      });
      if (widget.layout.floats) this.#floating.push(widget);
      this.#place(widget.children, widget, box, window);
    });
  }

  /** Toolkits list the parts of a grid in the order in which they were added. */
  #inReadingOrder(widgets: Widget[]): Widget[] {
    const flowing = widgets.filter((widget) => !widget.layout.floats);
    if (flowing.some((widget) => !widget.box || !this.box(widget))) return widgets;
    const boxOf = (widget: Widget): Box => this.box(widget) as Box;
    const lines: Widget[][] = [];
    for (const widget of flowing.sort((a, b) => boxOf(a).y - boxOf(b).y)) {
      const line = lines.at(-1);
      if (line?.every((other) => sameLine(boxOf(other), boxOf(widget)))) line.push(widget);
      else lines.push([widget]);
    }
    const sorted = lines.flatMap((line) => line.sort((a, b) => boxOf(a).x - boxOf(b).x));
    return [...sorted, ...widgets.filter((widget) => widget.layout.floats)];
  }

  /** Many apps never tie a label to its field. People take the text to its left, or one with a colon above it. */
  #labelBeside(node: Widget): string {
    const parent = this.parent(node);
    const siblings = parent ? this.children(parent) : [];
    let before = siblings[siblings.indexOf(node) - 1];
    if (!before) return parent && !parent.role ? this.#labelBeside(parent) : "";
    while (!before.role && before.children.length) before = this.children(before).at(-1) as Widget;
    const [label, own] = [this.box(before), this.box(node)];
    const names = before.role === "txt" && label && own && (sameLine(label, own) || /:\s*$/.test(before.name));
    return names ? bareLabel(before.name) : "";
  }

  /** The top element at a point that shows something. A bare container covers nothing, nor does a line of text's box. */
  #topAt(node: Widget, at: Point): Widget | undefined {
    const { box, layers = [] } = this.#placed.get(node) ?? {};
    const within = contains(box, at);
    if (node.layout.clips && !within) return undefined;
    for (const child of layers.toReversed()) {
      const top = child.layout.floats ? undefined : this.#topAt(child, at);
      if (top) return top;
    }
    const solid =
      node.role === "txt"
        ? node.layout.flow !== "inline"
        : node.role || (node.layout.flow !== "inline" && layers.some(({ role }) => role === "txt"));
    return within && solid ? node : undefined;
  }

  #innermost(node: Widget, at: Point): Widget {
    const inner = this.#placed.get(node)?.layers.findLast((child) => contains(this.box(child), at));
    return inner ? this.#innermost(inner, at) : node;
  }

  /** Whether any of it lies inside the panes that clip it. */
  inView(node: Widget): boolean {
    let seen = this.box(node);
    for (let inner: Widget | undefined = node; inner && seen && !inner.layout.floats; inner = this.parent(inner)) {
      const around = this.parent(inner);
      const clip = around?.layout.clips && this.box(around);
      if (clip) seen = overlap(seen, clip);
    }
    return !!seen;
  }
}
