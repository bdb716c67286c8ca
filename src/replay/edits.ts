import { isDeepStrictEqual } from "node:util";
import type { Command } from "../language/commands.ts";
import type { Position } from "../language/errors.ts";
import { printCommand } from "../language/printer.ts";
import { parseScript } from "../language/script.ts";

export interface Edit extends Position {
  old: Command;
  replacement: Command[];
}

/** How much of the start of a line is this command. */
function lengthOf(command: Command, rest: string): number {
  for (const { index } of rest.matchAll(/[\s;}]|$/g)) {
    const { commands, errors } = parseScript(rest.slice(0, index));
    if (!errors.length && isDeepStrictEqual(commands, [command])) return index;
  }
  throw new Error(`the script no longer has ${command.type} where it failed`);
}

/** The text with these statements replaced. All else stays as it was written: comments, spacing and line ends. */
export function applyEdits(text: string, edits: Edit[]): string {
  const lines = text.split(/(?<=\n|\r(?!\n))/);
  for (const { line, column, old, replacement } of edits.toSorted((a, b) => b.column - a.column)) {
    const whole = lines[line - 1] ?? "";
    const [before, rest] = [whole.slice(0, column - 1), whole.slice(column - 1)];
    const between = before.trim() ? "; " : (/\r\n?|\n/.exec(text)?.[0] ?? "\n") + before;
    const statements = replacement.map((command) => printCommand(command)).join(between);
    lines[line - 1] = before + statements + rest.slice(lengthOf(old, rest));
  }
  return lines.join("");
}
