/** What the loop and the providers exchange. Images belong to user messages only. */
export interface Message {
  role: "user" | "assistant";
  content: string;
  images?: { mediaType: string /** Base64. */; data: string }[];
}

const PER_MESSAGE = 4;
const PER_IMAGE = 1200;
/** About one token each: a short run of letters or digits, a pair of marks, a line break, a character of another script. */
const PIECES = /[a-z]{1,7}|\d{1,3}|[!-/:-@[-`{-~]{1,2}|[\u0370-\u06ff]{1,2}|\n+|[^ -~]/gi;

/** An estimate that needs no tokenizer. On English, listings and JSON it is near the true count, and seldom under it. */
export function estimateTokens(text: string): number {
  return text.match(PIECES)?.length ?? 0;
}

export function messageTokens({ content, images = [] }: { content: string; images?: unknown[] }): number {
  return PER_MESSAGE + estimateTokens(content) + images.length * PER_IMAGE;
}
