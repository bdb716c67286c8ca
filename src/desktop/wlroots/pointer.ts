import type { Box } from "../../elements/geometry.ts";
import type { RawInput } from "../../runtime/surface.ts";
import { BUTTON_CODES } from "../evdev.ts";
import type { Environment } from "../window-system.ts";
import { stamp, Wire } from "./wire.ts";

export const POINTER_MANAGER = "zwlr_virtual_pointer_manager_v1";
const REQUEST = { motion: 0, motionAbsolute: 1, button: 2, frame: 4, axisSource: 5, axisDiscrete: 7 };
/** Wayland's fractions are in 256ths. */
const FIXED = 256;
const NOTCH = 15;

/** A virtual mouse. */
export class Pointer {
  readonly held: Set<number> = new Set();
  readonly #wire: Wire;
  readonly #id: number;

  constructor(wire: Wire) {
    this.#wire = wire;
    const manager = wire.bind(POINTER_MANAGER);
    this.#id = wire.create();
    wire.send(manager, 0, 0, this.#id);
  }

  send(event: Exclude<RawInput, { kind: "key" | "text" }>, extent: Box): void {
    if (event.kind === "button") this.button(BUTTON_CODES[event.button], event.down);
    else if (event.kind === "wheel") {
      for (const [axis, notches] of [event.y, event.x].entries()) {
        const way = Math.sign(notches);
        for (let count = Math.abs(notches); count > 0; count--) {
          this.#wire.send(this.#id, REQUEST.axisSource, 0);
          this.#frame(REQUEST.axisDiscrete, axis, way * NOTCH * FIXED, way);
        }
      }
    } else if (event.relative) this.#frame(REQUEST.motion, event.x * FIXED, event.y * FIXED);
    // A share of the whole is sent, and a quarter of a pixel more keeps its rounding off the pixel before.
    else this.#frame(REQUEST.motionAbsolute, event.x * 4 + 1, event.y * 4 + 1, extent.width * 4, extent.height * 4);
  }

  button(code: number, down: boolean): void {
    if (this.held.has(code) === down) return;
    if (down) this.held.add(code);
    else this.held.delete(code);
    this.#frame(REQUEST.button, code, Number(down));
  }

  #frame(request: number, ...args: number[]): void {
    this.#wire.send(this.#id, request, stamp(), ...args);
    this.#wire.send(this.#id, REQUEST.frame);
  }
}

/** The guardian's work. The compositor lets go of a lost keyboard's keys itself, but not of a lost mouse's buttons. */
export async function undo(buttons: number[], env: Environment): Promise<void> {
  const wire = await Wire.open(env);
  const pointer = new Pointer(wire);
  for (const code of buttons) {
    pointer.held.add(code);
    pointer.button(code, false);
  }
  await wire.sync();
}
