import type { Box, Point } from "../elements/geometry.ts";
import { everyNode, type Facts, type Layout, type Tree } from "../elements/tree.ts";
import { boxOf, elementAt, isMoving } from "./boxes.ts";
import { candidatesOf } from "./candidates.ts";
import { standsFor } from "./faces.ts";
import { factsOf } from "./facts.ts";
import { ICON } from "./icons.ts";
import { veiledModal } from "./layers.ts";
import { nameOf } from "./names.ts";
import {
  activeElement,
  childrenOf,
  closest,
  elementOf,
  FIELDS,
  IGNORED,
  is,
  isElement,
  labelsOf,
  matches,
  parentOf,
  rootsOf,
} from "./nodes.ts";
import { roleOf } from "./roles.ts";
import { isVirtual } from "./scrolling.ts";
import { isSecret } from "./secret-fields.ts";
import { styleOf } from "./styles.ts";

export interface DomOptions {
  /** A CSS selector for fields that hold secrets, besides password fields and those with `data-action-secret`. */
  secretFields?: string;
  /** Our input passes through what the host hides from us, as synthetic events can. */
  seeThrough?: boolean;
}

const ID_ATTRIBUTES = ["data-action", "data-testid"];
/** What changes the screen without changing the DOM. */
const EVENTS = ["input", "change", "scroll", "transitionend", "animationend", "toggle", "popstate", "hashchange"];
const INLINE: Layout = { flow: "inline" };

/** One document, with its open shadow roots, as a `Tree`. */
export class DomTree implements Tree<Node> {
  readonly document: Document;
  readonly options: DomOptions;
  /** The roots as they were when last searched for. */
  knownRoots: (Document | ShadowRoot)[];
  #rootsAreFresh = false;
  /** Looking for an ignored ancestor is worth it only where there is such an element. */
  #anyIgnored = true;

  constructor(document: Document, options: DomOptions = {}) {
    this.document = document;
    this.options = options;
    this.knownRoots = [document];
  }

  /** Attaching a shadow root raises no event, so they are searched for again in each task that asks. */
  get roots(): (Document | ShadowRoot)[] {
    if (!this.#rootsAreFresh) {
      this.knownRoots = rootsOf(this.document);
      this.#rootsAreFresh = true;
      this.#anyIgnored = this.knownRoots.some((root) => root.querySelector(IGNORED));
      queueMicrotask(() => {
        this.#rootsAreFresh = false;
        this.#anyIgnored = true;
      });
    }
    return this.knownRoots;
  }

  all(selector: string): HTMLElement[] {
    return this.roots
      .flatMap((root) => [...root.querySelectorAll<HTMLElement>(selector)])
      .filter((node) => !this.#ignored(node));
  }

  root(): Node {
    return this.document.documentElement ?? this.document;
  }

  parent(node: Node): Node | undefined {
    return parentOf(node);
  }

  children(node: Node): Node[] {
    return childrenOf(node);
  }

  tagged(id?: string): Node[] {
    return this.all(
      ID_ATTRIBUTES.map((name) => (id === undefined ? `[${name}]` : `[${name}="${CSS.escape(id)}"]`)).join(),
    );
  }

  candidates(words: string): Node[] {
    return words && !words.endsWith(ICON) ? candidatesOf(this.root(), this.roots, words) : everyNode(this);
  }

  ids(node: Node): (string | null)[] {
    return isElement(node) ? ID_ATTRIBUTES.map((name) => node.getAttribute(name)) : [];
  }

  role(node: Node): string {
    return isElement(node) ? roleOf(node) : node.nodeType === 3 ? "txt" : "";
  }

  name(node: Node): string {
    if (isElement(node)) return nameOf(this, node);
    const editor = node.parentElement?.closest("[contenteditable]");
    if (editor && isSecret(editor, this.options.secretFields)) return "•••";
    const text = node.nodeValue ?? "";
    const collapsed = text.replace(/[ \t\r\n]+/g, " ");
    return collapsed !== text && /^(pre|break)/.test(styleOf(elementOf(node)).whiteSpace) ? text : collapsed;
  }

  layout(node: Node): Layout | undefined {
    if (!isElement(node))
      return node.nodeType === 3 && styleOf(elementOf(node)).visibility === "visible" ? INLINE : undefined;
    const style = styleOf(node);
    const { display } = style;
    if (display === "none") return is(node, "input") && boxOf(node) ? INLINE : undefined;
    if (node.hasAttribute("data-action-ignore")) return undefined;
    if (display === "inline" || display === "contents") return is(node, "br") ? { flow: "block" } : INLINE;
    return {
      flow: display === "table-cell" ? "cell" : display.startsWith("inline") ? "inline" : "block",
      clips: style.overflow !== "visible" && !is(node, "body") && node !== this.root(),
      floats: /^(fixed|absolute)$/.test(style.position),
    };
  }

  box(node: Node): Box | undefined {
    return node === this.root() ? this.viewport() : this.#ignored(node) ? undefined : boxOf(node);
  }

  facts(node: Node): Facts {
    const facts = node === this.document ? {} : factsOf(this, elementOf(node), this.options.secretFields);
    return isElement(node)
      ? facts
      : { danger: facts.danger, dangerousForm: facts.dangerousForm, disabled: facts.disabled };
  }

  repeats(node: Node): boolean {
    const { previousElementSibling: before, nextElementSibling: after, localName, classList } = node as Element;
    return (
      isElement(node) &&
      [before, after].some((other) => other?.localName === localName && other.classList[0] === classList[0])
    );
  }

  moving(node: Node): boolean {
    return isMoving(node);
  }

  hit(at: Point, sought?: Node): Node | undefined {
    const element = elementAt(this.document, at, this.options.seeThrough);
    const label = closest(element, "label,a[href],button");
    const control =
      is(label, "label") &&
      element &&
      !(sought && label.contains(sought) && sought.contains(element)) &&
      !matches(element, FIELDS)
        ? (label.control as HTMLInputElement | null)
        : null;
    return closest(element, IGNORED) ?? (control && control.type !== "file" ? control : element);
  }

  standsFor(over: Node, node: Node): boolean {
    return !closest(over, IGNORED) && standsFor(over as HTMLElement, elementOf(node));
  }

  virtual(node: Node): boolean {
    return isVirtual(node as Element);
  }

  reveal(node: Node): void {
    const element = elementOf(node);
    const shown = element.checkVisibility() ? element : (labelsOf(element)[0] ?? element);
    shown.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  }

  focused(): Node | undefined {
    const active = activeElement(this.document);
    return is(active, "body") || is(active, "iframe") ? undefined : active;
  }

  modal(): Node | undefined {
    return this.all("dialog:modal,[aria-modal=true]").findLast((dialog) => boxOf(dialog)) ?? veiledModal(this.document);
  }

  viewport(): Box {
    const { innerWidth = 0, innerHeight = 0 } = this.document.defaultView ?? {};
    return { x: 0, y: 0, width: innerWidth, height: innerHeight };
  }

  page(): { url: string; title: string; origin: string } {
    const { URL: url, title, defaultView } = this.document;
    return { url, title, origin: url.startsWith("file:") ? "file://" : (defaultView?.origin ?? "null") };
  }

  onChange(wake: () => void): () => void {
    const { defaultView: window } = this.document;
    const ours = (target: unknown): boolean => !!(target as Node).nodeType && !!closest(target as Node, IGNORED);
    const observer = new MutationObserver((records) => records.some((record) => !ours(record.target)) && wake());
    const listener = (event: Event): unknown => ours(event.target) || wake();
    for (const root of this.knownRoots)
      observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    for (const type of EVENTS) window?.addEventListener(type, listener, true);
    return (): void => {
      observer.disconnect();
      for (const type of EVENTS) window?.removeEventListener(type, listener, true);
    };
  }

  #ignored(node: Node): boolean {
    return this.#anyIgnored && !!closest(node, IGNORED);
  }
}
