/** A longer value is matched piece by piece, which keeps the pattern within what an engine compiles. */
const PIECE_CHARS = 96;
/** This much of a value's start gives it away where it was cut, and `SURE_CHARS` does wherever it stands. */
const CUT_CHARS = 4;
const SURE_CHARS = 16;

/** Names and rows are cut at 200 characters or more with no `…`. */
const CUT = "(?=(?:%\\w?)?…|$(?<=[^]{199}))";

export function escapeRegExp(text: string): string {
  return text.replace(/[^\w]/g, "\\$&");
}

/** One character as it is, in a URL or a form's body (encoded once or twice), in JSON or in HTML. */
function character(text: string): string {
  if (/^[a-z\d]$/i.test(text)) return text;
  if (/\s/.test(text)) return "(?:[\\s+]|%(?:25)?(?:2[0Bb]|0[9ADad])|\\\\{1,3}[nrt])+";
  const bytes = [...new TextEncoder().encode(text)].map((byte) => `%(?:25)?${byte.toString(16).padStart(2, "0")}`);
  const encoded = bytes.join("").replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const escaped = /["\\/]/.test(text) ? "\\\\{0,3}" : "";
  return `(?:${encoded}|${/["&'<>]/.test(text) ? "&#?\\w{2,4};|" : ""}${escaped}${escapeRegExp(text)})`;
}

/** A pattern, with no capturing group, for a value however it is spelled, also where a limit on length has cut it off. */
export function spellings(value: string): string {
  const characters = ((value.trim() || value).match(/\s+|./gsu) as string[]).map(character);
  const size = Math.ceil(characters.length / Math.ceil(characters.length / PIECE_CHARS));
  const pieces: string[] = [];
  while (characters.length) {
    const piece = characters
      .splice(0, size)
      .map((each, at) => (at < CUT_CHARS ? each : `(?:${each}|${at < SURE_CHARS ? CUT : ""})`));
    pieces.push(piece.join(""));
  }
  return pieces[1] ? `(?:${pieces.join("|")})+` : (pieces[0] as string);
}
