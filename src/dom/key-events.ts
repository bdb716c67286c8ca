/** A key as keyboard events name it. Codes are those of a US layout; the character typed never depends on them. */
export interface KeyEvent {
  key: string;
  code: string;
  keyCode: number;
  /** The character needs Shift. */
  shifted?: boolean;
}

const NAMED = new Map(
  `ret Enter 13,esc Escape 27,tab Tab 9,bksp Backspace 8,del Delete 46,up ArrowUp 38,down ArrowDown 40,left ArrowLeft 37,right ArrowRight 39,home Home 36,end End 35,pgup PageUp 33,pgdn PageDown 34,caps CapsLock 20,ins Insert 45,prtsc PrintScreen 44,pause Pause 19,menu ContextMenu 93,ctrl Control 17,shift Shift 16,alt Alt 18,meta Meta 91`
    .split(",")
    .map((entry) => [entry.split(" ")[0], entry.split(" ").slice(1)]),
);
const PLAIN = "0123456789;=,-./`[\\]'";
const SHIFTED = ')!@#$%^&*(:+<_>?~{|}"';
const MARKS = "Semicolon Equal Comma Minus Period Slash Backquote BracketLeft Backslash BracketRight Quote".split(" ");

export const MODIFIER_KEYS: string[] = ["alt", "ctrl", "meta", "shift"];

/** The event for one of the language's keys, or for a character of typed text. */
export function keyEvent(name: string, shiftHeld: boolean): KeyEvent {
  const [key, keyCode] = NAMED.get(name === "\n" ? "ret" : name === "\t" ? "tab" : name) ?? [];
  if (key) return { key, code: MODIFIER_KEYS.includes(name) ? `${key}Left` : key, keyCode: Number(keyCode) };
  if (name === "space" || name === " ") return { key: " ", code: "Space", keyCode: 32 };
  if (/^f\d+$/.test(name))
    return { key: name.toUpperCase(), code: name.toUpperCase(), keyCode: 111 + Number(name.slice(1)) };
  const upper = name.toUpperCase();
  if (/^[a-z]$/i.test(name))
    return {
      key: shiftHeld ? upper : name,
      code: `Key${upper}`,
      keyCode: upper.charCodeAt(0),
      shifted: name === upper,
    };
  const index = Math.max(PLAIN.indexOf(name), SHIFTED.indexOf(name));
  if (index < 0) return { key: name, code: "", keyCode: 0 };
  return {
    key: shiftHeld ? (SHIFTED[index] as string) : name,
    code: MARKS[index - 10] ?? `Digit${index}`,
    keyCode: index + (index < 10 ? 48 : index < 17 ? 176 : 202),
    shifted: SHIFTED.includes(name),
  };
}

/** The characters of a text, each line break as one. */
export function charactersOf(text: string): string[] {
  return [...text.replace(/\r\n?/g, "\n")];
}
