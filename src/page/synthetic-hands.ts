import type { Hands } from "../dom/dom-surface.ts";
import { charactersOf, keyEvent } from "../dom/key-events.ts";
import { activeElement, closest, IGNORED, is } from "../dom/nodes.ts";
import type { Point } from "../elements/geometry.ts";
import { CommandError } from "../runtime/errors.ts";
import type { Permit, RawInput } from "../runtime/surface.ts";
import { edit, keyDefault } from "./key-defaults.ts";
import { SyntheticPointer } from "./synthetic-pointer.ts";

/** Keys that operate no control. */
const PASSIVE = /^(Tab|Escape|Shift|Control|Alt|Meta)$/;

/** The focused element, inside frames of this origin too. */
function focused(): HTMLElement | undefined {
  let target = activeElement(document);
  while (is(target, "iframe") && target.contentDocument && !closest(target, IGNORED))
    target = activeElement(target.contentDocument);
  return target;
}

/** Input as DOM events, for a surface that is itself inside the page. */
export class SyntheticHands implements Hands {
  readonly #down = new Set<string>();
  readonly #pointer = new SyntheticPointer(
    () => this.#modifiers,
    (element) => this.#vet(element),
  );
  readonly #vet: (element: HTMLElement) => void;
  /** Where our last input left the focus. */
  #focus: WeakRef<HTMLElement> | undefined;
  /** The element that Space went down on, which it clicks when it comes up. */
  #spaced: HTMLElement | undefined;

  /** `vet` throws if an element must not be pressed or typed into. */
  constructor(vet: (element: HTMLElement) => void) {
    this.#vet = vet;
  }

  get position(): Point {
    return this.#pointer.position;
  }

  get #modifiers(): EventModifierInit {
    const down = this.#down;
    return {
      ctrlKey: down.has("ctrl"),
      shiftKey: down.has("shift"),
      altKey: down.has("alt"),
      metaKey: down.has("meta"),
    };
  }

  async send(events: RawInput[], { signal }: Permit): Promise<void> {
    for (const event of events) {
      if (event.kind === "key") this.#key(event.key, event.down);
      else if (event.kind === "button") this.#pointer.button(event.button, event.down, event.count);
      else if (event.kind === "wheel") this.#pointer.wheel(event);
      else if (event.kind === "move") {
        const from = event.relative ? this.position : { x: 0, y: 0 };
        if (!event.relative && (event.x >= innerWidth || event.y >= innerHeight)) {
          throw new CommandError("failed", `${event.x},${event.y} is outside the ${innerWidth}x${innerHeight} page`);
        }
        this.#pointer.move({ x: from.x + event.x, y: from.y + event.y });
      } else {
        for (const character of charactersOf(event.text)) {
          signal?.throwIfAborted();
          this.#key(character, true, true);
          await undefined;
          this.#key(character, false, true);
        }
      }
      // Libraries finish starting a drag in a timer.
      if (this.#pointer.dragging) await new Promise((resolve) => setTimeout(resolve));
      // Frameworks render in a microtask, which a browser runs between its own events.
      await undefined;
    }
  }

  insert(text: string): void {
    if (text) edit(this.#keyTarget(), "insertText", "insertText", text);
    // Editors delete by the key, and undo a deletion that comes without it.
    else for (const down of [true, false]) this.#key("del", down, true);
  }

  noteFocus(): void {
    const element = focused();
    if (element && !closest(element, IGNORED)) this.#focus = new WeakRef(element);
  }

  /** The person's focus is often in the assistant, which is not ours to type into: keys go back to where ours was. */
  #keyTarget(): HTMLElement {
    if (closest(focused(), IGNORED)) this.#focus?.deref()?.focus({ preventScroll: true });
    if (closest(focused(), IGNORED)) {
      focused()?.blur();
      // Editing commands follow the selection, which outlasts the focus.
      getSelection()?.removeAllRanges();
    }
    const target = focused() ?? document.body;
    if (is(target, "iframe"))
      throw new CommandError("unsupported", "keys from inside a page cannot reach a frame of another origin");
    return target;
  }

  /** `exact` is for typed text, which held modifiers do not change. */
  #key(name: string, down: boolean, exact?: boolean): void {
    if (down) this.#down.add(name);
    else this.#down.delete(name);
    const held = exact ? {} : this.#modifiers;
    const { key, code, keyCode, shifted } = keyEvent(name, !!held.shiftKey);
    const modifiers = { ...held, shiftKey: held.shiftKey || shifted };
    const target = this.#keyTarget();
    if (down && !PASSIVE.test(key) && !is(target, "body")) this.#vet(target);
    const fire = (type: string, number: number): boolean => {
      const charCode = type === "keypress" ? number : 0;
      const init = {
        bubbles: true,
        cancelable: true,
        composed: true,
        key,
        code,
        keyCode: number,
        which: number,
        charCode,
        ...modifiers,
      };
      return target.dispatchEvent(new KeyboardEvent(type, init));
    };
    if (!down) {
      if (fire("keyup", keyCode) && key === " " && this.#spaced === target) target.click();
      return;
    }
    const character = key === "Enter" ? "\r" : [...key].length === 1 && !held.ctrlKey && !held.metaKey ? key : "";
    const proceeds = fire("keydown", keyCode) && (!character || fire("keypress", character.charCodeAt(0)));
    const clicks = "button,summary,input:is([type=button],[type=submit],[type=checkbox],[type=radio])";
    this.#spaced = proceeds && key === " " && target.matches(clicks) ? target : undefined;
    if (proceeds) keyDefault(target, key, modifiers);
  }
}
