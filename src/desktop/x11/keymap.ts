import { canonicalKeysym } from "../keysyms.ts";
import { CORE_KEYBOARD, type Connection } from "./connection.ts";

export const SHIFT = 1;
const CAPS_LOCK = 2;
const LEVEL_3_KEYSYM = 0xfe03;
const GET_MAP = 8;
const SET_MAP = 9;
const TYPES = 1;
const SYMBOLS = 2;

/** A key, and the modifiers that make it give the wanted symbol. */
export interface Stroke {
  code: number;
  mods: number;
}

/** How modifiers pick among a key's symbols. */
interface KeyType {
  mask: number;
  width: number;
  levels: Map<number, number>;
}

/** A key's symbols: `width` of them for each group. */
interface Key {
  types: number[];
  groupInfo: number;
  width: number;
  symbols: number[];
}

/** The keyboard's layout, read and changed through XKB, which unlike the core protocol loses nothing on the way. */
export class Keymap {
  /** The key that sets each modifier that picks a level. */
  readonly modifierKeys: Map<number, number> = new Map();
  readonly #x: Connection;
  readonly #types: KeyType[] = [];
  readonly #keys = new Map<number, Key>();
  readonly #range: [min: number, max: number];
  readonly #modifiers: number[][];
  readonly #strokes = new Map<number, Map<number, Stroke>>();
  /** The modifiers for each of the levels that we can reach. */
  readonly #mods: number[] = [0, SHIFT];
  /** The type that gives a borrowed key the most symbols. */
  readonly #wideType: number;

  private constructor(x: Connection, reply: Buffer, modifiers: number[][]) {
    this.#x = x;
    this.#modifiers = modifiers;
    this.#range = [reply.readUInt8(2), reply.readUInt8(3)];
    let at = 32;
    for (let count = reply.readUInt8(7); count--; ) {
      const type: KeyType = { mask: reply.readUInt8(at), width: reply.readUInt8(at + 4), levels: new Map() };
      const entries = reply.readUInt8(at + 5);
      const preserved = reply.readUInt8(at + 6) ? entries * 4 : 0;
      at += 8;
      for (let entry = 0; entry < entries; entry++, at += 8) {
        const mods = reply.readUInt8(at + 1);
        if (reply.readUInt8(at) && !type.levels.has(mods)) type.levels.set(mods, reply.readUInt8(at + 2));
      }
      at += preserved;
      this.#types.push(type);
    }
    for (let index = 0; index < reply.readUInt8(12); index++) {
      const symbols = Array.from({ length: reply.readUInt16LE(at + 6) }, (_, n) => reply.readUInt32LE(at + 8 + n * 4));
      const types = [...reply.subarray(at, at + 4)];
      const key = { types, groupInfo: reply.readUInt8(at + 4), width: reply.readUInt8(at + 5), symbols };
      this.#keys.set(reply.readUInt8(9) + index, key);
      at += 8 + symbols.length * 4;
    }
    modifiers.forEach((codes, bit) => {
      const chooses = (code: number): boolean =>
        this.#keys.get(code)?.symbols.every((symbol) => symbol === LEVEL_3_KEYSYM) === true;
      const code = codes.find(
        (candidate) => candidate && (bit === 0 || (this.#keys.get(candidate)?.width && chooses(candidate))),
      );
      if (!code || (bit && this.#mods.length > 2)) return;
      this.modifierKeys.set(1 << bit, code);
      if (bit) this.#mods.push(1 << bit, (1 << bit) | SHIFT);
    });
    const all = this.#mods.at(-1);
    const fits = ({ mask, width, levels }: KeyType): boolean =>
      mask === all &&
      width === this.#mods.length &&
      this.#mods.every((mods, level) => (levels.get(mods) ?? 0) === level);
    // XKB's second type is always the plain one of two levels.
    this.#wideType = Math.max(1, this.#types.findIndex(fits));
  }

  static async read(x: Connection): Promise<Keymap> {
    const request = Buffer.alloc(28);
    request.set([x.xkb.majorOpcode, GET_MAP]);
    request.writeUInt16LE(CORE_KEYBOARD, 4);
    request.writeUInt16LE(TYPES | SYMBOLS, 6);
    const [reply, modifiers] = await Promise.all([
      x.ask<Buffer>((done) => x.request(request, done)),
      x.ask<number[][]>((done) => x.client.GetModifierMapping(done)),
    ]);
    return new Keymap(x, reply, modifiers);
  }

  /** The modifiers that change which character a key gives. */
  get levelMods(): number {
    return CAPS_LOCK | (this.#mods.at(-1) ?? 0);
  }

  /** How many symbols a borrowed key takes. */
  get symbolsPerKey(): number {
    return this.#types[this.#wideType]?.width ?? 2;
  }

  /** The keys that have no symbols. Toolkits take the lowest code for no key at all. */
  get spare(): number[] {
    const used = this.#modifiers.flat();
    return [...this.#keys].flatMap(([code, key]) =>
      code > 8 && !key.symbols.some(Boolean) && !used.includes(code) ? [code] : [],
    );
  }

  symbolsOf(code: number): number[] {
    return this.#keys.get(code)?.symbols ?? [];
  }

  /** The symbol that a key gives in this group of the layout, with these modifiers. */
  symbolAt(code: number, group: number, mods: number): number {
    const { types = [], groupInfo = 0, width = 0, symbols = [] } = this.#keys.get(code) ?? {};
    const own = group % (groupInfo & 0xf);
    const type = this.#types[types[own] ?? -1];
    return type ? canonicalKeysym(symbols[own * width + (type.levels.get(mods & type.mask) ?? 0)] ?? 0) : 0;
  }

  /** The modifiers that a key sets while it is down. AltGr sets its own by its symbol, and is on no list. */
  modifiersOf(code: number): number {
    if (this.symbolsOf(code)[0] === LEVEL_3_KEYSYM) return this.#mods[2] ?? 0;
    return this.#modifiers.reduce((mask, codes, bit) => (codes.includes(code) ? mask | (1 << bit) : mask), 0);
  }

  /** The stroke for a symbol while this group of the layout is in force. The main block of keys comes first. */
  find(keysym: number, group: number): Stroke | undefined {
    let strokes = this.#strokes.get(group);
    if (!strokes) {
      strokes = new Map();
      for (const code of this.#keys.keys()) {
        for (const mods of this.#mods) {
          const symbol = this.symbolAt(code, group, mods);
          if (symbol && !strokes.has(symbol)) strokes.set(symbol, { code, mods });
        }
      }
      this.#strokes.set(group, strokes);
    }
    return strokes.get(keysym);
  }

  /** Gives keys new symbols, or none. It is one request, since every client rereads the layout after each. */
  assign(changes: Map<number, number[]>): void {
    if (!changes.size) return;
    const width = this.symbolsPerKey;
    for (const [code, given] of changes) {
      const symbols = given.length
        ? Array.from({ length: width }, (_, level) => given[level] ?? (given[0] as number))
        : [];
      const types = [symbols.length && this.#wideType, 0, 0, 0];
      this.#keys.set(code, { types, groupInfo: symbols.length && 1, width: symbols.length, symbols });
    }
    this.#strokes.clear();
    const first = Math.min(...changes.keys());
    const last = Math.max(...changes.keys());
    const keys = [...this.#keys].flatMap(([code, key]) => (code >= first && code <= last ? [key] : []));
    const total = keys.reduce((sum, key) => sum + key.symbols.length, 0);
    const request = Buffer.alloc(36 + keys.length * 8 + total * 4);
    request.set([this.#x.xkb.majorOpcode, SET_MAP]);
    request.writeUInt16LE(CORE_KEYBOARD, 4);
    request.writeUInt16LE(SYMBOLS, 6);
    request.set([...this.#range, 0, 0, first, keys.length], 10);
    request.writeUInt16LE(total, 16);
    let at = 36;
    for (const key of keys) {
      request.set([...key.types, key.groupInfo, key.width], at);
      at = request.writeUInt16LE(key.symbols.length, at + 6);
      for (const symbol of key.symbols) at = request.writeUInt32LE(symbol, at);
    }
    this.#x.request(request);
  }
}
