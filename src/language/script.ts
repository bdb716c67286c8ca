import { type Command, nestedCommands, type ScriptOptions } from "./commands.ts";
import { type Fault, ScriptError } from "./errors.ts";
import { MAX_SCRIPT_CHARS, MAX_SCRIPT_ERRORS, MAX_STATEMENTS } from "./limits.ts";
import { nearest } from "./nearest.ts";
import { Parser, type ParserOptions, positions, type Statement } from "./parser.ts";

export interface Script {
  options: ScriptOptions;
  commands: Command[];
  /** Each command with its text and position. */
  statements: Statement[];
  /** Empty if the script is valid. Otherwise `commands` lacks what did not parse, and must not be run. */
  errors: Fault[];
}

const SLICE = 16_384;
const LABELS_COMPARED = 200;

export function faultAt(command: Command, cause: string, fix: string): Fault {
  const { line, column } = positions.get(command) ?? { line: 1, column: 1 };
  return { line, column, cause, fix };
}

/** A jump reaches the labels of its own block and of the blocks around it, but none outside its channel. */
export function checkJumps(commands: Command[], outer: Set<string>[] = []): Fault[] {
  const labels = new Set<string>();
  const faults: Fault[] = [];
  for (const command of commands) {
    if (command.type !== "label") continue;
    if (labels.has(command.name) && faults.length < MAX_SCRIPT_ERRORS)
      faults.push(faultAt(command, `the label :${command.name} appears twice`, "Rename one"));
    labels.add(command.name);
  }
  const scopes = [...outer, labels];
  for (const command of commands) {
    if (faults.length >= MAX_SCRIPT_ERRORS) break;
    const reach = command.channel ? [] : scopes;
    if (command.type === "j" && !reach.some((scope) => scope.has(command.label))) {
      const [meant] = nearest(command.label, reach.flatMap((scope) => [...scope]).slice(0, LABELS_COMPARED));
      const fix = meant ? `Did you mean j ${meant}?` : `Add :${command.label} in this block or one around it`;
      faults.push(faultAt(command, `there is no label :${command.label} to jump to`, fix));
    }
    const nested = nestedCommands(command);
    if (nested.length) faults.push(...checkJumps(nested, reach));
  }
  return faults;
}

/** What stands for a script that is past a limit. */
export function tooLong(limit: string): Script {
  const fault = { line: 1, column: 1, cause: `the script has more than ${limit}`, fix: "Split it" };
  return { options: {}, commands: [], statements: [], errors: [fault] };
}

function read(text: string, options: ParserOptions): Script {
  const script: Script = { options: {}, commands: [], statements: [], errors: [] };
  const parser = new Parser((parsed) => {
    if (parsed.kind === "options") Object.assign(script.options, parsed.options);
    else if (parsed.kind === "malformed") script.errors.push(parsed.fault);
    else script.statements.push(parsed);
  }, options);
  if (text.length > MAX_SCRIPT_CHARS) return tooLong(`${MAX_SCRIPT_CHARS} characters`);
  for (let index = 0; index < text.length && script.errors.length < MAX_SCRIPT_ERRORS; index += SLICE) {
    parser.push(text.slice(index, index + SLICE));
    if (index + SLICE >= text.length) parser.end();
    if (script.statements.length > MAX_STATEMENTS) return tooLong(`${MAX_STATEMENTS} statements`);
  }
  script.commands = script.statements.map((statement) => statement.command);
  return script;
}

/** Parses a whole script. It never throws: see `errors`. */
export function parseScript(text: string, options: ParserOptions = {}): Script {
  const script = read(text, options);
  const errors = [...script.errors, ...checkJumps(script.commands)];
  return { ...script, errors: errors.sort((a, b) => a.line - b.line).slice(0, MAX_SCRIPT_ERRORS) };
}

/**
 * One line as a command: nothing for a blank line or a comment, and a block if it holds several statements.
 * Throws a `ScriptError` if it is malformed.
 */
export function parseLine(line: string, options: ParserOptions = {}): Command | undefined {
  const { commands, errors } = read(line, options);
  if (errors.length) throw new ScriptError(errors);
  return commands.length > 1 ? { type: "block", body: commands } : commands[0];
}
