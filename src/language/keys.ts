export type Modifier = "ctrl" | "shift" | "alt" | "meta";

/** A key with the modifiers held around it. `key` is one character, a modifier or one of `NAMED_KEYS`. */
export interface Chord {
  modifiers: Modifier[];
  key: string;
}

export const NAMED_KEYS: string[] = [
  ..."ret esc tab space bksp del up down left right home end pgup pgdn caps ins prtsc pause menu".split(" "),
  ..."ctrl shift alt meta".split(" "),
  ...Array.from({ length: 24 }, (_, index) => `f${index + 1}`),
];

const ALIASES = new Map(
  `enter=ret return=ret escape=esc backspace=bksp delete=del pageup=pgup pagedown=pgdn capslock=caps insert=ins
  arrowup=up arrowdown=down arrowleft=left arrowright=right printscreen=prtsc control=ctrl option=alt opt=alt cmd=meta
  command=meta win=meta super=meta plus=+ minus=- quote=' dquote="`
    .split(/\s+/)
    .map((pair) => pair.split("=") as [string, string]),
);

const SHORT_MODIFIERS: Record<string, Modifier> = { c: "ctrl", s: "shift", a: "alt", w: "meta" };
const MODIFIER = "([csaw]|ctrl|control|shift|alt|opt|option|meta|cmd|command|win|super)[-+]";
const LEADING_MODIFIER = new RegExp(`^${MODIFIER}(?=.)`, "is");

/** Matches the start of a key word when the next character, whatever it is, must be the key. */
export const BEFORE_KEY: RegExp = new RegExp(`^([du]:)?(${MODIFIER})*$`, "i");

/** The name of a key that cannot stand bare in a statement, and any other key as it is. */
export function keyWord(key: string): string {
  return ["quote", "dquote", "space"][["'", '"', " "].indexOf(key)] ?? key;
}

/** Reads `a`, `ret`, `c-s-z` or `ctrl+c`. */
export function parseChord(word: string): Chord | undefined {
  const modifiers = new Set<Modifier>();
  let key = word;
  for (let found = LEADING_MODIFIER.exec(key); found && word.length < 64; found = LEADING_MODIFIER.exec(key)) {
    const name = (found[1] as string).toLowerCase();
    modifiers.add(SHORT_MODIFIERS[name] ?? ((ALIASES.get(name) ?? name) as Modifier));
    key = key.slice(found[0].length);
  }
  if (/^\P{C}$/u.test(key)) {
    // People write Ctrl+C for the plain letter; shift is meant only where it is spelled out.
    return { modifiers: [...modifiers], key: modifiers.size ? key.toLowerCase() : key };
  }
  const name = key.toLowerCase();
  const known = NAMED_KEYS.includes(name) ? name : ALIASES.get(name);
  return known === undefined ? undefined : { modifiers: [...modifiers], key: known };
}
