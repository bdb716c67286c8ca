import type { Result } from "../../runtime/events.ts";

/** Makes any text safe to stand in the page: masked, cut to length and escaped. */
export type Show = (text: string) => string;

const MAX_CHARS = 50_000;

export function shownBy(mask: (text: string) => string): Show {
  return (text: string): string => {
    const masked = mask(text);
    const cut = masked.length > MAX_CHARS ? `${masked.slice(0, MAX_CHARS)}…` : masked;
    return cut.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);
  };
}

export function time(ms: number): string {
  return ms < 1000 ? `${Number(ms.toFixed(ms < 10 ? 1 : 0))} ms` : `${Number((ms / 1000).toFixed(2))} s`;
}

/** The class that colours a statement. */
export function stateOf({ ok, tried, code }: Result): "ok" | "dim" | "bad" {
  return ok ? "ok" : tried || code === "stopped" ? "dim" : "bad";
}
