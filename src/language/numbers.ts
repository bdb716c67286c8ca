import type { Arguments } from "./arguments.ts";
import type { Deferred } from "./commands.ts";
import { VARIABLE } from "./strings.ts";

const DIGITS = "(?:\\d{1,15}(?:\\.\\d{0,30})?|\\.\\d{1,30})(?:e-\\d{1,3})?";
export const NUMBER: RegExp = new RegExp(`^[-+]?${DIGITS}$`);
const DURATION = new RegExp(`^(${DIGITS})(ms|s|f)?$`);
/** The longest delay that timers keep: nearly 25 days. */
const MAX_MS = 2 ** 31 - 1;

export function readNumber(args: Arguments, min: number, max: number, whole: boolean): number | Deferred | undefined {
  const word = args.word();
  if (VARIABLE.test(word)) return args.take();
  const value = NUMBER.test(word) ? Number(word) || 0 : Number.NaN;
  if (value >= min && value <= max && !(whole && value % 1)) {
    args.take();
    return value;
  }
  return args.miss(`a ${whole ? "whole " : ""}number from ${min} to ${max}`);
}

/** Milliseconds, or the text itself for frames, whose length is not known yet. */
export function parseDuration(text: string): number | Deferred | undefined {
  const [, amount, unit] = DURATION.exec(text) ?? [];
  if (unit === "f") return `${Number(amount)}f`;
  const ms = unit === "s" ? Number((Number(amount) * 1000).toPrecision(15)) : Number(amount);
  return ms <= MAX_MS ? ms : undefined;
}

export function printDuration(value: unknown): string {
  if (typeof value !== "number") return `${value}`;
  return value && value % 1000 === 0 ? `${value / 1000}s` : `${value}ms`;
}
