import type { Box, Point } from "../../src/elements/geometry.ts";
import { createInspector } from "../../src/elements/inspector.ts";
import type { Found, Inspector } from "../../src/elements/queries.ts";
import { CONTROLS } from "../../src/elements/roles.ts";
import { everyNode, lineage } from "../../src/elements/tree.ts";
import { chooseOption, isToggle, toggleState, tookValue } from "../../src/elements/values.ts";
import { type Clock, systemClock } from "../../src/runtime/clock.ts";
import type { Handlers } from "../../src/runtime/context.ts";
import { CommandError } from "../../src/runtime/errors.ts";
import { Listeners } from "../../src/runtime/events.ts";
import type { Action, Outcome, Permit, RawInput, Surface, SurfaceEvent } from "../../src/runtime/surface.ts";
import { type MemoryNode, MemoryTree } from "./memory-tree.ts";

/** One input that was delivered. `text` is a short form: `down a`, `up left`, `move 10,20`, `click save`. */
export interface Logged {
  at: number;
  text: string;
  input: RawInput | Action;
}

function label(node: MemoryNode): string {
  return node.id ?? node.testId ?? node.name ?? node.role ?? "page";
}

function describe(input: RawInput): string {
  if (input.kind === "text") return `type ${input.text}`;
  if ("down" in input) return `${input.down ? "down" : "up"} ${input.kind === "key" ? input.key : input.button}`;
  return `${input.kind}${"relative" in input && input.relative ? " by" : ""} ${input.x},${input.y}`;
}

/** A surface over a `MemoryTree`. Input changes the nodes as it would change a page's, and is logged. */
export class MemorySurface implements Surface {
  readonly kind = "memory";
  readonly tree: MemoryTree;
  readonly home: string;
  readonly log: Logged[] = [];
  /** The keys and buttons that are down, as `key a` and `button left`. */
  readonly down = new Set<string>();
  /** What `navigate` shows, by path. Any other page is empty. */
  readonly pages: Record<string, () => (MemoryNode | string)[]> = {};
  /** Called before each input takes effect. It may throw, or take time. */
  beforeInput?: (input: RawInput | Action) => void | Promise<void>;
  pixels?: (region: Box) => Promise<Uint8Array>;
  closed = false;
  readonly find: Inspector["find"];
  readonly until: Inspector["until"];
  readonly list: Inspector["list"];
  readonly handlers: Handlers = {
    navigate: ({ path }) => {
      const url = new URL(path, this.tree.url);
      this.#probe.changes.mark();
      this.tree.url = url.href;
      this.tree.replace(this.pages[url.pathname]?.() ?? []);
    },
  };
  readonly #clock: Clock;
  readonly #probe;
  readonly #listeners = new Listeners<(event: SurfaceEvent) => void>();
  #pointer: Point = { x: 0, y: 0 };
  /** The field whose whole text is selected. */
  #selected: MemoryNode | undefined;
  #pressed: MemoryNode | undefined;

  constructor(content: MemoryTree | (MemoryNode | string)[] = [], clock: Clock = systemClock) {
    this.tree = content instanceof MemoryTree ? content : new MemoryTree(content);
    this.home = this.tree.page().origin;
    this.#clock = clock;
    const inspector = createInspector(this.tree);
    const { probe } = inspector;
    // A probe rests in real time after a slow answer, during which a fake clock would run on.
    probe.ask = async (query) => {
      if (query.after !== undefined) await probe.changes.passed(query.after);
      return probe.answer(query);
    };
    this.#probe = probe;
    this.find = inspector.find.bind(inspector);
    this.until = inspector.until.bind(inspector);
    this.list = inspector.list.bind(inspector);
  }

  /** The log in its short form. */
  get inputs(): string[] {
    return this.log.map(({ text }) => text);
  }

  /** The log with times, as `50 up a`. */
  get timeline(): string[] {
    return this.log.map(({ at, text }) => `${Math.round(at * 100) / 100} ${text}`);
  }

  async act(on: Found, action: Action, permit: Permit): Promise<Outcome> {
    await this.beforeInput?.(action);
    const { tree } = this;
    const node = this.#probe.nodeOf(on.key);
    if (!node) throw new CommandError("stale", `${on.role} "${on.name}" is gone`);
    if (action.kind !== "scroll") this.#guard(node, permit, action.kind === "submit");
    this.#probe.changes.mark();
    this.#record(`${action.kind} ${label(node)}${action.kind === "fill" ? ` ${action.value}` : ""}`, action);
    if (action.kind === "click" || action.kind === "hover") this.#pointer = on.point ?? this.#pointer;
    switch (action.kind) {
      case "click":
        for (let count = 0; count < action.count && action.button === "left"; count++) this.#click(node);
        break;
      case "focus":
        tree.focus(node);
        break;
      case "submit":
        if (!this.#submit(node)) throw new CommandError("failed", `${label(node)} is not in a form`);
        break;
      case "fill":
        return this.#fill(node, action.value, action.choose);
      case "upload":
        this.#change(node, { value: action.files.join(", ") });
        break;
      case "scroll": {
        const step = tree.screen.height * action.pages;
        const to = { up: tree.scrollY - step, down: tree.scrollY + step, top: 0 }[action.direction as string];
        if (to !== undefined) tree.scrollY = Math.max(0, to);
        else tree.reveal(action.direction === "bottom" ? (tree.children(node).at(-1) ?? node) : node);
      }
    }
    return {};
  }

  async input(events: RawInput[], permit: Permit): Promise<Outcome> {
    const outcome: Outcome = {};
    if (!permit.trailing) this.#probe.changes.mark();
    for (const event of events) {
      if (this.beforeInput) await this.beforeInput(event);
      const focused = this.tree.focused();
      const types = event.kind === "text" || (event.kind === "key" && event.down);
      const typed = types ? this.#typedBy(event) : "";
      const target = types ? focused : event.kind === "button" && event.down ? this.tree.hit(this.#pointer) : undefined;
      if (target) this.#guard(target, permit, typed.includes("\n") && target.role !== "btn");
      this.#record(describe(event), event);
      if (typed && focused?.facts?.secret) outcome.secret = true;
      if (focused) for (const character of typed) this.#type(focused, character);
      if (event.kind === "key" && event.down) this.#shortcut(event.key, focused);
      if (event.kind === "move") {
        const from = event.relative ? this.#pointer : { x: 0, y: 0 };
        this.#pointer = { x: from.x + event.x, y: from.y + event.y };
      } else if ("down" in event) {
        this.down[event.down ? "add" : "delete"](event.kind === "key" ? `key ${event.key}` : `button ${event.button}`);
        if (event.kind !== "button" || event.button !== "left") continue;
        if (!event.down && this.#pressed && this.#pressed === this.tree.hit(this.#pointer)) this.#click(this.#pressed);
        this.#pressed = target;
      }
    }
    return outcome;
  }

  pointer(): Point {
    return this.#pointer;
  }

  async settle(): Promise<void> {}

  onEvent(listener: (event: SurfaceEvent) => void): () => void {
    return this.#listeners.on(listener);
  }

  emit(event: SurfaceEvent): void {
    for (const listener of this.#listeners) listener(event);
  }

  async close(): Promise<void> {
    this.closed = true;
    this.#probe.changes.close();
  }

  #record(text: string, input: RawInput | Action): void {
    this.log.push({ at: this.#clock.now(), text, input });
  }

  #guard(node: MemoryNode, { danger }: Permit, submits: boolean): void {
    const facts = this.tree.facts(node);
    if (!(facts.danger || (submits && facts.dangerousForm)) || danger === "all") return;
    if (danger.some(({ key }) => lineage(this.tree, node).includes(this.#probe.nodeOf(key) as MemoryNode))) return;
    throw new CommandError("refused", `${label(node)} is marked as dangerous, and the input was not confirmed`);
  }

  #typedBy(event: RawInput): string {
    if (event.kind !== "key") return event.kind === "text" ? event.text : "";
    if (["ctrl", "alt", "meta"].some((modifier) => this.down.has(`key ${modifier}`))) return "";
    const character = { ret: "\n", space: " ", bksp: "\b" }[event.key] ?? ([...event.key].length > 1 ? "" : event.key);
    return this.down.has("key shift") ? character.toUpperCase() : character;
  }

  #shortcut(key: string, focused: MemoryNode | undefined): void {
    const controls = everyNode(this.tree).filter((node) => CONTROLS.has(this.tree.role(node)) && this.tree.box(node));
    if (key === "tab") this.tree.focus(controls[controls.indexOf(focused as MemoryNode) + 1]);
    if (key === "a" && this.down.has("key ctrl")) this.#selected = focused;
  }

  #type(node: MemoryNode, character: string): void {
    const value = node === this.#selected ? "" : (node.facts?.value ?? "");
    this.#selected = undefined;
    if (this.tree.role(node) !== "field") {
      if (character === "\n" || character === " ") this.#click(node);
    } else if (character === "\n") this.#submit(node);
    else if (!node.facts?.readonly)
      this.#change(node, { value: character === "\b" ? value.slice(0, -1) : value + character });
  }

  #click(node: MemoryNode): void {
    const { tree } = this;
    const path = lineage(tree, node);
    const control = path.find((around) => CONTROLS.has(tree.role(around)));
    if (control?.facts?.disabled) return;
    tree.focus(control);
    if (control && isToggle(tree.role(control)))
      this.#change(control, { checked: control.role === "radio" || !control.facts?.checked });
    for (const around of path) around.onClick?.(around, tree);
  }

  #submit(node: MemoryNode): boolean {
    const form = lineage(this.tree, node).find(({ role }) => role === "form");
    form?.onSubmit?.(form, this.tree);
    return !!form;
  }

  #fill(node: MemoryNode, value: string, choose?: boolean): Outcome {
    const options = node.facts?.options;
    if (choose && !options) throw new CommandError("failed", `${label(node)} has no options`);
    this.tree.focus(node);
    if (isToggle(this.tree.role(node))) {
      this.#change(node, { checked: toggleState(value) });
      if (node.facts?.checked !== toggleState(value)) throw new CommandError("failed", `${label(node)} did not change`);
      return {};
    }
    const labels = options?.map((text) => ({ label: text, code: text }));
    const wanted = labels ? (options?.[chooseOption(labels, value)] as string) : value;
    this.#change(node, { value: wanted });
    const actual = node.facts?.value ?? "";
    if (!tookValue(wanted, actual))
      throw new CommandError("failed", `${label(node)} holds "${actual}", not "${wanted}"`);
    return actual === wanted ? {} : { note: `it now shows "${actual}"` };
  }

  #change(node: MemoryNode, facts: MemoryNode["facts"]): void {
    this.tree.update(node, { facts });
    node.onInput?.(node, this.tree);
  }
}
