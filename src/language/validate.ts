import type { Command, Fields } from "./commands.ts";
import { ScriptError } from "./errors.ts";
import { keyWord } from "./keys.ts";
import { MAX_NESTING } from "./limits.ts";
import { parseDuration } from "./numbers.ts";
import type { Statement } from "./parser.ts";
import { printCommand } from "./printer.ts";
import { parseLine } from "./script.ts";
import { builtInVerb } from "./verbs.ts";

/** `{ name }` is the same target as the bare name. */
function plain(value: unknown): unknown {
  const keys = value && typeof value === "object" ? Object.keys(value) : [];
  return keys.length === 1 && keys[0] === "name" ? (value as Fields).name : value;
}

/** What is wrong with the first field that the text does not carry faithfully. */
function firstLoss(given: unknown, parsed: unknown, path: string): string | undefined {
  const [a, b] = [plain(given), plain(parsed)] as [Fields, Fields];
  if (a && b && typeof a === "object" && typeof b === "object") {
    for (const key of new Set([...Object.keys(a), ...Object.keys(b)])) {
      const loss = firstLoss(a[key], b[key], path ? `${path}.${key}` : key);
      if (loss) return loss;
    }
    return undefined;
  }
  const written = typeof a === "object" || a === undefined ? [] : [`${a}`, `${parseDuration(`${a}`) ?? a}`];
  const same = b === undefined ? !a : written.includes(`${b}`);
  if (same) return undefined;
  if (!path || path === "type") return "its fields do not make one statement";
  return `"${path}" ${a === undefined ? "is missing" : `cannot be ${JSON.stringify(a).slice(0, 80)}`}`;
}

/** The command in the shape that the parser gives, with what text cannot carry (see `checkCommand`) put back. */
function reparse(given: Fields, verbs: string[], depth: number = 0): Command {
  const type = given?.type;
  if (typeof type !== "string") throw new TypeError('a command is an object with a "type"');
  if (depth > MAX_NESTING) throw new TypeError(`blocks nest more than ${MAX_NESTING} deep`);
  if (!builtInVerb(type) && verbs.includes(type)) {
    reparse({ type: "back", as: given.as, channel: given.channel, try: given.try, out: given.out }, verbs);
    return given as unknown as Command;
  }
  const key = type === "parallel" ? "commands" : "body";
  const nested = given[key] as Fields[];
  const shallow = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  const several = /^(r|if|while|block|parallel)$/.test(type);
  if (several && !Array.isArray(nested)) throw new TypeError(`${type}: "${key}" must be a list of commands`);
  if (several) shallow[key] = key === "body" ? [] : nested.map(() => ({ type: "back" }));
  if (type === "k") shallow.key = keyWord(shallow.key as string);
  if (type === "set" && given.value !== undefined) shallow.value = "";
  if (type === "fill" && Array.isArray(given.fields) && given.fields.length === 1) {
    Object.assign(shallow, given.fields[0], { fields: undefined });
  }
  const parsed = parseLine(printCommand(shallow as unknown as Command), { verbs }) as unknown as Fields;
  const loss = firstLoss(shallow, parsed, "");
  if (loss) throw new TypeError(`${type}: ${loss}`);
  if (several) parsed[key] = nested.map((inner) => reparse(inner, verbs, depth + Number(key === "body")));
  if (type === "set") parsed.value = given.value;
  return parsed as unknown as Command;
}

/**
 * Checks a JSON command by printing it and parsing the text, so that JSON and text obey one grammar. A variable's
 * value and a custom command's fields may be any JSON. `line` is its place in a list. Throws a `ScriptError`.
 */
export function checkCommand(given: unknown, verbs: string[] = [], line: number = 1): Statement {
  try {
    const command = reparse(given as Fields, verbs);
    return { kind: "statement", command, source: printCommand(command), line, column: 1 };
  } catch (error) {
    const fault = error instanceof ScriptError ? error.errors[0] : undefined;
    throw new ScriptError([
      { cause: (error as Error).message, fix: "Correct the JSON command", ...fault, line, column: 1 },
    ]);
  }
}
