import { CONTROLS, FILLABLE } from "./roles.ts";
import { CELLS, cellText, collect } from "./text.ts";
import type { Tree } from "./tree.ts";

/** A table's row as its cells, or a list's item as its text. */
export interface Row<N> {
  node: N;
  content: string[] | string;
  header?: boolean;
}

export function rowsIn<N extends object>(tree: Tree<N>, from: N): Row<N>[] {
  const text = (node: N): string => {
    const header = tree.role(node) === "columnheader";
    const instead = (inner: N, role: string): string | undefined => {
      // A header's filter, or its box that selects all, is no part of the column's name.
      if (header) return FILLABLE.has(role) ? " " : undefined;
      const { value, checked } = CONTROLS.has(role) ? tree.facts(inner) : {};
      return checked === undefined ? value : checked ? " on " : " off ";
    };
    return cellText(tree, node, { instead });
  };
  const rows = collect(tree, from, /^row$/).map((node) => {
    const cells = collect(tree, node, CELLS);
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
