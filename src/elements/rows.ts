import { CONTROLS } from "./roles.ts";
import { squeeze, textOf } from "./text.ts";
import type { Tree } from "./tree.ts";

/** A table's row as its cells, or a list's item as its text. */
export interface Row<N> {
  node: N;
  content: string[] | string;
  header?: boolean;
}

/** The outermost rendered nodes of these roles under a node. */
function collect<N extends object>(tree: Tree<N>, from: N, roles: RegExp, found: N[] = []): N[] {
  for (const child of tree.children(from)) {
    if (!tree.layout(child)) continue;
    if (roles.test(tree.role(child))) found.push(child);
    else collect(tree, child, roles, found);
  }
  return found;
}

export function rowsIn<N extends object>(tree: Tree<N>, from: N): Row<N>[] {
  const text = (node: N): string => {
    const instead = (inner: N, role: string): string | undefined => {
      const { value, checked } = CONTROLS.has(role) ? tree.facts(inner) : {};
      return checked === undefined ? value : checked ? " on " : " off ";
    };
    return squeeze(textOf(tree, node, { instead }));
  };
  const rows = collect(tree, from, /^row$/).map((node) => {
    const cells = collect(tree, node, /^cell$|header$/);
    return { node, content: cells.map(text), header: cells.some((cell) => tree.role(cell) === "columnheader") };
  });
  // The items of a list may be buttons themselves.
  const items = tree.role(from) === "list" ? /^(listitem|btn)$/ : /^(listitem|option|treeitem|menuitem|article)$/;
  return rows.length
    ? rows.filter(({ content }) => content.length)
    : collect(tree, from, items).map((node) => ({ node, content: text(node) }));
}

/** A table as objects keyed by its headers (as arrays if it has none), or a list as its items' texts. */
export function tabulate<N>(rows: Row<N>[]): unknown[] {
  const [first, ...rest] = rows.map(({ content }) => content as string[]);
  if (!first || !rows[0]?.header) return rows.map(({ content }) => content);
  // A header that is empty or repeated gives way to its column's number, so that no cell is lost.
  const key = (column: number): string => {
    const header = first[column] ?? "";
    return header && first.indexOf(header) === column ? header : `${header} ${column + 1}`.trim();
  };
  return rest.map((cells) => Object.fromEntries(cells.map((cell, column) => [key(column), cell])));
}

export function rowsOf<N extends object>(tree: Tree<N>, from: N): unknown[] | undefined {
  const rows = rowsIn(tree, from);
  return rows.length || /^(table|list|listbox)$/.test(tree.role(from)) ? tabulate(rows) : undefined;
}
