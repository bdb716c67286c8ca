import { show } from "../language/strings.ts";
import { fold } from "./text.ts";
import type { Facts } from "./tree.ts";

const TIME = "([01]\\d|2[0-3]):[0-5]\\d(:[0-5]\\d(\\.\\d+)?)?";
const DATE = "\\d{4}-\\d\\d-\\d\\d";
const NUMBER = "-?(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?";
const FORMATS: Record<string, [pattern: string, name: string]> = {
  date: [DATE, "a date as YYYY-MM-DD"],
  time: [TIME, "a time as HH:MM"],
  "datetime-local": [`${DATE}[T ]${TIME}`, "a date and time as YYYY-MM-DDTHH:MM"],
  month: ["\\d{4}-(0[1-9]|1[0-2])", "a month as YYYY-MM"],
  week: ["\\d{4}-W\\d\\d", "a week as YYYY-Www"],
  color: ["#[0-9a-f]{6}", "a colour as #rrggbb"],
  number: [NUMBER, "a number"],
  file: ["(?!)", "files by upload"],
};

export function isToggle(role: string): boolean {
  return /^(checkbox|radio|switch|menuitem(checkbox|radio))$/.test(role);
}

/** What a value asks of a checkbox, radio or switch. */
export function toggleState(value: string): boolean | undefined {
  const word = fold(value);
  return /^(on|true|yes|1|checked)$/.test(word) ? true : /^(off|false|no|0|unchecked)$/.test(word) ? false : undefined;
}

/** Why a control cannot take a value, where its kind alone shows that. */
export function formatFault(role: string, { type }: Facts, value: string): string | undefined {
  const [pattern, name] = FORMATS[role === "slider" ? "number" : (type ?? "")] ?? [];
  if (isToggle(role)) return toggleState(value) === undefined ? `takes on or off, not ${show(value)}` : undefined;
  if (!pattern || (!value && role === "field" && type !== "file")) return undefined;
  const day = value.slice(0, 10);
  const real = !type?.startsWith("date") || new Date(day).toJSON()?.startsWith(day);
  return new RegExp(`^${pattern}$`, "i").test(value) && real ? undefined : `takes ${name}, not ${show(value)}`;
}

/** The index of the one option that a value names: by its label, its code, or its label with case folded. */
export function chooseOption(options: { label: string; code?: string }[], value: string): number {
  const tests = [
    ({ label }: { label: string }): boolean => label === value,
    ({ code }: { code?: string }): boolean => code === value,
    ({ label }: { label: string }): boolean => fold(label) === fold(value),
  ];
  const [chosen, other] = tests.map((test) => options.filter(test)).find((found) => found.length) ?? [];
  if (chosen && (!other || other.code === chosen.code)) return options.indexOf(chosen);
  const listed = options.slice(0, 20).map(({ label, code }) => (other && code ? show(code, 40) : show(label, 40)));
  throw new Error(
    `${other ? "several options are" : "there is no option"} ${show(value)}; choose from ${listed.join(" ")}${options.length > 20 ? " …" : ""}`,
  );
}

/** An amount's sign and digits, without its currency, its grouping and the zeros that end its fraction. */
function amountOf(text: string): string | undefined {
  return /^\D{0,4}\d[\d, ]*(\.\d+)?\D{0,4}$/.test(text)
    ? text
        .replace(/(?<=\d)-|[^\d.-]/g, "")
        .replace(/(\.\d*?)0*$/, "$1")
        .replace(/\.$/, "")
    : undefined;
}

/** Whether a field that was given `wanted` and now holds `actual` took it. A mask may add or drop punctuation. */
export function tookValue(wanted: string, actual: string): boolean {
  const core = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}\p{Emoji_Presentation}]/gu, "");
  const marks = (text: string): number => text.replace(/[\s\p{L}\p{N}]/gu, "").length;
  if (wanted === actual) return true;
  // In an amount, punctuation is meaning: 1.5 is not 15, -5 is not 5, and 1200 is not 12.00.
  const amounts = [wanted, actual].map((text) => amountOf(text.replace(/^([^.,]*),(\d\d?\D{0,4})$/, "$1.$2")));
  if (amounts.some((amount) => /^-|\./.test(amount ?? "")) || (/^[^.]*\.\d\d?\D{0,4}$/.test(actual) && amounts[1]))
    return amounts[0] === amounts[1];
  return (
    core(wanted) === core(actual) &&
    (!!core(wanted) || !wanted.trim()) &&
    !(/\p{L}/u.test(wanted) && marks(actual) < marks(wanted))
  );
}
