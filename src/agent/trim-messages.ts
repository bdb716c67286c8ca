import { messageTokens } from "./tokens.ts";

/**
 * The latest messages that fit in `budget` tokens, beginning with one of the user's, as providers require. The user's
 * last message and what follows it stay even if they do not fit.
 */
export function trimMessages<M extends { role: string; content: string }>(messages: M[], budget: number): M[] {
  let first = messages.length;
  let used = 0;
  for (let index = messages.length; index--; ) {
    const message = messages[index] as M;
    used += messageTokens(message);
    if (used > budget && first < messages.length) break;
    if (message.role === "user") first = index;
  }
  return messages.slice(first);
}
