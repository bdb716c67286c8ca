import { type Box, overlap, type Point, pointIn } from "../elements/geometry.ts";
import type { Found } from "../elements/queries.ts";
import { fold } from "../elements/text.ts";
import { everyNode, lineage } from "../elements/tree.ts";
import { chooseOption, isToggle, toggleState, tookValue } from "../elements/values.ts";
import type { Direction, MouseButton } from "../language/commands.ts";
import { show } from "../language/strings.ts";
import { CommandError } from "../runtime/errors.ts";
import type { Action, Outcome, Permit } from "../runtime/surface.ts";
import { clicks } from "../runtime/verbs/mouse.ts";
import { MAX_OPTIONS, type Widget } from "./accessibility.ts";
import type { DeskWindow } from "./desk.ts";
import { type DesktopView, unplaced } from "./desktop-view.ts";
import { chord, type Hands } from "./hands.ts";

/** How long an app may take to show that an action had its effect. */
const EFFECT_MS = 3000;
const STEP_TRIES = 4;
const EFFECT_POLL_MS = 25;
/** About how far a notch of the wheel scrolls in a browser, the one kind of app that offers no scroll bars to set. */
const NOTCH_PX = 120;
const NOTCHES_TO_THE_END = 500;

/** Those whose default action is a click. A field's is Return, and a cell's may open its row. */
const PRESSABLE = /^(btn|link|checkbox|radio|switch|combobox|columnheader|menuitem\w*)$/;
const FOCUSED_BY_CLICK = /^(field|spinbutton|cell)$/;

/** What an action works with. */
export interface Tools {
  view: DesktopView;
  hands: Hands;
  permit: Permit;
}

function failed({ role, name }: Widget, what: string): CommandError {
  return new CommandError("failed", `${role || "txt"} ${show(name)} ${what}`);
}

/** Reads the element again until the test passes. Says whether it did in time. */
async function eventually(
  { view, permit }: Tools,
  node: Widget,
  test: () => boolean,
  ms: number = EFFECT_MS,
): Promise<boolean> {
  const { changes } = view.probe;
  for (const end = performance.now() + ms; ; ) {
    changes.listen();
    const { version } = changes;
    if (await view.reread(test, node)) return true;
    permit.signal?.throwIfAborted();
    const reflected = view.mirror.windowOf(node);
    if (!reflected) throw failed(node, "went away before the result could be checked");
    if (reflected.window.own?.hung) throw failed(node, `is in ${show(reflected.window.app)}, which is not responding`);
    if (performance.now() > end) return false;
    await changes.passed(version, EFFECT_POLL_MS);
  }
}

export async function focusWindow(tools: Tools, window: DeskWindow): Promise<void> {
  const { view } = tools;
  if (window.active) return;
  const active = (): boolean => !!view.mirror.windowOf(window.node)?.window.active;
  if ((await view.activate(window)) && (await eventually(tools, window.node, active))) return;
  const instead = view.mirror.front?.window.title;
  throw failed(window.node, `did not get the focus${instead ? `, which ${show(instead)} has` : ""}`);
}

async function click(
  { view, hands, permit }: Tools,
  node: Widget,
  at: Point | undefined,
  button: MouseButton = "left",
  count: number = 1,
): Promise<void> {
  const plain = button === "left" && count === 1;
  if (plain && (!at || view.guessesPositions) && PRESSABLE.test(node.role) && (await node.remote?.press())) return;
  if (at) await hands.input([{ kind: "move", ...at }, ...clicks(button, count)], permit);
  else if (!plain || !FOCUSED_BY_CLICK.test(node.role) || !(await node.remote?.focus()))
    throw unplaced(view.mirror.windowOf(node));
}

async function focus(tools: Tools, node: Widget, at?: Point): Promise<void> {
  const { window } = tools.view.mirror.windowOf(node) ?? {};
  if (window) await focusWindow(tools, window);
  if (node === window?.node || (await node.remote?.hasFocus())) return;
  const asked = await node.remote?.focus();
  if (!asked && at) await click(tools, node, at);
  const focused = (): boolean => [node, ...node.children].some(({ facts }) => facts.focused);
  if (!((asked || at) && (await eventually(tools, node, focused)))) throw failed(node, "does not take the focus");
}

async function toggle(tools: Tools, node: Widget, at: Point | undefined, wanted: boolean): Promise<void> {
  if (node.facts.checked === wanted) return;
  if (node.role.endsWith("radio") && !wanted) throw failed(node, "cannot be turned off; choose another one");
  await click(tools, node, at);
  // A menu closes when one of its items is chosen.
  if (node.role.startsWith("menuitem")) return;
  if (!(await eventually(tools, node, () => node.facts.checked === wanted)))
    throw failed(node, `did not turn ${wanted ? "on" : "off"}`);
}

/**
 * Qt's list takes no request. A click focuses and opens it, F4 closes or opens it, and while it is closed the arrows
 * step through its options. In a dialog that has just opened, any of these may be lost.
 */
async function stepTo(
  tools: Tools,
  node: Widget,
  at: Point | undefined,
  index: number,
  taken: () => boolean,
): Promise<void> {
  const { view, hands, permit } = tools;
  for (let tries = 0; tries < STEP_TRIES; tries++) {
    // It has the focus only while it is closed.
    if (!(await node.remote?.hasFocus())) {
      const box = view.mirror.box(node);
      if (tries % 2 === 0) await click(tools, node, tries && at && box ? pointIn(box) : at);
      await hands.input(chord("f4"), permit);
    }
    if (await eventually(tools, node, () => !!node.facts.focused, EFFECT_MS / 6)) {
      const steps = index - (node.facts.options ?? []).indexOf(node.facts.value ?? "");
      await hands.input(Array.from({ length: Math.abs(steps) }, () => chord(steps < 0 ? "up" : "down")).flat(), permit);
      if (await eventually(tools, node, taken, EFFECT_MS / 3)) return;
    }
  }
}

async function choose(tools: Tools, node: Widget, at: Point | undefined, value: string): Promise<void> {
  const { mirror } = tools.view;
  if (node.role === "radiogroup") {
    const radios = everyNode(mirror, node).filter(({ role }) => role === "radio");
    const radio = radios[
      chooseOption(
        radios.map(({ name }) => ({ label: name })),
        value,
      )
    ] as Widget;
    if (!(await radio.remote?.press()) || !(await eventually(tools, radio, () => !!radio.facts.checked)))
      throw failed(radio, "did not turn on");
    return;
  }
  const options = node.facts.options ?? [];
  if (node.role === "combobox" && options.length === MAX_OPTIONS && !options.map(fold).includes(fold(value)))
    throw failed(
      node,
      `has no ${show(value)} in its first ${MAX_OPTIONS} options, and no more are read; pick it with k`,
    );
  const index = chooseOption(
    options.map((label) => ({ label })),
    value,
  );
  const taken = (): boolean =>
    node.role === "listbox" ? !!node.children[index]?.facts.selected : node.facts.value === options[index];
  if (taken()) return;
  if (!(await node.remote?.choose(index)) && node.role === "combobox") await stepTo(tools, node, at, index, taken);
  if (await eventually(tools, node, taken)) return;
  throw failed(node, `did not take ${show(value)}`);
}

async function setNumber(tools: Tools, node: Widget, value: string): Promise<void> {
  const taken = (): boolean => Number.parseFloat(node.facts.value?.replace(",", ".") ?? "") === Number(value);
  if ((await node.remote?.setNumber(Number(value))) && (await eventually(tools, node, taken, EFFECT_MS / 3))) return;
  throw failed(node, `holds ${show(node.facts.value ?? "")}, not ${show(value)}`);
}

async function setText(tools: Tools, node: Widget, at: Point | undefined, given: string): Promise<Outcome> {
  const { hands, permit } = tools;
  const value = given.replace(/\r\n?/g, "\n");
  const { secret } = node.facts;
  if (value.includes("\n") && !node.multiline) throw failed(node, "holds one line, and the value has a line break");
  await focus(tools, node, at);
  if (!(await node.remote?.setText(value))) {
    if (value.includes("\t")) throw failed(node, "can only be typed into, and a tab would leave it");
    const selectAll = chord(process.platform === "darwin" ? "w-a" : "c-a");
    await hands.input([...selectAll, ...(value ? [{ kind: "text" as const, text: value }] : chord("bksp"))], permit);
  }
  const held = (): string => node.facts.value ?? "";
  const taken = (): boolean =>
    secret ? (node.length ?? [...value].length) === [...value].length : tookValue(value, held());
  if (!(await eventually(tools, node, taken)))
    throw failed(node, secret ? "did not take the whole value" : `holds ${show(held())}, not ${show(value)}`);
  return secret || held() === value ? {} : { note: `${show(node.name)} shows it as ${show(held())}` };
}

async function fill(
  tools: Tools,
  node: Widget,
  at: Point | undefined,
  value: string,
  listOnly?: boolean,
): Promise<Outcome> {
  if (node.facts.options || node.role === "radiogroup") await choose(tools, node, at, value);
  else if (listOnly) throw failed(node, "has no options; use fill");
  else if (isToggle(node.role)) await toggle(tools, node, at, !!toggleState(value));
  else if (node.role === "slider" || node.role === "spinbutton") await setNumber(tools, node, value);
  else return setText(tools, node, at, value);
  return {};
}

/** The pane that scrolls an element: the nearest around it, or for a window its largest. */
function paneOf({ view: { mirror } }: Tools, node: Widget): Widget | undefined {
  const scrolls = (widget: Widget): boolean => !!widget.layout.clips && !!widget.remote;
  const area = (widget: Widget): number => (mirror.box(widget)?.width ?? 0) * (mirror.box(widget)?.height ?? 0);
  const inside = everyNode(mirror, node === mirror.root() ? (mirror.front?.window.node ?? node) : node).filter(scrolls);
  return lineage(mirror, node).some(scrolls) ? node : inside.sort((a, b) => area(b) - area(a))[0];
}

async function scroll(tools: Tools, node: Widget, direction: Direction | undefined, pages: number): Promise<Outcome> {
  const { view, hands, permit } = tools;
  const { mirror } = view;
  if (!direction) {
    await view.bringIntoReach(node);
    if (await eventually(tools, node, () => mirror.inView(node))) return {};
    throw failed(node, "could not be scrolled into view");
  }
  const pane = paneOf(tools, node) ?? (node === mirror.root() ? mirror.front?.window.node : node);
  const reflected = pane && mirror.windowOf(pane);
  if (!pane || !reflected) throw new CommandError("failed", "no window is open");
  const axis = direction === "left" || direction === "right" ? "x" : "y";
  const distance = (/^(up|left|top)$/.test(direction) ? -1 : 1) * (/^(top|bottom)$/.test(direction) ? Infinity : pages);
  if (
    await lineage(mirror, pane)
      .find(({ remote }) => remote)
      ?.remote?.scroll(axis, distance)
  )
    return {};
  const box = overlap(mirror.box(pane) as Box, mirror.viewport());
  if (!reflected.place || !box) throw unplaced(reflected);
  await focusWindow(tools, reflected.window);
  const wanted = Math.trunc((distance * box[axis === "x" ? "width" : "height"]) / NOTCH_PX) || Math.sign(distance);
  const notches = Math.max(-NOTCHES_TO_THE_END, Math.min(NOTCHES_TO_THE_END, wanted));
  const positions = (): string =>
    everyNode(mirror, pane)
      .map((inner) => inner.box?.[axis])
      .join();
  let last = positions();
  await hands.input(
    [
      { kind: "move", ...pointIn(box) },
      { kind: "wheel", x: 0, y: 0, [axis]: notches },
    ],
    permit,
  );
  if (!pane.children.length) return {};
  if (!(await eventually(tools, pane, () => positions() !== last, EFFECT_MS / 3))) return { note: "nothing moved" };
  // The wheel starts an animation.
  for (let round = 0; round < 20 && last !== positions(); round++) {
    last = positions();
    await eventually(tools, pane, () => positions() !== last, 150);
  }
  return {};
}

/** Does to an element what a person would, and checks that it took. */
export async function act(tools: Tools, found: Found, action: Action): Promise<Outcome> {
  const { view, hands, permit } = tools;
  const node =
    view.probe.nodeOf(found.pin.key) ??
    (await view.ask({ selector: { pin: found.pin } }).then(() => view.probe.nodeOf(found.pin.key)));
  if (!node) throw new CommandError("stale", `${found.role} ${show(found.name)} is gone`);
  view.probe.changes.mark();
  try {
    if (action.kind === "fill") return await fill(tools, node, found.point, action.value, action.choose);
    if (action.kind === "scroll") return await scroll(tools, node, action.direction, action.pages);
    if (action.kind === "upload")
      throw new CommandError("unsupported", "upload is not available on the desktop surface");
    if (action.kind === "click") await click(tools, node, found.point, action.button, action.count);
    else if (action.kind === "hover") await hands.input([{ kind: "move", ...(found.point as Point) }], permit);
    else await focus(tools, node);
    if (action.kind === "submit") await hands.input(chord("ret"), permit);
    return {};
  } finally {
    view.noteInput();
  }
}
