import type { Guardian } from "../guardian.ts";
import type { Environment } from "../window-system.ts";
import { CORE_KEYBOARD, Connection, FAKE } from "./connection.ts";
import { Keymap } from "./keymap.ts";

/** What we have changed on an X server and must change back. */
export interface Leftovers {
  keys: number[];
  buttons: number[];
  /** The spare keys that we gave symbols, each with its first. */
  borrowed: [code: number, keysym: number][];
  /** The modifiers that were locked, as by Caps Lock, and that we unlocked. */
  locks: number;
}

/** The live record of that, which the guardian shares. */
export class Ledger {
  readonly keys: Set<number> = new Set();
  readonly buttons: Set<number> = new Set();
  readonly borrowed: Map<number, number> = new Map();
  locks: number = 0;
  readonly #guardian: Guardian<Leftovers>;

  constructor(guardian: Guardian<Leftovers>) {
    this.#guardian = guardian;
  }

  get leftovers(): Leftovers {
    return { keys: [...this.keys], buttons: [...this.buttons], borrowed: [...this.borrowed], locks: this.locks };
  }

  /** `passing` are keys that are about to go down and up again. */
  save(passing: number[] = []): void {
    this.#guardian.record({ ...this.leftovers, keys: [...new Set([...this.keys, ...passing])] });
  }
}

export function setLocks(x: Connection, mods: number, on: boolean): void {
  x.xkb.LatchLockState(CORE_KEYBOARD, mods, on ? mods : 0, false, 0, 0, 0, false, 0);
}

export async function putBack(x: Connection, { keys, buttons, borrowed, locks }: Leftovers): Promise<void> {
  for (const code of keys.toReversed()) x.fake(FAKE.keyUp, code);
  for (const button of buttons) x.fake(FAKE.buttonUp, button);
  if (locks) setLocks(x, locks, true);
  if (borrowed.length) {
    // If the person has loaded another layout since, those keys are no longer ours.
    const keymap = await Keymap.read(x);
    const ours = borrowed.filter(([code, keysym]) => keymap.symbolsOf(code)[0] === keysym);
    keymap.assign(new Map(ours.map(([code]) => [code, []])));
  }
  await x.focus();
}

/** The guardian's work. */
export async function undo(leftovers: Leftovers, env: Environment): Promise<void> {
  const { keys, buttons, borrowed, locks } = leftovers;
  if (keys.length || buttons.length || borrowed.length || locks)
    await putBack(await Connection.open(env, Infinity), leftovers);
}
