import { writeSync } from "node:fs";
import { CommandError } from "../../runtime/errors.ts";
import { isNamedKey, keysymOf } from "../keysyms.ts";
import { scratchFile } from "../scratch-file.ts";
import { stamp, type Wire } from "./wire.ts";

export const KEYBOARD_MANAGER = "zwp_virtual_keyboard_manager_v1";
const REQUEST = { keymap: 0, key: 1, modifiers: 2 };
const XKB_TEXT = 1;
const MODIFIERS: Record<string, number> = { shift: 1, ctrl: 4, alt: 8, meta: 64 };

function run(first: number, count: number): number[] {
  return Array.from({ length: count }, (_, index) => first + index);
}

/** Linux's codes for the named keys, and for the keys that have characters, row by row. */
const NAMED: Record<string, number> = {
  ...{ ret: 28, esc: 1, tab: 15, space: 57, " ": 57, bksp: 14, del: 111, up: 103, down: 108, left: 105, right: 106 },
  ...{ home: 102, end: 107, pgup: 104, pgdn: 109, ins: 110, prtsc: 99, pause: 119, menu: 127 },
  ...{ ctrl: 29, shift: 42, alt: 56, meta: 125 },
  ...Object.fromEntries([...run(59, 10), 87, 88, ...run(183, 12)].map((code, index) => [`f${index + 1}`, code])),
};
const PRINTING = [...run(2, 12), ...run(16, 12), ...run(30, 12), ...run(43, 11)];
/** What is on those keys: all the plain characters, and then all the shifted ones. */
const US = [
  ..."1234567890-=qwertyuiop[]asdfghjkl;'`\\zxcvbnm,./",
  ...'!@#$%^&*()_+QWERTYUIOP{}ASDFGHJKL:"~|ZXCVBNM<>?',
];

function keymapText(characters: string[]): string {
  const keys = new Map<number, string[]>(Object.entries(NAMED).map(([name, code]) => [code, [name]]));
  PRINTING.forEach((code, index) => {
    keys.set(
      code,
      [index, index + PRINTING.length].map((at) => characters[at] ?? (US[at] as string)),
    );
  });
  const each = (line: (code: number, symbols: string) => string): string =>
    [...keys]
      .map(([code, names]) => line(code, names.map((name) => `0x${keysymOf(name).toString(16)}`).join()))
      .join("\n");
  return `xkb_keymap {
xkb_keycodes { minimum = 8; maximum = 255; ${each((code) => `<K${code}> = ${code + 8};`)} };
xkb_types { include "complete" };
xkb_compatibility { include "complete" };
xkb_symbols { ${each((code, symbols) => `key <K${code}> { [${symbols}] };`)}
modifier_map Shift { <K${NAMED.shift}> }; modifier_map Control { <K${NAMED.ctrl}> };
modifier_map Mod1 { <K${NAMED.alt}> }; modifier_map Mod4 { <K${NAMED.meta}> }; };
};\0`;
}

/**
 * A virtual keyboard. It has a layout and a Caps Lock of its own, so the person's do not matter. Its layout is the US
 * one, until a text needs other characters on its keys.
 */
export class Keyboard {
  readonly #wire: Wire;
  readonly #id: number;
  readonly #down = new Map<string, { code: number; mods: number }>();
  #characters: string[] = [];

  private constructor(wire: Wire) {
    this.#wire = wire;
    const [manager, seat] = [wire.bind(KEYBOARD_MANAGER), wire.bind("wl_seat")];
    this.#id = wire.create();
    wire.send(manager, 0, seat, this.#id);
  }

  static async open(wire: Wire): Promise<Keyboard> {
    const keyboard = new Keyboard(wire);
    await keyboard.#load(US);
    return keyboard;
  }

  async press(key: string): Promise<void> {
    if (key === "caps")
      throw new CommandError(
        "unsupported",
        "on this compositor each keyboard has its own Caps Lock, and the person's is out of reach",
      );
    if (this.#down.has(key)) return;
    if (US.includes(key) ? this.#characters !== US : !this.#strokeOf(key))
      await this.#load(US.includes(key) ? US : [key]);
    const { code, mods } = this.#strokeOf(key) as { code: number; mods: number };
    if (mods) this.#setModifiers(this.#mods | mods);
    this.#down.set(key, { code, mods: mods | (MODIFIERS[key] ?? 0) });
    this.#key(code, true);
    if (key in MODIFIERS) this.#setModifiers(this.#mods);
  }

  release(key: string): void {
    const stroke = this.#down.get(key);
    if (!stroke) return;
    this.#down.delete(key);
    this.#key(stroke.code, false);
    if (stroke.mods) this.#setModifiers(this.#mods);
  }

  releaseAll(): void {
    for (const key of [...this.#down.keys()].reverse()) this.release(key);
  }

  /** Takes no more keys than the layout has room for. */
  async type(keys: string[]): Promise<void> {
    if (!keys.every((key) => this.#strokeOf(key))) {
      const characters = [...new Set(keys)].filter((key) => !isNamedKey(key) && key !== " ");
      await this.#load(characters.every((key) => US.includes(key)) ? US : characters);
    }
    const held = this.#mods;
    let now = held;
    for (const key of keys) {
      const { code, mods } = this.#strokeOf(key) as { code: number; mods: number };
      const wanted = (held & ~1) | mods;
      if (wanted !== now) this.#setModifiers(wanted);
      now = wanted;
      this.#key(code, true);
      this.#key(code, false);
    }
    if (now !== held) this.#setModifiers(held);
  }

  get #mods(): number {
    return [...this.#down.values()].reduce((all, { mods }) => all | mods, 0);
  }

  #strokeOf(key: string): { code: number; mods: number } | undefined {
    if (Object.hasOwn(NAMED, key)) return { code: NAMED[key] as number, mods: 0 };
    const at = this.#characters.indexOf(key);
    return at < 0 ? undefined : { code: PRINTING[at % PRINTING.length] as number, mods: Number(at >= PRINTING.length) };
  }

  #key(code: number, down: boolean): void {
    this.#wire.send(this.#id, REQUEST.key, stamp(), code, Number(down));
  }

  #setModifiers(mods: number): void {
    this.#wire.send(this.#id, REQUEST.modifiers, mods, 0, 0, 0);
  }

  async #load(characters: string[]): Promise<void> {
    const text = keymapText(characters);
    const file = scratchFile();
    this.#characters = characters;
    this.#wire.send(this.#id, REQUEST.keymap, XKB_TEXT, writeSync(file, text));
    this.#setModifiers(this.#mods);
    await this.#wire.pass(file);
  }
}
