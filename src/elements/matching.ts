import { ROLES } from "../language/targets.ts";
import type { Need, Pin, Selector } from "./queries.ts";
import { CONTROLS, canonicalRole, FILLABLE, GROUPS, NOTICES, roleFits } from "./roles.ts";
import { bareLabel, cellsOf, fold, groupOf, hasPart, textOf } from "./text.ts";
import { everyNode, isFoldedAway, isPopup, lineage, type Tree } from "./tree.ts";

/** The ways in which a target can match, strongest first. */
export const TIER = { action: 0, testId: 1, pin: 2, name: 3, text: 4, role: 5, part: 6, none: 7 } as const;

export interface Matches<N> {
  nodes: N[];
  tier: number;
}

export interface Search<N extends object> {
  tree: Tree<N>;
  /** Absent for a condition. `scope` is for what follows `in`. */
  need?: Need | "scope";
  pinned(pin: Pin): N | undefined;
}

/** How much longer than the words a text may be, and still be the element that shows them. */
const TEXT_SLACK = 400;

function takesAction<N extends object>({ tree, need }: Search<N>, node: N): boolean {
  if (need === "upload") return tree.role(node) === "field" && tree.facts(node).type === "file";
  return (need !== "fill" || FILLABLE.has(tree.role(node))) && !!tree.box(node);
}

/** An id on a wrapper stands for the one control inside it. */
function unwrap<N extends object>(search: Search<N>, node: N): N {
  if ((search.need !== "fill" && search.need !== "upload") || takesAction(search, node)) return node;
  const inside = everyNode(search.tree, node).filter((inner) => takesAction(search, inner));
  return inside.length === 1 ? (inside[0] as N) : node;
}

function innermost<N extends object>(tree: Tree<N>, nodes: N[]): N[] {
  const outer = new Set(nodes.length > 1 ? nodes.flatMap((node) => lineage(tree, node).slice(1)) : []);
  return [...new Set(nodes)].filter((node) => !outer.has(node));
}

/** The innermost nodes whose visible text passes, each as the control or element that shows it. */
function byText<N extends object>(tree: Tree<N>, nodes: N[], words: string, passes: (text: string) => boolean): N[] {
  const limit = words.length + TEXT_SLACK;
  const settled = new Set<N | undefined>();
  const found: N[] = [];
  for (const node of nodes) {
    if (!settled.has(node)) {
      const text = fold(textOf(tree, node, { limit }));
      if (passes(text) && tree.box(node)) {
        const path = lineage(tree, node);
        const [, parent] = path;
        const whole = parent && tree.role(node) === "txt" && fold(textOf(tree, parent, { limit })) === text;
        const depth = path.findIndex((around) => CONTROLS.has(tree.role(around)));
        const control = path[depth];
        const own = control && !path.slice(0, depth).some((inner) => isPopup(tree, inner, control));
        found.push(own ? control : whole ? parent : node);
      } else if (text.length < limit) continue;
    }
    settled.add(tree.parent(node));
  }
  return [...new Set(found)];
}

function byName<N extends object>(
  search: Search<N>,
  nodes: N[],
  role: string | undefined,
  words: string,
  whole: boolean,
): N[][] {
  const { tree, need } = search;
  const passes = (text: string): boolean => (whole ? text === words : hasPart(text, words));
  const acts = need === "click" || need === "hover";
  const named = nodes.filter((node) => {
    const own = tree.role(node);
    const fits = role ? roleFits(role, own) : own && own !== "txt" && (!acts || CONTROLS.has(own) || own === "img");
    return fits && role !== "txt" && takesAction(search, node);
  });
  const names = named.map((node) => fold(tree.name(node)));
  const exact = named.filter((_node, index) => passes(names[index] as string));
  const byOwnName = exact.length
    ? exact
    : named.filter((_node, index) => bareLabel(names[index] as string) === bareLabel(words));
  // A part of a name is no stronger a match than a part of a text.
  if (byOwnName.length && (whole || role)) return [innermost(tree, byOwnName)];
  if (role && role !== "txt") {
    const texts = (node: N): string[] =>
      CONTROLS.has(role) || NOTICES.has(role) || !GROUPS.has(role)
        ? [textOf(tree, node, { limit: TEXT_SLACK * 10 }), ...cellsOf(tree, node)]
        : cellsOf(tree, node);
    return [
      [],
      innermost(
        tree,
        named.filter((node) => texts(node).some((text) => passes(fold(text)))),
      ),
    ];
  }
  const shown = need === "fill" || need === "upload" ? [] : byText(tree, nodes, words, passes);
  return [[], innermost(tree, [...byOwnName, ...shown])];
}

/** The rows or groups, of any role or none, that have these words as one whole cell. */
function groupsShowing<N extends object>(tree: Tree<N>, nodes: N[], words: string): N[] {
  return byText(tree, nodes, words, (text) => text === words).flatMap((node) => {
    const around = GROUPS.has(tree.role(node)) || tree.repeats(node) ? { node, cells: cellsOf(tree, node) } : undefined;
    const group =
      around && everyNode(tree, node).some((inner) => CONTROLS.has(tree.role(inner)) && inner !== node)
        ? around
        : groupOf(tree, node);
    return group?.cells.some((cell) => fold(cell) === words) ? [group.node] : [];
  });
}

/** Each tier's matches, found only when the stronger ones have none. */
function* tiers<N extends object>(
  search: Search<N>,
  selector: Selector,
  within: (node: N) => boolean,
): Generator<Matches<N>> {
  const { tree, need } = search;
  const { name, pin } = selector;
  const role = selector.role && canonicalRole(selector.role);
  const usable = (node: N | undefined): N[] => {
    const inner = node && unwrap(search, node);
    return inner && within(inner) && (need === "upload" ? takesAction(search, inner) : tree.box(inner)) ? [inner] : [];
  };
  if (name && !role) {
    const tagged = [...tree.tagged(name)];
    for (const tier of [TIER.action, TIER.testId]) {
      yield { tier, nodes: tagged.filter((node) => tree.ids(node)[tier] === name).flatMap(usable) };
    }
    // An id names its element even while that is hidden: a namesake is another thing.
    if (need && tagged.some((node) => tree.ids(node).includes(name) && within(node))) return;
  }
  if (pin || selector.focused)
    return yield { tier: TIER.pin, nodes: usable(pin ? search.pinned(pin) : tree.focused()) };
  if (name === undefined && !role) return yield { tier: TIER.pin, nodes: [tree.root()] };

  const words = fold(name ?? "");
  const nodes = [...tree.candidates(bareLabel(words))].filter(within);
  const ofRole = (wanted: string, among: N[]): N[] =>
    among.filter((node) => roleFits(wanted, tree.role(node)) && takesAction(search, node));
  if (!words)
    return yield { tier: TIER.name, nodes: role ? ofRole(role, nodes).filter((node) => !tree.name(node)) : [] };
  const [named = [], shown = []] = byName(search, nodes, role, words, true);
  const holders = (found: N[]): N[] =>
    need === "scope" && !role
      ? found.filter(
          (node) =>
            GROUPS.has(tree.role(node)) || !/^(|txt|cell|heading|link|btn|checkbox|.*header)$/.test(tree.role(node)),
        )
      : found;
  yield { tier: TIER.name, nodes: holders(named) };
  if (need === "scope" && !role) yield { tier: TIER.text, nodes: groupsShowing(tree, nodes, words) };
  else yield { tier: TIER.text, nodes: shown };
  // A field may be named by text that lies further from it than `candidates` looks.
  if (need === "fill")
    yield {
      tier: TIER.text,
      nodes: byName(search, [...tree.candidates("")].filter(within), role, words, true)[0] ?? [],
    };
  // Many lists are built of plain boxes, which a person still calls rows.
  if (need === "scope" && role && GROUPS.has(role)) {
    yield {
      tier: TIER.role,
      nodes: groupsShowing(tree, nodes, words).filter((node) => /^(|row|listitem|article)$/.test(tree.role(node))),
    };
  }
  if (!role && name && ROLES.has(name)) {
    yield { tier: TIER.role, nodes: ofRole(canonicalRole(name), [...tree.candidates("")].filter(within)) };
  }
  if (!need) yield { tier: TIER.part, nodes: byName(search, nodes, role, words, false).flat() };
}

function preferring<N>(nodes: N[], test: (node: N) => boolean): N[] {
  const kept = nodes.length > 1 ? nodes.filter(test) : nodes;
  return kept.length ? kept : nodes;
}

/** The visible nodes that a selector names and that can take the action, in the tree's order. `nth` is not applied. */
export function match<N extends object>(search: Search<N>, selector: Selector): Matches<N> {
  const { tree, need } = search;
  const scopes = selector.in && new Set(match({ ...search, need: "scope" }, selector.in).nodes);
  const within = (node: N): boolean => !scopes || lineage(tree, node).some((around) => scopes.has(around));
  if (scopes?.size === 0) return { tier: TIER.none, nodes: [] };
  for (let { tier, nodes } of tiers(search, selector, within)) {
    // A styled field is often folded away behind what is drawn for it.
    nodes = nodes.filter((node) => FILLABLE.has(tree.role(node)) || !isFoldedAway(tree, node));
    if (!nodes.length) continue;
    if (need && nodes.length > 1) {
      const modal = tree.modal();
      nodes = preferring([...new Set(nodes)], (node) => !modal || lineage(tree, node).includes(modal));
      const operates = (need === "click" || need === "fill") && !selector.nth;
      nodes = preferring(nodes, (node) => !operates || !tree.facts(node).disabled);
    }
    return { tier, nodes };
  }
  return { tier: TIER.none, nodes: [] };
}
