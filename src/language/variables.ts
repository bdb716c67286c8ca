import type { Command, Fields, Resolved } from "./commands.ts";
import { fieldsOf, formsOf } from "./forms.ts";
import { NUMBER, parseDuration } from "./numbers.ts";
import { fillTemplate, show, VARIABLE } from "./strings.ts";
import { checkCommand } from "./validate.ts";
import { builtInVerb } from "./verbs.ts";

export interface Bindings {
  /** A variable's value, if it is set. `field` is where in the command it is wanted. */
  lookUp(name: string, field: string): unknown;
  fps: number;
}

const UNTOUCHED = /^(type|as|channel|body|commands|key)$/;

/** A value as it reads inside text. */
export function asText(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

function holds(type: string, field: string): "number" | "time" | undefined {
  if (field === "nth") return "number";
  const verb = builtInVerb(type);
  const slots = verb ? formsOf(verb).flat() : [];
  return slots.find((slot) => fieldsOf(slot).includes(field))?.value?.kind.holds;
}

function mapStrings(value: unknown, field: string, map: (text: string, field: string) => unknown): unknown {
  if (typeof value === "string") return map(value, field);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, field, map));
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value;
  const copy: Fields = {};
  for (const [key, inner] of Object.entries(value))
    copy[key] = UNTOUCHED.test(key) ? inner : mapStrings(inner, key, map);
  return copy;
}

/** Replaces a command's variables and frame counts. Its nested statements are left for their own turn. */
export function resolveCommand(command: Command, { lookUp, fps }: Bindings): Resolved {
  const required = (variable: string, field: string): unknown => {
    const value = lookUp(variable.slice(1), field);
    if (value === undefined) throw new Error(`${variable} is not set. For the text itself, write '${variable}'`);
    return value;
  };
  let counted = false;
  const numbers = mapStrings(command, "", (text, field) => {
    const kind = /^[$\d]/.test(text) && holds(command.type, field);
    if (!kind) return text;
    const given = text[0] === "$" ? asText(required(text, field)).trim() : text;
    const value = kind === "time" ? parseDuration(given) : NUMBER.test(given) ? Number(given) : undefined;
    if (value === undefined) throw new Error(`${text} is ${show(given)}, not a ${kind === "time" ? "duration" : kind}`);
    counted ||= kind === "number";
    return typeof value === "string" ? (Number.parseFloat(value) * 1000) / fps : value;
  });
  // A variable's number must be in range, as a written one must.
  if (counted) checkCommand({ ...(numbers as Fields), ...("body" in command && { body: [] }) }, [command.type]);
  return mapStrings(numbers, "", (text, field) => {
    if (!text.includes("$")) return text;
    if (VARIABLE.test(text)) return command.type === "set" ? required(text, field) : asText(required(text, field));
    return fillTemplate(text, (name) => {
      const value = lookUp(name, field);
      return value === undefined ? undefined : asText(value);
    });
  }) as Resolved;
}
