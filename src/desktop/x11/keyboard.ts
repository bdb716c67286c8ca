import { setTimeout as sleep } from "node:timers/promises";
import { CommandError } from "../../runtime/errors.ts";
import { focusLost, isNamedKey, keysOfText, keysymOf } from "../keysyms.ts";
import { CORE_KEYBOARD, type Connection, FAKE } from "./connection.ts";
import { Keymap, SHIFT, type Stroke } from "./keymap.ts";
import { type Ledger, setLocks } from "./leftovers.ts";
import type { Receipts } from "./receipts.ts";

/** Between two batches the focus is checked and the app catches up, so a stop leaves little on its way. */
const BATCH = 48;
const PERSON_MS = 2000;
const PERSON_POLL_MS = 10;
const NO_KEY = 8;
const MAP_EVENTS = 0b11;
const ESC = keysymOf("esc");

interface State {
  baseMods: number;
  latchedMods: number;
  lockedMods: number;
  group: number;
}

/** Keys and exact text, on any layout. A symbol that the layout lacks is put on a spare key. */
export class Keyboard {
  readonly #x: Connection;
  readonly #ledger: Ledger;
  readonly #receipts: Receipts;
  /** The keys that are down for each name, in the order in which they were pressed. */
  readonly #down = new Map<string, number[]>();
  #keymap!: Keymap;
  #stale = true;
  /** The server shows the layout of whichever keyboard was used last, and that may not be ours. */
  #othersTyped = true;

  constructor(x: Connection, ledger: Ledger, receipts: Receipts) {
    this.#x = x;
    this.#ledger = ledger;
    this.#receipts = receipts;
    x.xkb.SelectEvents(CORE_KEYBOARD, MAP_EVENTS, 0, MAP_EVENTS, 0xff, 0xff);
    x.onEvent(({ name }) => {
      if (name === "XkbEvent" || name === "MappingNotify") this.#stale = true;
    });
  }

  noteOtherKeyboard(): void {
    this.#othersTyped = true;
  }

  isEscape(code: number): boolean {
    return this.#keymap.symbolsOf(code)[0] === ESC;
  }

  async load(): Promise<void> {
    this.#stale = false;
    this.#keymap = await Keymap.read(this.#x);
    const { borrowed } = this.#ledger;
    for (const [code, keysym] of borrowed) if (this.#keymap.symbolsOf(code)[0] !== keysym) borrowed.delete(code);
  }

  async press(key: string): Promise<void> {
    const keysym = keysymOf(key);
    if (this.#down.has(key)) return;
    const { group, lockedMods, baseMods } = await this.#state();
    // A shortcut goes by the key, so Ctrl+C on a Cyrillic layout is the key that has C in the Latin group.
    const groups = this.#ownMods() & ~SHIFT ? [group, 0, 1, 2, 3] : [group];
    let stroke = groups.map((one) => this.#keymap.find(keysym, one)).find(Boolean);
    // F13 and its like are on the higher levels of some layouts, where the modifier would be seen too.
    if (!stroke || (stroke.mods && isNamedKey(key))) stroke = await this.#borrowOne(keysym);
    const codes = [...this.#modifierKeys(stroke.mods & ~baseMods), stroke.code];
    this.#down.set(key, codes);
    for (const code of codes) this.#ledger.keys.add(code);
    this.#unlocked(isNamedKey(key) ? lockedMods & SHIFT : lockedMods, [], () => {
      for (const code of codes) this.#x.fake(FAKE.keyDown, code);
    });
  }

  release(key: string): void {
    const codes = this.#down.get(key) ?? [];
    this.#down.delete(key);
    const needed = [...this.#down.values()].flat();
    for (const code of codes.toReversed()) {
      if (needed.includes(code)) continue;
      this.#x.fake(FAKE.keyUp, code);
      this.#ledger.keys.delete(code);
    }
  }

  async type(text: string, signal?: AbortSignal): Promise<void> {
    const keysyms = keysOfText(text).map(keysymOf);
    const { client } = this.#x;
    const window = await this.#x.focus();
    if (!window) throw new CommandError("failed", "no window has the keyboard focus");
    for (let typed = 0; typed < keysyms.length; ) {
      const { group, lockedMods } = await this.#stateOnceFree(typed, signal);
      const rest = keysyms.slice(typed, typed + BATCH * 20);
      if (!this.#keymap.find(rest[0] as number, group)) await this.#borrow(rest, group);
      const found = rest.slice(0, BATCH).map((keysym) => this.#keymap.find(keysym, group));
      const strokes = (found.includes(undefined) ? found.slice(0, found.indexOf(undefined)) : found) as Stroke[];
      signal?.throwIfAborted();
      // While the server is held, no window can take the focus between the check and the keys.
      client.GrabServer();
      try {
        if ((await this.#x.focus()) !== window) throw focusLost(typed, keysyms.length);
        if (this.#stale && (await this.#layoutDiffers(rest, strokes, group))) continue;
        this.#strike(strokes, lockedMods);
      } finally {
        client.UngrabServer();
        client.pack_stream.flush();
      }
      typed += strokes.length;
      await this.#receipts.fromApp(window, signal);
    }
  }

  async #layoutDiffers(keysyms: number[], strokes: Stroke[], group: number): Promise<boolean> {
    await this.load();
    return strokes.some(({ code, mods }, index) => {
      const now = this.#keymap.find(keysyms[index] as number, group);
      return now?.code !== code || now.mods !== mods;
    });
  }

  #strike(strokes: Stroke[], locked: number): void {
    const x = this.#x;
    const { modifierKeys } = this.#keymap;
    // A Shift of our own that is held would change the text, so it is lifted meanwhile.
    const lifted = [...this.#ledger.keys].filter((code) => modifierKeys.has(this.#keymap.modifiersOf(code)));
    const retyped = strokes.filter(({ code }) => this.#ledger.keys.has(code)).map(({ code }) => code);
    let mods = 0;
    const shiftTo = (wanted: number): void => {
      for (const code of this.#modifierKeys(mods & ~wanted)) x.fake(FAKE.keyUp, code);
      for (const code of this.#modifierKeys(wanted & ~mods)) x.fake(FAKE.keyDown, code);
      mods = wanted;
    };
    this.#unlocked(locked, [...modifierKeys.values(), ...strokes.map(({ code }) => code)], () => {
      for (const code of [...lifted, ...retyped]) x.fake(FAKE.keyUp, code);
      for (const stroke of strokes) {
        if (stroke.mods !== mods) shiftTo(stroke.mods);
        x.fake(FAKE.keyDown, stroke.code);
        x.fake(FAKE.keyUp, stroke.code);
      }
      shiftTo(0);
      for (const code of lifted) x.fake(FAKE.keyDown, code);
    });
  }

  /** Sends keys while the locks that would change their symbols are off. */
  #unlocked(locked: number, passing: number[], send: () => void): void {
    const locks = locked & this.#keymap.levelMods;
    this.#ledger.locks = locks;
    this.#ledger.save(passing);
    if (locks) setLocks(this.#x, locks, false);
    send();
    if (locks) setLocks(this.#x, locks, true);
    this.#ledger.locks = 0;
  }

  #modifierKeys(mods: number): number[] {
    return mods ? [...this.#keymap.modifierKeys].flatMap(([mask, code]) => (mods & mask ? [code] : [])) : [];
  }

  #ownMods(): number {
    return [...this.#ledger.keys].reduce((mods, code) => mods | this.#keymap.modifiersOf(code), 0);
  }

  async #state(): Promise<State> {
    // The release of a key that is not down reaches no app, but makes ours the keyboard that was used last.
    if (this.#othersTyped) this.#x.fake(FAKE.keyUp, NO_KEY);
    this.#othersTyped = false;
    const state = await this.#x.ask<State>((done) => this.#x.xkb.GetState(CORE_KEYBOARD, done));
    // A sticky modifier waits for the next key, and was not meant for ours.
    if (state.latchedMods) this.#x.xkb.LatchLockState(CORE_KEYBOARD, 0, 0, false, 0, state.latchedMods, 0, false, 0);
    if (this.#stale) await this.load();
    return state;
  }

  /** A modifier that a person holds would turn text into shortcuts, and it is not ours to release. */
  async #stateOnceFree(typed: number, signal?: AbortSignal): Promise<State> {
    for (const end = performance.now() + PERSON_MS; ; await sleep(PERSON_POLL_MS)) {
      signal?.throwIfAborted();
      const state = await this.#state();
      if (!(state.baseMods & ~this.#ownMods())) return state;
      if (performance.now() > end)
        throw new CommandError("failed", `someone is holding a modifier key; typing stopped after ${typed} characters`);
    }
  }

  /** Keys to put symbols on: unused ones, or else those borrowed before, once the app has read what they typed. */
  async #freeKeys(wanted: number): Promise<number[]> {
    const { spare } = this.#keymap;
    if (spare.length >= wanted) return spare;
    await this.#receipts.fromApp(await this.#x.focus());
    const free = [...spare, ...this.#ledger.borrowed.keys()].filter((code) => !this.#ledger.keys.has(code));
    if (!free.length)
      throw new CommandError("failed", "the keyboard layout lacks a character, and has no spare key to put it on");
    return free;
  }

  #assign(changes: Map<number, number[]>): void {
    for (const [code, [first = 0]] of changes) {
      this.#ledger.borrowed.delete(code);
      this.#ledger.borrowed.set(code, first);
    }
    this.#ledger.save();
    this.#keymap.assign(changes);
  }

  async #borrowOne(keysym: number): Promise<Stroke> {
    const known = [...this.#ledger.borrowed].find(([, first]) => first === keysym)?.[0];
    const code = known ?? ((await this.#freeKeys(1))[0] as number);
    if (!known) this.#assign(new Map([[code, [keysym]]]));
    return { code, mods: 0 };
  }

  /** Makes room for as many of the coming symbols as fit. */
  async #borrow(coming: number[], group: number): Promise<void> {
    const { symbolsPerKey, spare } = this.#keymap;
    const strokes = [...new Set(coming)].map((keysym) => ({ keysym, code: this.#keymap.find(keysym, group)?.code }));
    const absent = strokes.filter(({ code }) => !code);
    const wanted = Math.ceil(absent.length / symbolsPerKey);
    // When borrowed keys are taken back, what was on them is missing too.
    const missing =
      spare.length >= wanted ? absent : strokes.filter(({ code }) => !code || this.#ledger.borrowed.has(code));
    const changes = new Map<number, number[]>();
    for (const code of await this.#freeKeys(wanted)) {
      if (missing.length)
        changes.set(
          code,
          missing.splice(0, symbolsPerKey).map(({ keysym }) => keysym),
        );
    }
    this.#assign(changes);
  }
}
