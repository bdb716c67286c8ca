import { VERBS } from "../language/verbs.ts";

const PAGE_VERBS = ["click", "fill", "submit", "navigate", "scroll", "read", "look", "wf", "expect"] as const;

/** The language in a few lines, for the prompt of an assistant inside a page, whose context may be small. */
export function compactReference(): string {
  return `${PAGE_VERBS.map((name) => VERBS[name].usage).join("\n")}
k "text"|ret|esc|tab
T is a listed id, a "name", btn "name", or T in row "text". fill sets any control (checkbox: on/off). wf waits. COND is [!]T [to_contain V|to_have_value V]. Quote text that has spaces. $x = read T keeps a result.`;
}
