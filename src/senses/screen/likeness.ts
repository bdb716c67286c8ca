import { fold } from "../../elements/text.ts";

/** The share of a secret's characters that OCR may have misread, with the line still counting as showing it. */
const SLIPS = 0.25;

/** Text as OCR can be trusted with it: it often drops a space, or adds one. */
export function unspaced(text: string): string {
  return fold(text).replaceAll(" ", "");
}

/** Text with the characters that OCR takes for each other made one. */
export function blurred(text: string): string {
  return unspaced(text)
    .replace(/[i1|!]/g, "l")
    .replaceAll("0", "o")
    .replaceAll("5", "s")
    .replaceAll("rn", "m");
}

/** Whether a line holds `part`, or something that a few slips could have made of it. */
export function nearlyHolds(line: string, part: string): boolean {
  const wanted = [...blurred(part)];
  const allowed = Math.floor(wanted.length * SLIPS);
  // The edits that turn each start of `wanted` into a piece of the line that ends here.
  let edits = [0, ...wanted.map((_, index) => index + 1)];
  for (const character of blurred(line)) {
    const before = edits;
    edits = [0];
    for (const [index, letter] of wanted.entries()) {
      const changed = (before[index] as number) + Number(letter !== character);
      edits.push(Math.min(changed, (before[index + 1] as number) + 1, (edits[index] as number) + 1));
    }
    if ((edits.at(-1) as number) <= allowed) return true;
  }
  return false;
}
