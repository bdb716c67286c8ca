import { nearest } from "../language/nearest.ts";
import { show } from "../language/strings.ts";
import { match, type Search } from "./matching.ts";
import type { Selector } from "./queries.ts";
import { describeNode } from "./readiness.ts";
import { CONTROLS } from "./roles.ts";

const MAX_NAMES = 2000;

/** Why a selector may have matched nothing, and what is there that it may have meant. */
export function nearMisses<N extends object>(search: Search<N>, selector: Selector): string | undefined {
  const { tree } = search;
  const { name, in: scope } = selector;
  if (scope && !match({ ...search, need: "scope" }, scope).nodes.length) {
    return `nothing is ${scope.role ?? "named"} ${show(scope.name ?? "")} (a scope is a whole name or one whole cell)`;
  }
  if (!name) return undefined;
  if (!selector.role && [...tree.tagged(name)].some((node) => tree.ids(node).includes(name) && !tree.box(node)))
    return "it is there, but hidden";
  const alike = match({ ...search, need: undefined }, { name, in: scope }).nodes.slice(0, 3);
  const known = new Map<string, string>();
  for (const node of tree.tagged()) {
    for (const id of tree.ids(node)) if (id && tree.box(node)) known.set(id, /^[\w.:-]+$/.test(id) ? id : show(id));
  }
  for (const node of tree.candidates("")) {
    if (known.size > MAX_NAMES) break;
    const label = CONTROLS.has(tree.role(node)) && tree.box(node) && tree.name(node);
    if (label && !known.has(label)) known.set(label, describeNode(tree, node));
  }
  const near = new Set([
    ...nearest(name, known.keys()).map((key) => known.get(key)),
    ...alike.map((node) => describeNode(tree, node)),
  ]);
  return near.size ? `nearest: ${[...near].slice(0, 4).join(", ")}` : undefined;
}
