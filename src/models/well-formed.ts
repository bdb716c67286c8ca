/** Cutting text to length can leave half of an emoji, for which providers refuse the whole request. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\ufffd");
}
