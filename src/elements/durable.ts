import type { Target } from "../language/commands.ts";
import { literal } from "../language/strings.ts";
import { ROLES } from "../language/targets.ts";
import { match, type Search } from "./matching.ts";
import type { Selector } from "./queries.ts";
import { labelOf } from "./readiness.ts";
import { groupOf } from "./text.ts";

function asTarget({ role, name = "", in: scope, nth }: Selector): Target<number> {
  const parts = {
    ...(role && { role }),
    name: literal(name),
    ...(scope && { in: asTarget(scope) }),
    ...(nth && { nth }),
  };
  return role || scope || nth ? parts : parts.name;
}

/** A target that picks this node without a ref, and so still does in a later run: by position only if nothing else does. */
export function durableTarget<N extends object>(search: Search<N>, node: N): Target<number> | undefined {
  const { tree } = search;
  const known = (role: string): string | undefined => (ROLES.has(role) ? role : undefined);
  const role = known(tree.role(node));
  const ids = tree.ids(node).flatMap((name): Selector[] => (name ? [{ name }] : []));
  const plain = [...ids, { role, name: tree.name(node) || (role ? "" : labelOf(tree, node)) }];
  const group = groupOf(tree, node);
  const scoped = (group?.cells.slice(0, 6) ?? []).flatMap((name) =>
    plain.map((selector) => ({ ...selector, in: { role: known(tree.role(group?.node as N)), name } })),
  );
  const alone = [...plain, ...scoped].find((selector) => {
    const { nodes } = match(search, { ...selector, nth: 1 });
    return nodes.length === 1 && nodes[0] === node;
  });
  if (alone) return asTarget(alone);
  const nth = match(search, { ...plain[0], nth: 1 }).nodes.indexOf(node) + 1;
  return nth ? asTarget({ ...plain[0], nth }) : undefined;
}
