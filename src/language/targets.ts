import type { Arguments } from "./arguments.ts";
import type { Check, Condition, Target, TargetParts } from "./commands.ts";
import { MAX_NESTING } from "./limits.ts";
import { readNumber } from "./numbers.ts";
import { quote } from "./strings.ts";

export const ROLES: Set<string> = new Set(
  `btn field txt window alert alertdialog application article banner blockquote button caption cell checkbox code
  columnheader combobox complementary contentinfo definition dialog document feed figure form grid gridcell group heading
  image img link list listbox listitem log main marquee math menu menubar menuitem menuitemcheckbox menuitemradio meter
  navigation note option paragraph progressbar radio radiogroup region row rowgroup rowheader scrollbar search searchbox
  separator slider spinbutton status switch tab table tablist tabpanel term textbox timer toolbar tooltip tree treegrid
  treeitem`.split(/\s+/),
);

export const CHECKS: Check[] = [
  "to_contain",
  "to_have_value",
  "to_have_count",
  "to_be_visible",
  "to_be_checked",
  "to_be_enabled",
];

const KEYWORD = /^(in|nth|all|rows|page|change|download|px|up|down|left|right|top|bottom|middle|to_\w+)$/;
const PLAIN_WORD = /^(?=[A-Za-z_/])[\w./:-]+$|^\$[A-Za-z_]\w*$/;

/** Whether text reads as itself without quotes, wherever a target may stand. */
export function isPlainWord(text: string): boolean {
  return PLAIN_WORD.test(text) && !KEYWORD.test(text);
}

function startsPair(args: Arguments, ahead: number): boolean {
  if (args.pairing === "never" || !ROLES.has(args.word(ahead))) return false;
  const next = args.word(ahead + 1);
  return args.isString(ahead + 1) || (args.pairing === "word" && isPlainWord(next));
}

function readPart(args: Arguments, what: string): TargetParts | undefined {
  if (args.accept("@last")) return { last: true };
  if (startsPair(args, 0)) return { role: args.take(), name: args.take() };
  return args.left ? { name: args.take() } : args.miss(what);
}

function simplify(parts: TargetParts): Target {
  return Object.keys(parts).length === 1 ? (parts.name ?? parts) : parts;
}

/** Among `fill`'s pairs, `in` may be a value, so there it scopes only in front of a role and a name. */
export function readTarget(args: Arguments, amongPairs: boolean = false): Target | undefined {
  const target = readPart(args, "a target");
  if (!target) return undefined;
  const scopes: TargetParts[] = [];
  while (args.pairing !== "never" && scopes.length < MAX_NESTING) {
    if (target.nth === undefined && (!amongPairs || /^[\d$]/.test(args.word(1))) && args.accept("nth")) {
      target.nth = readNumber(args, 1, 1e6, true);
      if (target.nth === undefined) return undefined;
    } else if ((!amongPairs || startsPair(args, 1)) && args.accept("in")) {
      const scope = readPart(args, "a target after in");
      if (!scope) return undefined;
      scopes.push(scope);
    } else break;
  }
  return simplify([target, ...scopes].reduceRight((outer, inner): TargetParts => ({ ...inner, in: simplify(outer) })));
}

export function printTarget(target: Target): string {
  if (!target || typeof target !== "object")
    return isPlainWord(target) && !ROLES.has(target) ? target : quote(`${target}`);
  const { role, name = "", nth, last, in: scope } = target;
  if (role && !ROLES.has(role)) throw new TypeError(`${quote(`${role}`)} is not a role`);
  const head = last ? "@last" : role ? `${role} ${quote(`${name}`)}` : printTarget(name);
  return `${head}${scope === undefined ? "" : ` in ${printTarget(scope)}`}${nth === undefined ? "" : ` nth ${nth}`}`;
}

export function readCondition(args: Arguments): Condition | undefined {
  const not = args.acceptPrefix("!");
  const target = readTarget(args);
  if (target === undefined) return undefined;
  const condition: Condition = not ? { not, target } : { target };
  const op = CHECKS.find((check) => args.accept(check));
  if (!op) {
    if (args.left) args.miss("a check such as to_contain", CHECKS);
    return condition;
  }
  if (op.startsWith("to_be")) return { ...condition, op };
  const value =
    op === "to_have_count" ? readNumber(args, 0, 1e6, true) : args.left ? args.take() : args.miss("a value");
  return value === undefined ? undefined : { ...condition, op, value: `${value}` };
}

export function printCondition({ not, target, op, value }: Condition): string {
  const argument = value === undefined ? "" : ` ${op === "to_have_count" ? value : quote(`${value}`)}`;
  return `${not ? "!" : ""}${printTarget(target)}${op ? ` ${op}` : ""}${argument}`;
}
