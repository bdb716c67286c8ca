import type { MouseButton } from "../language/commands.ts";
import { type Modifier, parseChord } from "../language/keys.ts";
import type { Keystroke, Pointing } from "../senses/sources/person.ts";
import { closest, IGNORED, isElement } from "./nodes.ts";
import { isSecret } from "./secret-fields.ts";

const BUTTONS: MouseButton[] = ["left", "middle", "right"];

export interface Vantage {
  window: Window;
  signal: AbortSignal;
  secretFields?: string;
  /** Whether a trusted event with this time stamp is ours all the same, as those that a browser's driver sends are. */
  isOurs?(timeStamp: number): boolean;
}

/** Hears the person's events of one type. What they do in an ignored part of the page is their own affair. */
function hear<Type extends keyof WindowEventMap>(
  { window, signal, isOurs }: Vantage,
  type: Type,
  take: (event: WindowEventMap[Type], on: HTMLElement | undefined) => void,
): void {
  const listener = (event: WindowEventMap[Type]): void => {
    const on = event.composedPath().find(isElement);
    // The browser does not trust the end of a composition, so that one is judged by its start.
    const trusted = event.isTrusted || type === "compositionend";
    if (trusted && !isOurs?.(event.timeStamp) && !closest(on, IGNORED)) take(event, on);
  };
  window.addEventListener(type, listener, { capture: true, passive: true, signal });
}

function modifiersOf(event: KeyboardEvent): Modifier[] {
  const { shiftKey: shift, ctrlKey: ctrl, altKey: alt, metaKey: meta } = event;
  const option = alt && !ctrl && !meta && [...event.key].length === 1 && /^Mac/.test(navigator.platform);
  const held = event.getModifierState("AltGraph") || option ? { shift, meta } : { shift, ctrl, alt, meta };
  return Object.entries(held).flatMap(([name, down]) => (down ? [name as Modifier] : []));
}

export function watchKeys(vantage: Vantage, tell: (stroke: Keystroke) => void): void {
  const secret = (on: HTMLElement | undefined): boolean => !!on && isSecret(on, vantage.secretFields);
  const down = new Set<string>();
  const release = (code: string): void => void (down.delete(code) && tell({ code, down: false, modifiers: [] }));
  let composing = false;
  hear(vantage, "keydown", (event, on) => {
    // Autofill sends key events that have no key.
    const { key = "", code } = event;
    const text = key !== " " && [...key].length === 1 ? key : undefined;
    const name = text ? undefined : parseChord({ " ": "space", ContextMenu: "menu" }[key] ?? key)?.key;
    if (event.isComposing || !(name ?? text)) return;
    down.add(code);
    tell({ code, down: true, name, text, modifiers: modifiersOf(event), secret: secret(on) });
  });
  hear(vantage, "compositionstart", () => {
    composing = true;
  });
  hear(vantage, "compositionend", ({ data: text }, on) => {
    for (const pressed of composing && text ? [true, false] : [])
      tell({ code: "", down: pressed, text, modifiers: [], secret: secret(on) });
    composing = false;
  });
  hear(vantage, "keyup", ({ code }) => release(code));
  // Keys that come up in another window are never heard of.
  vantage.window.addEventListener("blur", () => down.forEach(release), { signal: vantage.signal });
}

/** Positions are in the window's own pixels. */
export function watchPointer(vantage: Vantage, tell: (pointing: Pointing) => void): void {
  const at = ({ clientX: x, clientY: y }: MouseEvent): { x: number; y: number } => ({ x, y });
  const press = (event: PointerEvent): void => {
    const button = BUTTONS[event.button];
    if (button)
      tell({ kind: "button", button, down: !!(event.buttons & ([1, 4, 2][event.button] ?? 0)), ...at(event) });
  };
  hear(vantage, "pointerdown", press);
  hear(vantage, "pointerup", press);
  // A second button, while one is down, comes as a move.
  hear(vantage, "pointermove", (event) =>
    event.button < 0
      ? tell({ kind: "move", by: { x: event.movementX, y: event.movementY }, ...at(event) })
      : press(event),
  );
  hear(vantage, "wheel", (event) => {
    const { deltaX: x, deltaY: y } = event;
    const way = Math.abs(x) > Math.abs(y) ? (x < 0 ? "left" : "right") : y < 0 ? "up" : "down";
    tell({ kind: "wheel", way, ...at(event) });
  });
}
