import type { Arguments, Pairing } from "./arguments.ts";
import type { Fields } from "./commands.ts";
import { type Kind, kindOf } from "./kinds.ts";
import type { VerbEntry } from "./verbs.ts";

export interface Slot {
  keyword?: string;
  /** Absent where the slot is a keyword alone. */
  value?: { field: string; spec: string; kind: Kind };
  optional: boolean;
}

/** What a form expects once it has all its arguments. */
export const END = "end";

const compiled = new Map<VerbEntry, Slot[][]>();

function compileSlot(text: string): Slot {
  const [, keyword, field, spec, optional] = /^(?:(\w+)(?:>|$))?(?:(\w+):(.+?))?(\?)?$/.exec(text) as RegExpExecArray;
  return { keyword, optional: !!optional, value: field && spec ? { field, spec, kind: kindOf(spec) } : undefined };
}

export function formsOf(verb: VerbEntry): Slot[][] {
  const forms = compiled.get(verb) ?? verb.forms.map((form) => (form ? form.split(" ").map(compileSlot) : []));
  compiled.set(verb, forms);
  return forms;
}

export function fieldsOf({ value }: Slot): string[] {
  return value ? (value.kind.spreads ?? [value.field]) : [];
}

function readSlot({ keyword, value }: Slot, args: Arguments, command: Fields): boolean {
  const { index, skip } = args;
  const opened = !keyword || args.accept(keyword) || args.miss(keyword, [keyword]);
  const read = opened && value ? value.kind.read(args, command) : opened;
  if (read === undefined) Object.assign(args, { index, skip });
  else if (value) Object.assign(command, value.kind.spreads ? read : { [value.field]: read });
  return read !== undefined;
}

function readForm(form: Slot[], args: Arguments): Fields | undefined {
  const command: Fields = {};
  let open: Slot[] = [];
  args.index = args.skip = 0;
  for (const slot of [...form, undefined]) {
    if (slot?.optional) {
      open.push(slot);
      continue;
    }
    while (args.left) {
      const taken = open.find((optional) => readSlot(optional, args, command));
      if (!taken) break;
      open = open.filter((optional) => optional !== taken);
    }
    open = [];
    if (slot && !readSlot(slot, args, command)) return undefined;
  }
  return args.left || (args.body && !command.body) ? args.miss(END) : command;
}

/** The fields of the first form that takes all the arguments. If there is none, `args` says what was expected. */
export function readArguments(verb: VerbEntry, args: Arguments): Fields | undefined {
  const pairings: Pairing[] = args.tokens.length === 2 ? ["string", "never", "word"] : ["string", "word"];
  for (const pairing of pairings) {
    args.pairing = pairing;
    for (const form of formsOf(verb)) {
      const command = readForm(form, args);
      if (command) return command;
    }
  }
  return undefined;
}

function printForm(form: Slot[], command: Fields): string | undefined {
  let text = "";
  let gap = " ";
  for (const { keyword, value, optional } of form) {
    const given = value && (value.kind.spreads || command[value.field] !== undefined);
    if (optional && !given) continue;
    const printed = given ? value.kind.print(command[value.field], command) : value ? undefined : "";
    if (printed === undefined) return undefined;
    for (const word of [keyword, printed]) {
      if (word) text += gap + word;
      if (word) gap = value?.spec === "hold" ? "" : " ";
    }
  }
  return text;
}

/** The arguments, each after a space, in the first form that has a place for exactly these fields. */
export function printArguments(verb: VerbEntry, command: Fields, fields: string[]): string | undefined {
  for (const form of formsOf(verb)) {
    const fits = fields.every((field) => form.some((slot) => fieldsOf(slot).includes(field)));
    const text = fits ? printForm(form, command) : undefined;
    if (text !== undefined) return text;
  }
  return undefined;
}
