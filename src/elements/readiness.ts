import { show } from "../language/strings.ts";
import { overlap, type Point, pointIn } from "./geometry.ts";
import type { Need } from "./queries.ts";
import { CONTROLS, FILLABLE } from "./roles.ts";
import { squeeze, textOf } from "./text.ts";
import { type Facts, lineage, type Tree } from "./tree.ts";

/** Where in a box to try, the centre first. */
const SPOTS = [0.5, 0.2, 0.8, 0.04, 0.96].flatMap((across) => [0.5, 0.2, 0.8].map((down) => [across, down]));

/** A node's name, or failing that the start of its text. */
export function labelOf<N extends object>(tree: Tree<N>, node: N): string {
  return squeeze(tree.name(node) || textOf(tree, node, { limit: 200 })).slice(0, 200);
}

export function describeNode<N extends object>(tree: Tree<N>, node: N): string {
  const label = labelOf(tree, node);
  const id = tree.ids(node).find(Boolean);
  return label || !id ? `${tree.role(node) || (label ? "txt" : "an element named")} ${show(label)}` : show(id);
}

/** A point at which input reaches the node, or else what lies over it. */
function aim<N extends object>(tree: Tree<N>, node: N, at: Point | undefined): { point?: Point; cover?: N } {
  const box = tree.box(node);
  const seen = box && overlap(box, tree.viewport());
  // Input goes to the element that holds a run of text.
  const holder = tree.role(node) === "txt" ? tree.parent(node) : node;
  let cover: N | undefined;
  let shared: Point | undefined;
  for (const [across, down] of at ? [[]] : seen ? SPOTS : []) {
    const point = at ?? pointIn(seen as NonNullable<typeof seen>, across, down);
    const hit = tree.hit(point, holder);
    const path = hit ? lineage(tree, hit) : [];
    const depth = path.includes(node)
      ? path.indexOf(node)
      : hit === holder || (hit && tree.standsFor?.(hit, node))
        ? 0
        : -1;
    // A point on a control inside it would operate that control, so it is the last resort.
    if (depth >= 0 && !path.slice(0, depth).some((inner) => CONTROLS.has(tree.role(inner)))) return { point };
    if (depth >= 0) shared ??= point;
    else cover ??= hit;
  }
  return { point: shared, cover };
}

/** Brings a node into reach. Gives the point for the action, or what stands in its way. */
export function ready<N extends object>(
  tree: Tree<N>,
  node: N,
  need: Need,
  facts: Facts,
  at?: Point,
): { point?: Point; blocker?: string } {
  if (need === "show") return {};
  if (need !== "hover" && facts.disabled) return { blocker: "is disabled" };
  if (need === "upload") return {};
  if (need === "fill" && !FILLABLE.has(tree.role(node))) return { blocker: "takes no value" };
  if (need === "fill" && facts.readonly) return { blocker: "is read-only; if it opens a picker, click it" };
  if (tree.moving(node)) return { blocker: "is still moving" };
  let { point, cover } = aim(tree, node, at);
  if (!point && !at) {
    tree.reveal(node);
    ({ point, cover } = aim(tree, node, at));
  }
  if (point) return { point };
  if (!cover) return { blocker: "is off screen" };
  const around = new Set(lineage(tree, node));
  if (around.has(cover)) return { blocker: "takes no pointer input" };
  const layers = lineage(tree, cover).filter((layer) => !around.has(layer));
  const modal = tree.modal();
  const named = modal && !around.has(modal) ? modal : (layers.findLast((layer) => labelOf(tree, layer)) ?? cover);
  return { blocker: `is covered by ${describeNode(tree, named)}` };
}
