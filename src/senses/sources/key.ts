import { keyWord, type Modifier } from "../../language/keys.ts";
import { onAbort } from "../../runtime/clock.ts";
import type { Context, World } from "../../runtime/context.ts";
import { MASK } from "../../runtime/secrets.ts";
import type { Reading, Settings, Source, Watch } from "../source.ts";
import type { Keystroke, Observer } from "./person.ts";

const PREFIXES: Record<Modifier, string> = { ctrl: "c-", alt: "a-", meta: "w-", shift: "s-" };

function isModifier({ name = "" }: Keystroke): boolean {
  return Object.hasOwn(PREFIXES, name);
}

function isText({ name, modifiers }: Keystroke): boolean {
  return (!name || name === "space") && modifiers.every((modifier) => modifier === "shift");
}

function wordOf({ name, text = "" }: Keystroke): string {
  return name ?? keyWord(text);
}

/** As `k` takes it. */
function chordOf(stroke: Keystroke): string {
  const held = Object.entries(PREFIXES).filter(([modifier]) => stroke.modifiers.includes(modifier as Modifier));
  return held.map(([, prefix]) => prefix).join("") + wordOf(stroke).toLowerCase();
}

/** Turns keystrokes into one mode's readings. `down` holds the presses that have not been released. */
function reader(mode: string | undefined, down: Map<string, Keystroke>): (stroke: Keystroke) => Reading | undefined {
  /** A modifier is told by itself only if no other key came while it was down. */
  let lone: string | undefined;
  let masking = false;
  return (stroke) => {
    const repeats = stroke.down && down.has(stroke.code);
    // A release is named by its press, whatever the modifiers and the focus are by now.
    const press = stroke.down ? stroke : down.get(stroke.code);
    if (stroke.down) down.set(stroke.code, stroke);
    else down.delete(stroke.code);
    if (!press) return undefined;
    const tapped = !stroke.down && lone === stroke.code;
    if (!repeats) lone = stroke.down ? stroke.code : undefined;
    // Not even a password's length or its capitals are told.
    if (press.secret && (isText(press) || isModifier(press))) {
      const first = stroke.down && !masking && mode !== "event";
      masking ||= stroke.down;
      return first ? { text: MASK } : undefined;
    }
    if (stroke.down) masking = false;
    if (mode === "raw") return repeats ? undefined : { text: `${stroke.down ? "d" : "u"}:${wordOf(press)}` };
    if (isModifier(press)) return tapped ? { text: press.name } : undefined;
    if (!stroke.down) return undefined;
    if (!isText(press)) return { text: chordOf(press) };
    return mode === "cooked" ? { typed: press.name ? " " : press.text } : undefined;
  };
}

/** The keys that statements hold. */
export function heldKeys({ held }: World): string[] {
  return held.ids.flatMap((id) => (id.startsWith("key ") ? [id.slice(4)] : []));
}

/** The `key` sensor. Without `pressed`, the person's held keys are known only while it is on. */
export function keySource(observe: Observer<Keystroke>, pressed?: () => Promise<Keystroke[]>): Source {
  const down = new Map<string, Keystroke>();
  return {
    start({ mode }: Settings, { report, signal }: Watch): void | Promise<void> {
      const read = reader(mode, down);
      onAbort(signal, () => down.clear());
      return observe((stroke) => {
        const reading = read(stroke);
        if (reading) report(reading);
      }, signal);
    },
    async query(_: Settings, { world }: Context): Promise<string[]> {
      const theirs = (await pressed?.()) ?? [...down.values()];
      const told = theirs.filter(({ name, secret }) =>
        name && name !== "space" ? true : world.policy.allows("keys") && !secret,
      );
      return [...new Set([...heldKeys(world), ...told.map(wordOf)])];
    },
  };
}
