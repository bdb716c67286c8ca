import { setTimeout as sleep } from "node:timers/promises";
import { CommandError } from "../../runtime/errors.ts";
import type { RawInput } from "../../runtime/surface.ts";
import { type Connection, FAKE } from "./connection.ts";
import type { Ledger } from "./leftovers.ts";

const BUTTONS = { left: 1, middle: 2, right: 3 };
const WHEEL = { up: 4, down: 5, left: 6, right: 7 };
const MAX_STEP = 32_767;
/** In the pointer's state, the bit for button 1 follows the eight modifiers. */
const BUTTON_BITS = 0x1f00;
const MANAGER_MS = 500;

function buttonFor(meanings: number[], meaning: number): number {
  const button = meanings.indexOf(meaning) + 1;
  if (!button) throw new CommandError("failed", `the pointer's button ${meaning} is switched off on this display`);
  return button;
}

/** Moves, buttons and the wheel. The buttons may be swapped, as for the left hand, and apps get the one that is meant. */
export class Pointer {
  readonly #x: Connection;
  readonly #ledger: Ledger;
  #meanings: Promise<number[]> | undefined;
  #pressed = false;

  constructor(x: Connection, ledger: Ledger) {
    this.#x = x;
    this.#ledger = ledger;
    x.onEvent(({ name }) => {
      if (name === "MappingNotify") this.#meanings = undefined;
    });
  }

  /** For each button of the device, from 1, the number that apps get. */
  meanings(): Promise<number[]> {
    this.#meanings ??= this.#x.ask<number[]>((done) => this.#x.client.GetPointerMapping(done));
    return this.#meanings;
  }

  async send(event: Exclude<RawInput, { kind: "key" | "text" }>, next: RawInput | undefined): Promise<void> {
    const x = this.#x;
    const { buttons } = this.#ledger;
    if (event.kind === "move") {
      const [across, down] = [event.x, event.y].map((value) => Math.max(-MAX_STEP, Math.min(MAX_STEP, value)));
      return x.fake(FAKE.motion, Number(!!event.relative), across, down);
    }
    const meanings = await this.meanings();
    if (event.kind === "wheel") {
      // Notches that wait behind a frozen click could no longer be told from a person's.
      await this.#thawed();
      this.#turn(meanings, event.y, WHEEL.up, WHEEL.down);
      return this.#turn(meanings, event.x, WHEEL.left, WHEEL.right);
    }
    const button = buttonFor(meanings, BUTTONS[event.button]);
    if (!event.down) return void (buttons.delete(button) && x.fake(FAKE.buttonUp, button));
    const hold = next?.kind !== "button" || next.down || next.button !== event.button;
    if (hold) await this.#thawed();
    buttons.add(button);
    // A click's release follows its press at once, so only a hold is worth a write to the record.
    if (hold) this.#ledger.save();
    x.fake(FAKE.buttonDown, button);
    this.#pressed = true;
  }

  #turn(meanings: number[], notches: number, back: number, forward: number): void {
    for (let count = Math.abs(notches); count > 0; count--) {
      const button = buttonFor(meanings, notches < 0 ? back : forward);
      this.#x.fake(FAKE.buttonDown, button);
      this.#x.fake(FAKE.buttonUp, button);
    }
  }

  /**
   * The window manager freezes the pointer at a press while it looks at it. If the button is down again when the
   * waiting events go on, the server drops their releases, and the clicks become part of the drag.
   */
  async #thawed(): Promise<void> {
    const x = this.#x;
    if (!this.#pressed || this.#ledger.buttons.size) return;
    this.#pressed = false;
    for (const end = performance.now() + MANAGER_MS; performance.now() < end; await sleep(1)) {
      const { keyMask } = await x.ask<{ keyMask: number }>((done) => x.client.QueryPointer(x.root, done));
      if (!(keyMask & BUTTON_BITS)) return;
    }
  }
}
