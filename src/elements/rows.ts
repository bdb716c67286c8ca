import { CONTROLS } from "./roles.ts";
import { squeeze, textOf } from "./text.ts";
import type { Tree } from "./tree.ts";

/** The outermost rendered nodes of these roles under a node. */
function collect<N extends object>(tree: Tree<N>, from: N, roles: RegExp, found: N[] = []): N[] {
  for (const child of tree.children(from)) {
    if (!tree.layout(child)) continue;
    if (roles.test(tree.role(child))) found.push(child);
    else collect(tree, child, roles, found);
  }
  return found;
}

/** A table as objects keyed by its headers (as arrays if it has none), or a list as its items' texts. */
export function rowsOf<N extends object>(tree: Tree<N>, from: N): unknown[] | undefined {
  const text = (node: N): string => {
    const instead = (inner: N, role: string): string | undefined => {
      const { value, checked } = CONTROLS.has(role) ? tree.facts(inner) : {};
      return checked === undefined ? value : checked ? " on " : " off ";
    };
    return squeeze(textOf(tree, node, { instead }));
  };
  const rows = collect(tree, from, /^row$/).map((row) => collect(tree, row, /^cell$|header$/));
  if (!rows.length) {
    const items = collect(tree, from, /^(listitem|option|treeitem|menuitem|article)$/);
    return items.length || /^(table|list|listbox)$/.test(tree.role(from)) ? items.map(text) : undefined;
  }
  const headed = rows[0]?.some((cell) => tree.role(cell) === "columnheader");
  const [first = [], ...rest] = rows.map((cells) => cells.map(text));
  if (!headed) return [first, ...rest];
  // A header that is empty or repeated gives way to its column's number, so that no cell is lost.
  const key = (column: number): string => {
    const header = first[column] ?? "";
    return header && first.indexOf(header) === column ? header : `${header} ${column + 1}`.trim();
  };
  return rest.map((cells) => Object.fromEntries(cells.map((cell, column) => [key(column), cell])));
}
