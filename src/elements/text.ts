import { CONTROLS, GROUPS } from "./roles.ts";
import { lineage, type Tree } from "./tree.ts";

const GAPS = { inline: "", block: "\n", cell: "\t" };
const MAX_GROUP_CHARS = 300;
export const CELLS: RegExp = /^cell$|header$/;

export function squeeze(text: string): string {
  return text.replace(/[\s\u200b]+/g, " ").trim();
}

/** Text as it is compared: case and spacing do not count. */
export function fold(text: string): string {
  return squeeze(text).toLowerCase().normalize();
}

/** A label without the colon or the star that often ends it. */
export function bareLabel(text: string): string {
  return text.replace(/(?<=[^\s:*])[\s:*]{1,6}$/, "");
}

/** Whether folded `part` is in folded `text` from the start of a word. Scripts without spaces match anywhere. */
export function hasPart(text: string, part: string): boolean {
  const spaced = /[\p{sc=Latn}\p{sc=Cyrl}\p{sc=Grek}\p{N}]/u;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
    if (!spaced.test(text[at - 1] ?? "") || !spaced.test(part[0] ?? "")) return true;
  }
  return false;
}

export interface TextOptions<N> {
  /** Reading stops soon after this many characters. */
  limit?: number;
  /** Text that stands for a node and all inside it. */
  instead?: (node: N, role: string) => string | undefined;
}

/** A node's visible text: blocks on their own lines, and a row's cells between tabs. */
export function textOf<N extends object>(
  tree: Tree<N>,
  from: N,
  { limit = 2e6, instead }: TextOptions<N> = {},
): string {
  const parts: string[] = [];
  let length = 0;
  let gap = "";
  const visit = (node: N): void => {
    const layout = tree.layout(node);
    if (!layout) return;
    const role = tree.role(node);
    const own = GAPS[layout.flow];
    if (own > gap) gap = own;
    let text = role === "txt" ? tree.name(node) : node === from ? undefined : instead?.(node, role);
    if (text === undefined) {
      for (const child of tree.children(node)) {
        if (length > limit) break;
        visit(child);
      }
    } else {
      if (/^ (?! )/.test(text) && (gap || parts.at(-1)?.endsWith(" "))) text = text.slice(1);
      if (text) {
        if (gap && parts.length) parts.push(`${parts.pop()?.replace(/ $/, "")}${gap}`);
        length += text.length;
        parts.push(text);
        gap = "";
      }
    }
    if (own > gap || (own === "\t" && parts.length)) gap = own;
  };
  visit(from);
  return parts.join("").trim();
}

/** The outermost rendered nodes of these roles under a node. */
export function collect<N extends object>(tree: Tree<N>, from: N, roles: RegExp, found: N[] = []): N[] {
  for (const child of tree.children(from)) {
    if (!tree.layout(child)) continue;
    if (roles.test(tree.role(child))) found.push(child);
    else collect(tree, child, roles, found);
  }
  return found;
}

/** Whether a row only lays out a table inside it. */
export function holdsRows<N extends object>(tree: Tree<N>, row: N): boolean {
  return collect(tree, row, /^row$/).length > 0;
}

/** A cell's text or, where it shows only a mark such as a tick, what that stands for. */
export function cellText<N extends object>(tree: Tree<N>, cell: N, options: TextOptions<N>): string {
  const text = squeeze(textOf(tree, cell, options));
  if (text) return text;
  const { checked } = tree.facts(cell);
  const [picture] = collect(tree, cell, /^(img|btn|link)$/);
  if (checked !== undefined) return checked ? "on" : "off";
  return picture && tree.role(picture) === "img" ? tree.name(picture) : "";
}

/** What a person would tell a row or group by: each cell, or else each line of its text, without its controls. */
export function cellsOf<N extends object>(tree: Tree<N>, node: N): string[] {
  const options: TextOptions<N> = {
    limit: MAX_GROUP_CHARS * 4,
    instead: (_node, role) => (CONTROLS.has(role) && role !== "link" ? "\n" : undefined),
  };
  if (tree.role(node) !== "row")
    return textOf(tree, node, options)
      .split(/[\n\t]/)
      .map(squeeze)
      .filter(Boolean);
  const cells = collect(tree, node, CELLS);
  const parts = cells.length
    ? cells
    : [...tree.children(node)].filter((cell) => tree.layout(cell) && tree.name(cell) !== " ");
  return parts.map((cell) => cellText(tree, cell, options));
}

/** Nothing for a node that is no row or group. */
function groupCells<N extends object>(tree: Tree<N>, node: N): string[] {
  const role = tree.role(node);
  if (!GROUPS.has(role) && (role || !tree.repeats(node))) return [];
  const name = role && tree.name(node);
  return name ? [name] : cellsOf(tree, node).filter(Boolean);
}

export interface Group<N> {
  node: N;
  cells: string[];
}

/** The nearest row or group around a node that has something to tell it by. `known` keeps each one's cells for the next call. */
export function groupOf<N extends object>(tree: Tree<N>, node: N, known?: Map<N, string[]>): Group<N> | undefined {
  for (const around of lineage(tree, node).slice(1)) {
    const cells = known?.get(around) ?? groupCells(tree, around);
    known?.set(around, cells);
    // A wrapper around a link holds only the link's own text.
    if (cells.length > 1 || (cells[0] && cells[0] !== squeeze(textOf(tree, node, { limit: 2000 })))) {
      return { node: around, cells };
    }
  }
  return undefined;
}

export function groupText<N extends object>(tree: Tree<N>, node: N, known?: Map<N, string[]>): string {
  const group = groupOf(tree, node, known);
  // A form's text changes as it is filled in, and it is still the same form.
  const cells = group && tree.role(group.node) === "form" ? group.cells.slice(0, 1) : group?.cells;
  return cells?.join(" | ").slice(0, MAX_GROUP_CHARS) ?? "";
}
