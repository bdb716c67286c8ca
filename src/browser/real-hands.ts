import type { Activity } from "../dom/activity.ts";
import type { Hands } from "../dom/dom-surface.ts";
import { charactersOf, keyEvent, MODIFIER_KEYS } from "../dom/key-events.ts";
import type { Point } from "../elements/geometry.ts";
import type { MouseButton } from "../language/commands.ts";
import { CommandError } from "../runtime/errors.ts";
import type { Permit, RawInput } from "../runtime/surface.ts";
import { ProtocolError, type Session } from "./cdp.ts";
import { Interrupted, type Interruptions } from "./interruptions.ts";

const BUTTON_BITS: Record<MouseButton, number> = { left: 1, right: 2, middle: 4 };
const ALT = 1;
const SHIFT = 8;
const NOTCH_PX = 100;
/** Keys sent before their acknowledgements are awaited. A stop takes effect between two such batches. */
const KEYS_PER_BATCH = 32;
/** On macOS these shortcuts belong to the menu bar, which protocol input does not pass through. */
const MAC_COMMANDS: Record<string, string> = { a: "selectAll", c: "copy", x: "cut", v: "paste", z: "undo", Z: "redo" };

/** A tab's real mouse and keyboard. Events go out together, since waiting for a move's acknowledgement costs a frame. */
export class RealHands implements Hands {
  position: Point = { x: 0, y: 0 };
  /** When the last input was sent that opens a link in a tab with no opener: a middle click, or one with a modifier. */
  detachedAt: number = -Infinity;
  readonly #session: Session;
  readonly #interruptions: Interruptions;
  readonly #activity: Activity;
  readonly #size: { width: number; height: number } | undefined;
  #modifiers = 0;
  #buttons: MouseButton[] = [];

  constructor(
    session: Session,
    interruptions: Interruptions,
    activity: Activity,
    size?: { width: number; height: number },
  ) {
    this.#session = session;
    this.#interruptions = interruptions;
    this.#activity = activity;
    this.#size = size;
  }

  async send(events: RawInput[], { signal }: Pick<Permit, "signal">): Promise<void> {
    const size = this.#size;
    const outside =
      size &&
      events.find(
        (event) => event.kind === "move" && !event.relative && (event.x >= size.width || event.y >= size.height),
      );
    if (outside && "x" in outside)
      throw new CommandError("failed", `${outside.x},${outside.y} is outside the ${size.width}x${size.height} page`);
    let sent: Promise<unknown>[] = [];
    for (const event of events) {
      const follows = event.kind === "button" || (event.kind === "key" && event.key === "ret");
      if (follows && (this.#modifiers || (event.kind === "button" && event.button === "middle")))
        this.detachedAt = performance.now();
      if (event.kind !== "text")
        sent.push(event.kind === "key" ? this.#key(event.key, event.down) : this.#mouse(event));
      for (const character of event.kind === "text" ? charactersOf(event.text) : []) {
        if (sent.length >= KEYS_PER_BATCH * 2) {
          await this.#acknowledged(sent);
          sent = [];
        }
        signal?.throwIfAborted();
        if (this.#interruptions.dialog)
          throw new CommandError("blocked", "a dialog opened before all of the text was typed");
        sent.push(this.#key(character, true, true), this.#key(character, false, true));
      }
    }
    await this.#acknowledged(sent);
  }

  insert(text: string): Promise<void> {
    return this.#acknowledged(
      text
        ? [this.#session.send("Input.insertText", { text })]
        : [this.#key("del", true, true), this.#key("del", false, true)],
    );
  }

  /** Input that opens a dialog is acknowledged only when that closes, and input that closes its tab never is. */
  async #acknowledged(sent: Promise<unknown>[]): Promise<void> {
    await this.#interruptions.race(Promise.all(sent)).catch((error) => {
      if (!(error instanceof Interrupted || (error instanceof ProtocolError && /closed/.test(error.message))))
        throw error;
    });
  }

  /** `exact` is for typed text, which held modifiers do not change. */
  #key(name: string, down: boolean, exact: boolean = false): Promise<unknown> {
    const bit = MODIFIER_KEYS.includes(name) ? 1 << MODIFIER_KEYS.indexOf(name) : 0;
    this.#modifiers = down ? this.#modifiers | bit : this.#modifiers & ~bit;
    const held = exact ? 0 : this.#modifiers;
    const { key, code, keyCode, shifted } = keyEvent(name, !!(held & SHIFT));
    const text = key === "Enter" ? "\r" : [...key].length === 1 && !(held & ~SHIFT) ? key : undefined;
    const shortcut = held & ~SHIFT && !(held & ALT);
    const command =
      down && process.platform === "darwin" && shortcut && Object.hasOwn(MAC_COMMANDS, key) && MAC_COMMANDS[key];
    return this.#session.send("Input.dispatchKeyEvent", {
      type: !down ? "keyUp" : text ? "keyDown" : "rawKeyDown",
      modifiers: held | (shifted ? SHIFT : 0),
      ...{ key, code, windowsVirtualKeyCode: keyCode, location: bit ? 1 : 0 },
      ...(down && { text, unmodifiedText: text, commands: command ? [command] : undefined }),
    });
  }

  #mouse(event: Exclude<RawInput, { kind: "key" | "text" }>): Promise<unknown> {
    if (event.kind === "move") {
      const from = event.relative ? this.position : { x: 0, y: 0 };
      this.position = { x: from.x + event.x, y: from.y + event.y };
    } else if (event.kind === "button") {
      this.#buttons = [
        ...this.#buttons.filter((button) => button !== event.button),
        ...(event.down ? [event.button] : []),
      ];
    } else this.#activity.expectDrawing();
    const buttons = this.#buttons.reduce((bits, button) => bits | BUTTON_BITS[button], 0);
    const common = { ...this.position, modifiers: this.#modifiers, buttons, force: buttons ? 0.5 : 0 };
    return this.#session.send(
      "Input.dispatchMouseEvent",
      event.kind === "move"
        ? { ...common, type: "mouseMoved", button: this.#buttons[0] ?? "none" }
        : event.kind === "wheel"
          ? { ...common, type: "mouseWheel", deltaX: event.x * NOTCH_PX, deltaY: event.y * NOTCH_PX }
          : {
              ...common,
              type: event.down ? "mousePressed" : "mouseReleased",
              button: event.button,
              clickCount: event.count,
            },
    );
  }
}
