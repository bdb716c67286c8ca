import { show } from "../language/strings.ts";
import { isPlainWord } from "../language/targets.ts";
import { ChangeWatch } from "./change-watch.ts";
import { checkHolds } from "./checks.ts";
import { durableTarget } from "./durable.ts";
import { overlap, pointIn } from "./geometry.ts";
import { listTree } from "./listing.ts";
import { match, type Search, TIER } from "./matching.ts";
import { nearMisses } from "./near-misses.ts";
import type { Answer, Described, Listing, ListQuery, Match, Pin, Query, View } from "./queries.ts";
import { describeNode, labelOf, ready } from "./readiness.ts";
import { CONTROLS, FILLABLE, GROUPS } from "./roles.ts";
import { rowsOf } from "./rows.ts";
import { groupText, textOf } from "./text.ts";
import { lineage, type Tree } from "./tree.ts";

const MAX_MATCHES = 8;
const MAX_ID_CHARS = 60;
/** An id begins its line of a listing, where these would read as a variable, or as a line of ours. */
const NO_HANDLE = /^(\$|FAILED$|page$)|:$/;
/** After a question that took longer than this, the next waits as long again, to leave the page its share. */
const SLOW_MS = 8;

/** Answers questions about one tree. It runs beside that tree, and gives only JSON. */
export class Probe<N extends object> implements View {
  readonly id: string;
  readonly tree: Tree<N>;
  readonly changes: ChangeWatch;
  owner?: Pin;
  readonly #keys = new WeakMap<N, number>();
  readonly #nodes = new Map<number, WeakRef<N>>();
  readonly #collected = new FinalizationRegistry<number>((key) => this.#nodes.delete(key));
  #lastKey = 0;
  #cost = 0;

  constructor(tree: Tree<N>, id: string) {
    this.tree = tree;
    this.id = id;
    this.changes = new ChangeWatch((wake) => tree.onChange(wake));
  }

  keyOf(node: N): number {
    let key = this.#keys.get(node);
    if (!key) {
      key = ++this.#lastKey;
      this.#keys.set(node, key);
      this.#nodes.set(key, new WeakRef(node));
      this.#collected.register(node, key);
    }
    return key;
  }

  /** The node with this key, if it is still in the tree. */
  nodeOf(key: number): N | undefined {
    const node = this.#nodes.get(key)?.deref();
    return node && lineage(this.tree, node).at(-1) === this.tree.root() ? node : undefined;
  }

  async ask(query: Query): Promise<Answer> {
    if (query.after !== undefined) {
      if (this.#cost > SLOW_MS) await new Promise((resolve) => setTimeout(resolve, this.#cost));
      await this.changes.passed(query.after);
    }
    const start = performance.now();
    const answer = this.answer(query);
    this.#cost = performance.now() - start;
    return answer;
  }

  answer(query: Query): Answer {
    const { tree, changes } = this;
    const { selector, need, op } = query;
    const answer: Answer = {
      version: changes.version,
      changed: changes.changedSinceMark,
      tier: TIER.none,
      count: 0,
      matches: [],
      origin: tree.page().origin,
      viewport: tree.viewport(),
    };
    changes.listen();
    if (!selector) return answer;
    const search: Search<N> = { tree, need, pinned: (pin) => this.#pinned(pin, answer) };
    const property = this.#property(query);
    if (property)
      return {
        ...answer,
        tier: this.owner ? TIER.none : TIER.pin,
        count: 1,
        matches: [property],
        holding: Number(property.holds),
      };

    let { tier, nodes } = match(search, selector);
    Object.assign(answer, { tier, count: nodes.length });
    if (selector.nth) nodes = nodes.filter((_node, index) => index + 1 + (query.skip ?? 0) === selector.nth);
    const holds = (outer: N): boolean => GROUPS.has(tree.role(outer)) || tree.repeats(outer);
    if (query.holder) nodes = nodes.map((node) => lineage(tree, node).find(holds) ?? node);
    const holding = new Set(nodes.filter((node) => this.#holds(node, query)));
    answer.holding = holding.size;
    const first = [...new Set([...holding, ...nodes])].slice(0, need || op ? MAX_MATCHES : 1);
    answer.matches = first.map((node): Match => {
      const found: Match = { ...this.#describe(node), holds: holding.has(node) };
      if (need && nodes.length === 1 && !query.glance)
        Object.assign(found, ready(tree, node, need, found.facts, query.at));
      if ((need && nodes.length > 1) || found.facts.danger || found.facts.dangerousForm)
        found.group = groupText(tree, node);
      found.box = tree.box(node);
      // Text for screen readers alone is a speck, wherever it is.
      if (!need && found.box && found.box.height > 2) found.offScreen = !overlap(found.box, answer.viewport);
      found.point ??= found.box && pointIn(found.box);
      if (query.read === "rows") found.content = rowsOf(tree, node);
      else if (query.read || (op && !found.holds)) found.content = this.#content(node, query.read ? undefined : 2000);
      if (query.durable && need && nodes.length === 1) found.durable = durableTarget(search, node);
      return found;
    });
    if (query.explain && !answer.count) answer.hint = nearMisses(search, selector);
    return answer;
  }

  async list(query: ListQuery): Promise<Listing> {
    const { tree } = this;
    const owners = new Map<string, N[]>();
    for (const node of tree.tagged()) {
      for (const id of new Set(tree.ids(node))) {
        if (id && !owners.has(id)) owners.set(id, []);
        if (id && tree.box(node)) owners.get(id)?.push(node);
      }
    }
    const sole = new Map<N, string>();
    for (const [id, [node, other]] of owners) {
      const usable = node && !other && id.length < MAX_ID_CHARS && isPlainWord(id) && !NO_HANDLE.test(id);
      if (usable && (!sole.has(node) || tree.ids(node)[0] === id)) sole.set(node, id);
    }
    const from = (query.pin && this.nodeOf(query.pin.key)) ?? tree.root();
    const groups = new Map<N, string[]>();
    const describe = (node: N): Described => {
      const id = sole.get(node);
      return {
        ...this.#describe(node),
        id,
        group: id || !CONTROLS.has(tree.role(node)) ? undefined : groupText(tree, node, groups),
      };
    };
    return {
      ...tree.page(),
      ...listTree(tree, from, query, { describe, soleId: (node) => sole.get(node) }),
      ids: [...owners.keys()],
    };
  }

  #describe(node: N): Described {
    const { tree } = this;
    const role = tree.role(node);
    const name = FILLABLE.has(role) || node === tree.root() ? tree.name(node) : labelOf(tree, node);
    return { key: this.keyOf(node), role: role || "txt", name, facts: tree.facts(node) };
  }

  #content(node: N, limit?: number): string {
    const { value, checked } = this.tree.facts(node);
    const state =
      checked === undefined || !FILLABLE.has(this.tree.role(node)) ? undefined : checked === true ? "on" : "off";
    return state ?? value ?? (textOf(this.tree, node, { limit }) || this.tree.name(node));
  }

  #holds(node: N, { op, value = "" }: Query): boolean {
    return !op || checkHolds(op, value, this.tree.facts(node), () => this.#content(node));
  }

  /** `url` and `title` name the page's own, unless an element has that id. */
  #property({ selector, need, read, op, value = "" }: Query): Match | undefined {
    const name = selector?.name;
    if ((name !== "url" && name !== "title") || selector?.role || selector?.in || (need && !read)) return undefined;
    if ([...this.tree.tagged(name)].some((node) => this.tree.ids(node).includes(name))) return undefined;
    const content = this.tree.page()[name];
    return { key: 0, role: name, name: content, facts: {}, content, holds: checkHolds(op, value, {}, () => content) };
  }

  #pinned(pin: Pin, answer: Answer): N | undefined {
    if (pin.view !== this.id) return undefined;
    const { tree } = this;
    const node = this.nodeOf(pin.key);
    const now = node && pin.role !== undefined ? this.#describe(node) : undefined;
    if (!node) answer.stale = "is gone";
    else if (now && tree.box(node) && (now.role !== pin.role || now.name !== pin.name))
      answer.stale = `is now ${describeNode(tree, node)}`;
    else if (now && tree.box(node) && pin.group !== undefined) {
      const group = groupText(tree, node);
      const namesakes = (): N[] =>
        match({ tree, need: "show", pinned: () => undefined }, { role: now.role, name: now.name }).nodes;
      if (group !== pin.group && (pin.shared || namesakes().length > 1)) answer.stale = `is now in ${show(group)}`;
    }
    return answer.stale ? undefined : node;
  }
}
