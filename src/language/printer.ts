import { type Command, type CustomCommand, type Fields, nestedCommands, type ScriptOptions } from "./commands.ts";
import { fieldsOf, formsOf, printArguments } from "./forms.ts";
import { quote } from "./strings.ts";
import { builtInVerb, CUSTOM_VERB, type VerbEntry } from "./verbs.ts";

const MODIFIERS = ["type", "as", "channel", "try", "out"];

/** The JSON shapes of a verb, such as `{ target, timeout? }`. */
function shapesOf(verb: VerbEntry): string[] {
  const shapes = formsOf(verb).map((form) =>
    form.flatMap((slot) => fieldsOf(slot).map((field) => field + (slot.optional ? "?" : ""))),
  );
  return [...new Set(shapes.map((fields) => `{${fields.join(", ")}}`))];
}

function printVerb(command: Command, indent: string | undefined): string {
  if (command.type === "label") return `:${command.name}`;
  if (command.type === "parallel") return command.commands.map((side) => printCommand(side, indent)).join(" | ");
  if (command.type === "block") return printBlock(command.body, indent);
  const fields = command as unknown as Fields;
  const given = Object.keys(fields).filter((field) => !MODIFIERS.includes(field) && fields[field] !== undefined);
  const verb = builtInVerb(command.type);
  const args = printArguments(verb ?? CUSTOM_VERB, fields, given);
  if (args !== undefined)
    return `${command.type}${args}${verb && fields.body ? ` ${printBlock(nestedCommands(command), indent)}` : ""}`;
  if (!verb) return `${command.type} ${quote(JSON.stringify(fields, given))}`;
  throw new TypeError(
    `${command.type} takes ${shapesOf(verb).join(" or ")}, not ${JSON.stringify(fields, given).slice(0, 200)}`,
  );
}

function printBlock(body: Command[], indent: string | undefined): string {
  if (indent === undefined) return `{ ${body.map((command) => printCommand(command)).join("; ")} }`;
  return `{\n${body.map((command) => `${indent}  ${printCommand(command, `${indent}  `)}\n`).join("")}${indent}}`;
}

/** A command as text: on one line, or with its blocks on several if `indent` is given. Throws if it has no form. */
export function printCommand(command: Command | CustomCommand, indent?: string): string {
  const { channel, as, out } = command;
  const prefixes = `${channel ? `@${channel}: ` : ""}${command.try ? "try " : ""}${as ? `$${as} = ` : ""}`;
  return `${prefixes}${printVerb(command as Command, indent)}${out === undefined ? "" : ` >> ${quote(out)}`}`;
}

/** Commands as a script that `parseScript` reads back unchanged. */
export function stringifyScript(commands: (Command | CustomCommand)[], options: ScriptOptions = {}): string {
  const headers = Object.entries(options).flatMap(([name, value]) => (value ? [`# ${name}: ${value}\n`] : []));
  return headers.join("") + commands.map((command) => `${printCommand(command, "")}\n`).join("");
}
