import { type Box, hangsFrom, type Point } from "./geometry.ts";

/** An element's state. Absent means no, or not applicable. */
export interface Facts {
  /** Of a secret field: a mask if it has a value, never the value. */
  value?: string;
  /** The submitted value of a chosen option, where `value` is its label. */
  code?: string;
  checked?: boolean | "mixed";
  expanded?: boolean;
  selected?: boolean;
  disabled?: boolean;
  readonly?: boolean;
  required?: boolean;
  invalid?: boolean;
  focused?: boolean;
  /** A password field, or one that the host named. */
  secret?: boolean;
  /** Activating it needs the host's confirmation. */
  danger?: boolean;
  /** Submitting its form needs the host's confirmation. */
  dangerousForm?: boolean;
  /** The kind of value that it takes, where that is not plain text: `date`, `time`, `number`, `file`… */
  type?: string;
  /** The labels of a list's choices. */
  options?: string[];
}

/** How a node that is rendered takes part in the text and the screen. */
export interface Layout {
  flow: "inline" | "block" | "cell";
  /** It hides what lies outside its box. */
  clips?: boolean;
  /** It is not clipped by the nodes around it. */
  floats?: boolean;
}

/**
 * What a surface shows, read synchronously and lazily. What the host hides from us is not in it at all. A run of text
 * is a leaf whose role is `txt` and whose name is the text. An embedded document is a leaf whose role is `frame`.
 */
export interface Tree<N extends object> {
  root(): N;
  /** Nothing for the root, and for a node that has been removed. */
  parent(node: N): N | undefined;
  children(node: N): Iterable<N>;
  /** The nodes with this id, or with any id. A superset will do. */
  tagged(id?: string): Iterable<N>;
  /**
   * A cheap superset of the nodes whose name or text holds these folded words, and of the nodes around them. With no
   * words, every node. Children come before their parents.
   */
  candidates(words: string): Iterable<N>;
  /** Its ids, the stronger first. A kind of id that it lacks is a gap in the list. */
  ids(node: N): (string | null | undefined)[];
  /** One of the language's roles in its short form (see `canonicalRole`), or "" for plain layout. */
  role(node: N): string;
  /** Names are costly: ask last. */
  name(node: N): string;
  /** Nothing if neither it nor anything in it is rendered. */
  layout(node: N): Layout | undefined;
  /** Nothing unless it is visible, on screen or off. */
  box(node: N): Box | undefined;
  facts(node: N): Facts;
  /** Whether it is one of several alike siblings, as the rows of a list with no roles are. */
  repeats(node: N): boolean;
  /** Whether an animation is carrying it. */
  moving(node: N): boolean;
  /** The node that input at this point would go to. A label stands for its control, unless it is itself `sought`. */
  hit(at: Point, sought?: N): N | undefined;
  /** Whether something that lies over a node is drawn as part of it, and so is no cover. */
  standsFor?(over: N, node: N): boolean;
  /** Whether it draws only those of its rows that are in view. */
  virtual?(node: N): boolean;
  /** How many controls a node holds that lies far off screen, if nothing in it can be on screen or is a notice. */
  skim?(node: N): number | undefined;
  /** Scrolls it to the middle of the screen. */
  reveal(node: N): void;
  focused(): N | undefined;
  /** The dialog that blocks everything outside it. */
  modal(): N | undefined;
  viewport(): Box;
  /** `origin` is what a secret is bound to: a web origin, or an app's name. */
  page(): { url: string; title: string; origin: string };
  onChange(wake: () => void): () => void;
}

/** A node and the nodes around it, innermost first. */
export function lineage<N extends object>(tree: Tree<N>, node: N): N[] {
  const line: N[] = [];
  for (let at: N | undefined = node; at; at = tree.parent(at)) line.push(at);
  return line;
}

/** Every node, children before their parents: `candidates` for a tree that has no cheaper way. */
export function everyNode<N extends object>(tree: Tree<N>, from: N = tree.root(), nodes: N[] = []): N[] {
  for (const child of tree.children(from)) everyNode(tree, child, nodes);
  nodes.push(from);
  return nodes;
}

/** Whether a node is a list or menu that the control around it has opened. */
export function isPopup<N extends object>(tree: Tree<N>, node: N, control: N): boolean {
  return !!tree.layout(node)?.floats && hangsFrom(tree.box(node), tree.box(control));
}

/** Whether something around a node has shrunk to nothing and hides it, as a closed panel does. */
export function isFoldedAway<N extends object>(tree: Tree<N>, node: N): boolean {
  for (let at: N | undefined = node; at; at = tree.parent(at)) {
    const { clips, floats } = tree.layout(at) ?? {};
    if (clips && !tree.box(at)) return true;
    if (floats) break;
  }
  return false;
}
