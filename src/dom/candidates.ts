import { HINTS, NEARBY_LEVELS } from "./names.ts";
import { childrenOf, FIELDS, is, matches, parentOf } from "./nodes.ts";

const NAMING = ["aria-label", "alt", ...HINTS];
const INPUT_NAMING = ["value", "name", "type"];
/** An element that holds more than this is no wrapper of a field. */
const MAX_WRAPPED = 1000;
const LONG_TEXT = 200;
const NAMED = `${NAMING.map((name) => `[${name}]`)},[aria-labelledby],input,select,textarea`;
const UNLABELLED = `${FIELDS},[role=checkbox],[role=switch],[role=radio],[role=combobox],[role=slider],[role=textbox]`;

/** The nodes that could give an element a name or text with this word in it. No style is read and no name computed. */
function seedsOf(roots: (Document | ShadowRoot)[], word: string): Node[] {
  const seeds: Node[] = [];
  // A plain word needs no folding of each text that it is sought in.
  const plain = /^[a-z\d]+$/.test(word) && new RegExp(word, "i");
  const holds = (text: string | null): boolean =>
    !!text && (plain ? plain.test(text) : text.toLowerCase().normalize().includes(word));
  for (const root of roots) {
    const walker = (root.ownerDocument ?? root).createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const text = (node as Text).data;
      if (text.length > LONG_TEXT && /^(script|style)$/.test(node.parentElement?.localName ?? "")) continue;
      // The word may go on in the next node, as in <b>S</b>ave.
      const tail =
        word.includes(text.slice(-1).toLowerCase()) && /\S*$/.exec(text.slice(-word.length))?.[0].toLowerCase();
      if (holds(text) || (tail && word.startsWith(tail))) seeds.push(node);
    }
    if (plain) {
      const having = (name: string): string => `[${name}*="${word}" i]`;
      const selector = `${NAMING.map(having)},[aria-labelledby],:is(input,select,textarea):is(${INPUT_NAMING.map(having)})`;
      for (const element of root.querySelectorAll(selector)) seeds.push(element);
      continue;
    }
    for (const element of root.querySelectorAll(NAMED)) {
      const names = matches(element, "input,select,textarea") ? [...NAMING, ...INPUT_NAMING] : NAMING;
      if (element.hasAttribute("aria-labelledby") || names.some((name) => holds(element.getAttribute(name))))
        seeds.push(element);
    }
  }
  return seeds;
}

/** `Tree.candidates` for the DOM: the seeds, the fields that they may name, and all that is around these. */
export function candidatesOf(top: Node, roots: (Document | ShadowRoot)[], words: string): Node[] {
  const marked = new Set<Node>();
  const searched = new Set<Node>();
  const mark = (node: Node | null | undefined): void => {
    for (let at = node; at && !marked.has(at); at = parentOf(at)) marked.add(at);
  };
  // A slider may have two handles, and a custom control comes after the hidden field that it stands for.
  const markFields = (holder: Element): void => {
    if (!holder.getElementsByTagName("*")[MAX_WRAPPED])
      [...holder.querySelectorAll(UNLABELLED)].slice(0, 3).forEach(mark);
  };
  const longest = words.split(" ").reduce((best, word) => (word.length > best.length ? word : best));
  for (const seed of seedsOf(roots, longest)) {
    mark(seed);
    let beside = seed;
    for (let level = 0, around = parentOf(seed); around; level++, beside = around, around = parentOf(around)) {
      if (is(around, "label") && around.control) {
        mark(around.control);
        // A custom select that stands in for a native one comes right after it.
        mark(around.control.nextElementSibling?.querySelector(UNLABELLED));
        break;
      }
      if (level > NEARBY_LEVELS) continue;
      const { previousElementSibling: before, nextElementSibling: after } = beside as Element;
      for (const field of [before, after, is(after, "br") ? after.nextElementSibling : null])
        if (field && matches(field, UNLABELLED)) mark(field);
        else if (field && field.childElementCount < 9) markFields(field);
      if (!searched.has(around) && around.childElementCount < 20) markFields(around);
      searched.add(around);
    }
  }
  const nodes: Node[] = [];
  const visit = (node: Node): void => {
    for (const child of childrenOf(node)) if (marked.has(child)) visit(child);
    nodes.push(node);
  };
  if (marked.has(top)) visit(top);
  return nodes;
}
