import { type Command, type Fields, nestedCommands, type Resolved } from "./commands.ts";
import { fieldsOf, formsOf } from "./forms.ts";
import { MAX_STATEMENT_CHARS } from "./limits.ts";
import { NUMBER, parseDuration } from "./numbers.ts";
import { asText, fillTemplate, show, VARIABLE } from "./strings.ts";
import { checkCommand } from "./validate.ts";
import { builtInVerb } from "./verbs.ts";

export { asText };

export interface Bindings {
  /** A variable's value, if it is set. `field` is where in the command it is wanted. */
  lookUp(name: string, field: string): unknown;
  fps: number;
}

function holds(type: string, field: string): "number" | "time" | undefined {
  if (field === "nth") return "number";
  const verb = builtInVerb(type);
  const slots = verb ? formsOf(verb).flat() : [];
  return slots.find((slot) => fieldsOf(slot).includes(field))?.value?.kind.holds;
}

/** `kept` is a list that is left as it is. */
function mapStrings(
  value: unknown,
  kept: unknown,
  map: (text: string, field: string) => unknown,
  field: string = "",
): unknown {
  if (typeof value === "string") return map(value, field);
  if (!value || value === kept) return value;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, kept, map, field));
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  const copy: Fields = { ...value };
  for (const key in copy) copy[key] = mapStrings(copy[key], kept, map, key);
  return copy;
}

/** Replaces a command's variables and frame counts. Its nested statements are left for their own turn. */
export function resolveCommand(command: Command, { lookUp, fps }: Bindings): Resolved {
  const required = (variable: string, field: string): unknown => {
    const value = lookUp(variable.slice(1), field);
    if (value === undefined) throw new Error(`${variable} is not set. For the text itself, write '${variable}'`);
    return value;
  };
  const nested = nestedCommands(command);
  const counted: string[] = [];
  const numbers = mapStrings(command, nested, (text, field) => {
    const kind = /^[$\d]/.test(text) && holds(command.type, field);
    if (!kind) return text;
    const given = text[0] === "$" ? asText(required(text, field)).trim() : text;
    const value = kind === "time" ? parseDuration(given) : NUMBER.test(given) ? Number(given) : undefined;
    if (value === undefined) throw new Error(`${text} is ${show(given)}, not a ${kind === "time" ? "duration" : kind}`);
    if (kind === "number") counted.push(`${text} is ${value}`);
    return typeof value === "string" ? (Number.parseFloat(value) * 1000) / fps : value;
  });
  try {
    // A variable's number must be in range, as a written one must.
    if (counted.length)
      checkCommand({ ...(numbers as Fields), body: "body" in command ? [] : undefined }, [command.type]);
  } catch {
    throw new Error(`${counted.join(" and ")}, which ${command.type} cannot take there`);
  }
  return mapStrings(numbers, nested, (text, field) => {
    if (!text.includes("$")) return text;
    if (VARIABLE.test(text)) return command.type === "set" ? required(text, field) : asText(required(text, field));
    let size = text.length;
    return fillTemplate(text, (name) => {
      const value = lookUp(name, field);
      const inserted = value === undefined ? undefined : asText(value);
      size += inserted?.length ?? 0;
      if (size > MAX_STATEMENT_CHARS)
        throw new Error(`with $${name}, the text is longer than ${MAX_STATEMENT_CHARS} characters`);
      return inserted;
    });
  }) as Resolved;
}
