import { deepStrictEqual } from "node:assert";
import { printCommand, stringifyScript } from "../../src/language/printer.ts";
import { parseLine, parseScript } from "../../src/language/script.ts";
import { checkCommand } from "../../src/language/validate.ts";
import { readRaw } from "../language/read.ts";

/** Nothing throws, a split changes nothing, and what parses comes back the same as text and as JSON. */
export function fuzz(text: string): void {
  const parsed = readRaw([text]);
  deepStrictEqual(readRaw([text.slice(0, text.length >> 1), text.slice(text.length >> 1)]), parsed);
  for (const { kind, command } of parsed) {
    if (kind !== "statement") continue;
    deepStrictEqual(parseLine(printCommand(command)), command);
    deepStrictEqual(parseScript(stringifyScript([command])).commands, [command]);
    deepStrictEqual(checkCommand(JSON.parse(JSON.stringify(command))).command, command);
  }
}
