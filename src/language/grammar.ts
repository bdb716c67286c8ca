import { formsOf, type Slot } from "./forms.ts";
import { NAMED_KEYS } from "./keys.ts";
import { CHECKS, ROLES } from "./targets.ts";
import { builtInVerb, CUSTOM_VERB, VERBS, type VerbEntry } from "./verbs.ts";

const text = (words: string): string => JSON.stringify(words);
const anyOf = (options: string[]): string => (options.length > 1 ? `(${options.join(" | ")})` : `${options[0]}`);
const oneOf = (words: Iterable<string>): string => anyOf([...words].map(text));

/** The whole numbers from `low` to `high`, which have the same number of digits. */
function digitsBetween(low: string, high: string): string {
  const [from, to, places] = [Number(low[0]), Number(high[0]), low.length - 1];
  const [zeros, nines] = ["0".repeat(places), "9".repeat(places)];
  if (low.endsWith(zeros) && high.endsWith(nines))
    return `${from === to ? `"${from}"` : `[${from}-${to}]`}${places ? ` [0-9]{${places}}` : ""}`;
  if (low === high) return text(low);
  if (from === to) return `"${from}" ${digitsBetween(low.slice(1), high.slice(1))}`;
  return low.endsWith(zeros)
    ? anyOf([digitsBetween(low, `${to - 1}${nines}`), digitsBetween(`${to}${zeros}`, high)])
    : anyOf([digitsBetween(low, `${from}${nines}`), digitsBetween(`${from + 1}${zeros}`, high)]);
}

function wholeBetween(min: number, max: number): string {
  const options: string[] = [];
  for (let low = min; low <= max; low = 10 ** `${low}`.length)
    options.push(digitsBetween(`${low}`, `${Math.min(max, 10 ** `${low}`.length - 1)}`));
  return anyOf(options);
}

/** A range of the verb table. Those with fractions end on a whole number, and start at its negative, 0 or 0.01. */
function numberBetween(min: string, max: string): string {
  if (!max.includes(".")) return wholeBetween(Number(min), Number(max));
  const belowOne = Number(min) > 0 ? '"0." ([1-9] [0-9]? | "0" [1-9])' : '"0" fraction?';
  const between = Number(max) > 1 ? [`${wholeBetween(1, Number(max) - 1)} fraction?`] : [];
  return `${Number(min) < 0 ? "[-+]? " : ""}${anyOf([belowOne, ...between, `"${Number(max)}" ".0"?`])}`;
}

/** One rule for each kind of argument in kinds.ts, and the parts that they share. */
const RULES: Record<string, string> = {
  time: "span | [0-9]{1,6}",
  limit: "span | [1-9] [0-9]{2,5}",
  span: "duration | variable",
  duration: '[0-9]{1,6} fraction? ("ms" | "s" | "f")',
  text: "string | word | [0-9] [A-Za-z0-9_./:@-]*",
  string: "quoted | variable",
  quoted: String.raw`"\"" ([^"\\\r\n] | "\\" [nt\\$] | "\\\"")* "\"" | "'" [^'\r\n]* "'"`,
  texts: 'text (" " text)*',
  files: 'text (" " text)*',
  name: "[A-Za-z_] [A-Za-z0-9_-]*",
  identifier: "[A-Za-z_] [A-Za-z0-9_]*",
  target: `part (" in " part)? (" nth " ${wholeBetween(1, 999)})?`,
  condition: `"!"? target (" " check)?`,
  fields: 'field (" " field)*',
  key: `([csaw] "-")* ([!#-&(-~] | "quote" | "dquote" | ${NAMED_KEYS.map(text).join(" | ")})`,
  hold: '[du] ":"',
  press: '[cdu] (":" [lrm])?',
  point: '"~"? (("@img ")? pixel " " pixel | [-+] [0-9]{1,5} " " [-+]? [0-9]{1,5} | "@last")',
  region: `pixel " " pixel " " size " " size`,
  block: '"{" gap statement (separator gap statement)* gap "}"',
  fraction: '"." [0-9]{1,4}',
  variable: '"$" identifier',
  word: "[A-Za-z_/] [A-Za-z0-9_./:-]*",
  role: oneOf(ROLES),
  pair: String.raw`role " " "\"" [^"\\\r\n]* "\""`,
  part: 'word | string | pair | "@last"',
  field: `part (" in " pair)? (" nth " ${wholeBetween(1, 999)})? " " text`,
  check: CHECKS.map((check) =>
    check.startsWith("to_be") ? text(check) : `"${check} " ${check === "to_have_count" ? "[0-9]{1,6}" : "text"}`,
  ).join(" | "),
  pixel: "[0-9]{1,5} | variable",
  size: "[1-9] [0-9]{0,4} | variable",
  gap: String.raw`" " | "\n" " "{0,8}`,
  separator: String.raw`";" | "\n"`,
};

function ruleFor(spec: string): string {
  if (Object.hasOwn(RULES, spec)) return spec;
  const [, glides, min, max] = /^(~?)(.+?)\.\.(.+)$/.exec(spec) ?? [];
  if (min && max) return `${glides ? '"~"? ' : ""}(${numberBetween(min, max)} | variable)`;
  return oneOf(spec.split("|").map((option) => option.replace(/=.*/, "")));
}

/** A form's slots, in the table's order, each after a space. Only `d:` and `u:` join the word that follows them. */
function formOf(form: Slot[]): string {
  const slots = form.map(({ keyword, value, optional }, index) => {
    const words = [keyword && text(keyword), value && ruleFor(value.spec)].filter(Boolean).join(' " " ');
    if (value?.spec === "hold") return `" " hold${optional ? "?" : ""}`;
    const after = form[index - 1]?.value?.spec;
    // After `fill`'s pairs, only its unit tells a time limit from another target.
    const spaced = after === "hold" ? words : `" " ${after === "fields" ? "duration" : words}`;
    return optional ? `(${spaced})?` : spaced;
  });
  return slots.join(" ");
}

function verbRule(name: string, verb: VerbEntry): string {
  // After `!`, anything but a quote begins a shell command that takes the rest of the line.
  if (name === "!") return '"! " quoted (" " time)?';
  return formsOf(verb)
    .map((form) => `${text(name)} ${formOf(form)}`.trim())
    .join(" | ");
}

/**
 * The language as a GBNF grammar, with which llama.cpp keeps a model to statements that parse. It is for raw mode: it
 * has no prose and no fences. `verbs` narrows it, and a name that is not built in is a registered handler's.
 */
export function gbnfGrammar(verbs: string[] = Object.keys(VERBS)): string {
  const rules = {
    root: String.raw`(statement (";" " "? | "\n") | "# " [^\n-\r\u2028\u2029]* "\n")+`,
    statement: 'command (" | " command)* | ":" name',
    command: `("@" name ": ")? "try "? (block | (variable " = ")? verb (" >> " text)?${verbs.some(takesBlock) ? " | loop" : ""})`,
    ...group(
      "verb",
      verbs.filter((name) => !takesBlock(name)),
    ),
    ...group("loop", verbs.filter(takesBlock)),
    ...RULES,
  };
  return Object.entries(rules)
    .map(([name, rule]) => `${name} ::= ${rule}\n`)
    .join("");
}

function takesBlock(name: string): boolean {
  return !!builtInVerb(name)?.forms.some((form) => form.endsWith(":block"));
}

/** A rule for each verb, and one that chooses among them. Rule names are numbered, since `?` and `_` cannot be in one. */
function group(rule: string, verbs: string[]): Record<string, string> {
  const each = verbs.map((name, index) => [`${rule}-${index + 1}`, verbRule(name, builtInVerb(name) ?? CUSTOM_VERB)]);
  if (!each.length && rule === "verb") throw new TypeError("A grammar needs at least one verb that takes no block");
  return each.length ? { [rule]: each.map(([name]) => name).join(" | "), ...Object.fromEntries(each) } : {};
}
