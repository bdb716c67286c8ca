import { createRequire } from "node:module";
import { show } from "../language/strings.ts";
import { CommandError } from "../runtime/errors.ts";

const UNICODE = 0x1000000;
const F1 = 0xffbe;

const NAMED: Record<string, number> = {
  ret: 0xff0d,
  esc: 0xff1b,
  tab: 0xff09,
  space: 0x20,
  bksp: 0xff08,
  del: 0xffff,
  up: 0xff52,
  down: 0xff54,
  left: 0xff51,
  right: 0xff53,
  home: 0xff50,
  end: 0xff57,
  pgup: 0xff55,
  pgdn: 0xff56,
  caps: 0xffe5,
  ins: 0xff63,
  prtsc: 0xff61,
  pause: 0xff13,
  menu: 0xff67,
  ctrl: 0xffe3,
  shift: 0xffe1,
  alt: 0xffe9,
  meta: 0xffeb,
  ...Object.fromEntries(Array.from({ length: 24 }, (_, index) => [`f${index + 1}`, F1 + index])),
};

/** The right-hand modifiers, and the keypad without Num Lock. */
const ALSO_NAMED: Record<string, number[]> = {
  ...{ ctrl: [0xffe4], shift: [0xffe2], alt: [0xffea, 0xffe7, 0xffe8], meta: [0xffec], ret: [0xff8d], home: [0xff95] },
  ...{ left: [0xff96], up: [0xff97], right: [0xff98], down: [0xff99], pgup: [0xff9a], pgdn: [0xff9b], end: [0xff9c] },
  ...{ ins: [0xff9e], del: [0xff9f] },
};
const NAMES = new Map(
  Object.entries(NAMED).flatMap(([name, keysym]) => [keysym, ...(ALSO_NAMED[name] ?? [])].map((one) => [one, name])),
);
const KEYPAD = 0xff80;
const FIRST_DEAD = 0xfe50;
/** The combining mark of each dead key, from the grave accent on. */
const ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328";

let legacy: Map<number, number> | undefined;

function ofCodePoint(code: number): number {
  return code < 0x100 ? code : UNICODE + code;
}

export function isNamedKey(key: string): boolean {
  return Object.hasOwn(NAMED, key);
}

/** The X keysym of a named key or a character, which Wayland uses too. */
export function keysymOf(key: string): number {
  if (isNamedKey(key)) return NAMED[key] as number;
  if ([...key].length !== 1) throw new CommandError("failed", `${show(key)} is not a key`);
  return ofCodePoint(key.codePointAt(0) as number);
}

export function nameOf(keysym: number): string | undefined {
  return NAMES.get(keysym);
}

export function isKeypad(keysym: number): boolean {
  return keysym >= KEYPAD && keysym < F1;
}

/** What a canonical keysym types. */
export function characterOf(keysym: number): string | undefined {
  const code = keysym >> 24 === 1 ? keysym - UNICODE : isKeypad(keysym) ? keysym - KEYPAD : keysym < 0x100 ? keysym : 0;
  return code >= 0x20 && code <= 0x10ffff ? String.fromCodePoint(code) : undefined;
}

/** What a dead key adds to the next letter. */
export function accentOf(keysym: number): string | undefined {
  return ACCENTS[keysym - FIRST_DEAD];
}

/** Layouts name many characters by keysyms older than Unicode. This gives the one that `keysymOf` does. */
export function canonicalKeysym(keysym: number): number {
  if (keysym >= UNICODE && keysym < UNICODE + 0x100) return keysym - UNICODE;
  if (keysym < 0x100 || keysym >= 0xfd00) return keysym;
  if (!legacy) {
    const table: Record<string, { code?: number; description?: string }> = createRequire(import.meta.url)(
      "x11",
    ).keySyms;
    legacy = new Map();
    for (const { code, description } of Object.values(table)) {
      const character = /^\((.)\) /u.exec(description ?? "")?.[1];
      if (code && character) legacy.set(code, keysymOf(character));
    }
  }
  return legacy.get(keysym) ?? keysym;
}

/** The keys that type a text: its characters, with Return for each line break and Tab for each tab. */
export function keysOfText(text: string): string[] {
  const control = /[^\P{Cc}\r\n\t]|\p{Cs}/u.exec(text)?.[0];
  if (control) {
    const code = control.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
    throw new CommandError("failed", `U+${code} is not a character that can be typed; nothing was typed`);
  }
  return [...text.replace(/\r\n?/g, "\n")].map((key) => (key === "\n" ? "ret" : key === "\t" ? "tab" : key));
}

export function focusLost(typed: number, total: number): CommandError {
  return new CommandError(
    "failed",
    `another window took the focus; typing stopped after ${typed} of ${total} characters`,
  );
}
