import type { Box, Point } from "../../src/elements/geometry.ts";
import { CONTROLS, canonicalRole, FILLABLE } from "../../src/elements/roles.ts";
import { textOf } from "../../src/elements/text.ts";
import { everyNode, type Facts, type Layout, lineage, type Tree } from "../../src/elements/tree.ts";

/** An element as plain data. Tests change it through `MemoryTree.update`, `append` and `remove`. */
export interface MemoryNode {
  /** Long or short: `button` and `btn` are the same. Absent for plain layout. */
  role?: string;
  /** Its accessible name. A button, link, heading or cell with no children also shows it as its text. */
  name?: string;
  /** Its `data-action` and its `data-testid`. */
  id?: string;
  testId?: string;
  /** `danger` also holds for all inside it, and makes the form around it dangerous to submit. */
  facts?: Facts;
  /** Without one, each node that has no children gets a line of its own, top to bottom, and the rest span theirs. */
  box?: Box;
  /** A string is a run of text. */
  children?: (MemoryNode | string)[];
  hidden?: boolean;
  moving?: boolean;
  repeats?: boolean;
  /** While it is shown, it takes all the input that is not for something inside it. */
  modal?: boolean;
  layout?: Layout;
  /** Clicks bubble. */
  onClick?: (node: MemoryNode, tree: MemoryTree) => void;
  /** Its value or state was changed by input. Setting `node.facts.value` here is what a mask does. */
  onInput?: (node: MemoryNode, tree: MemoryTree) => void;
  /** Of a `form`: by `submit`, or by Return in one of its fields. */
  onSubmit?: (node: MemoryNode, tree: MemoryTree) => void;
}

const LINE = { width: 400, height: 20 };
const NAMED_BY_CONTENT = /^(heading|cell|columnheader|rowheader)$/;

function contains(box: Box, { x, y }: Point): boolean {
  return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

/** A screen made of plain nodes. The last node in the tree's order lies on top. */
export class MemoryTree implements Tree<MemoryNode> {
  url = "https://app.test/";
  title = "App";
  screen: Box = { x: 0, y: 0, width: 1280, height: 720 };
  scrollY = 0;
  readonly #root: MemoryNode = {};
  readonly #parents = new WeakMap<MemoryNode, MemoryNode>();
  readonly #listeners = new Set<() => void>();
  #focused: MemoryNode | undefined;
  #boxes: Map<MemoryNode, Box> | undefined;

  constructor(children: (MemoryNode | string)[] = []) {
    this.append(...children);
  }

  /** The one node with this id, or else with this name. */
  get(key: string): MemoryNode {
    const nodes = everyNode(this);
    const node =
      nodes.find(({ id, testId }) => id === key || testId === key) ??
      nodes.find(({ name, role }) => name === key && role !== "txt") ??
      nodes.find(({ name }) => name === key);
    if (!node) throw new Error(`The tree has no node ${key}`);
    return node;
  }

  append(...children: (MemoryNode | string)[]): void {
    this.update(this.#root, { children: [...this.children(this.#root), ...children] });
  }

  /** Shows other content in place of all that was there. */
  replace(children: (MemoryNode | string)[]): void {
    this.update(this.#root, { children });
  }

  remove(which: MemoryNode | string): void {
    const node = this.#node(which);
    const parent = this.parent(node);
    if (parent) this.update(parent, { children: this.children(parent).filter((child) => child !== node) });
  }

  /** Sets fields of a node. `facts` are merged. */
  update(which: MemoryNode | string, patch: MemoryNode): void {
    const node = this.#node(which);
    const showsName = patch.name !== undefined && !patch.children && this.children(node)[0]?.name === node.name;
    for (const child of this.children(node)) this.#parents.delete(child);
    if (showsName && this.#namedByContent(node)) node.children = undefined;
    Object.assign(node, patch, { facts: { ...node.facts, ...patch.facts } });
    this.#adopt(node);
    this.changed();
  }

  focus(node: MemoryNode | undefined): void {
    this.#focused = node;
  }

  /** Raises the change event, for a test that has set `url`, `title` or a node's fields itself. */
  changed(): void {
    this.#boxes = undefined;
    for (const wake of [...this.#listeners]) wake();
  }

  root(): MemoryNode {
    return this.#root;
  }

  parent(node: MemoryNode): MemoryNode | undefined {
    return this.#parents.get(node);
  }

  children(node: MemoryNode): MemoryNode[] {
    return (node.children ?? []) as MemoryNode[];
  }

  tagged(): MemoryNode[] {
    return this.#inOrder().filter(({ id, testId }) => id || testId);
  }

  candidates(): MemoryNode[] {
    return everyNode(this);
  }

  ids({ id, testId }: MemoryNode): (string | undefined)[] {
    return [id, testId];
  }

  role(node: MemoryNode): string {
    return canonicalRole(node.role ?? "");
  }

  name(node: MemoryNode): string {
    return node.name ?? (this.#namedByContent(node) ? textOf(this, node) : "");
  }

  layout(node: MemoryNode): Layout | undefined {
    if (lineage(this, node).some(({ hidden }) => hidden)) return undefined;
    return node.layout ?? { flow: /cell$|header$/.test(this.role(node)) ? "cell" : "block" };
  }

  box(node: MemoryNode): Box | undefined {
    this.#boxes ??= this.#layOut();
    const box = this.#boxes.get(node);
    return node === this.#root ? this.screen : box && { ...box, y: box.y - this.scrollY };
  }

  facts(node: MemoryNode): Facts {
    const around = lineage(this, node);
    const form = around.find(({ role }) => role === "form");
    const facts = { ...node.facts };
    if (this.role(node) === "field") facts.value = facts.secret && facts.value ? "••••" : (facts.value ?? "");
    if (node === this.focused()) facts.focused = true;
    if (around.some((outer) => outer.facts?.danger)) facts.danger = true;
    if (form && everyNode(this, form).some((inner) => inner.facts?.danger)) facts.dangerousForm = true;
    return facts;
  }

  repeats(node: MemoryNode): boolean {
    return !!node.repeats;
  }

  moving(node: MemoryNode): boolean {
    return lineage(this, node).some(({ moving }) => moving);
  }

  hit(at: Point): MemoryNode | undefined {
    const modal = this.modal();
    const top = this.#inOrder(modal).findLast((node) => {
      const box = this.box(node);
      return box && contains(box, at);
    });
    return top?.role === "txt" ? this.parent(top) : (top ?? modal);
  }

  reveal(node: MemoryNode): void {
    const box = this.box(node);
    if (box) this.scrollY = Math.max(0, this.scrollY + box.y + (box.height - this.screen.height) / 2);
  }

  focused(): MemoryNode | undefined {
    return this.#focused && this.box(this.#focused) ? this.#focused : undefined;
  }

  modal(): MemoryNode | undefined {
    return this.#inOrder().findLast((node) => node.modal && this.layout(node));
  }

  viewport(): Box {
    return this.screen;
  }

  page(): { url: string; title: string; origin: string } {
    return { url: this.url, title: this.title, origin: new URL(this.url).origin };
  }

  onChange(wake: () => void): () => void {
    this.#listeners.add(wake);
    return () => this.#listeners.delete(wake);
  }

  #node(which: MemoryNode | string): MemoryNode {
    return typeof which === "string" ? this.get(which) : which;
  }

  #namedByContent(node: MemoryNode): boolean {
    const role = this.role(node);
    return (CONTROLS.has(role) && !FILLABLE.has(role)) || NAMED_BY_CONTENT.test(role);
  }

  #adopt(node: MemoryNode): void {
    const given = node.children ?? (node.name && this.#namedByContent(node) ? [node.name] : []);
    node.children = given.map((child) => (typeof child === "string" ? { role: "txt", name: child } : child));
    for (const child of this.children(node)) {
      this.#parents.set(child, node);
      this.#adopt(child);
    }
  }

  #inOrder(from: MemoryNode = this.#root): MemoryNode[] {
    return [from, ...this.children(from).flatMap((child) => this.#inOrder(child))];
  }

  #layOut(): Map<MemoryNode, Box> {
    const boxes = new Map<MemoryNode, Box>();
    /** Gives the top of the next line. */
    const place = (node: MemoryNode, x: number, y: number, width: number): number => {
      if (node.hidden) return y;
      const start = node.box ?? { x, y, width };
      let end = start.y;
      for (const child of this.children(node)) end = place(child, start.x, end, start.width);
      const box = node.box ?? { x, y, width, height: end - y || LINE.height };
      boxes.set(node, box);
      return node.box ? y : y + box.height;
    };
    place(this.#root, 0, 0, LINE.width);
    return boxes;
  }
}
