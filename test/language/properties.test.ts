import fc from "fast-check";
import { expect, test } from "vitest";
import { printCommand, stringifyScript } from "../../src/language/printer.ts";
import { parseLine, parseScript } from "../../src/language/script.ts";
import { literal } from "../../src/language/strings.ts";
import { checkCommand } from "../../src/language/validate.ts";
import { resolveCommand } from "../../src/language/variables.ts";
import { VERBS } from "../../src/language/verbs.ts";
import { readRaw, readReply } from "./read.ts";

const SEEDED = { seed: 2027, numRuns: 1500 };

const WORDS = "in nth all rows page change download px up down right to_contain try btn row field search @last @img";
const MARKS = [..."\"'\\$#;{}|!?=>@:~`“”‘ \t\n\r\u00a0\u2028\0😀", "\r\n", ">>", "C:\\", "$x", "\\$x", "\\n"];
const piece = fc.constantFrom(...WORDS.split(" "), ...MARKS, "a", "n", "5", "2s", "16f", "-1", "c-", "d:", "/a");
const text = fc.array(piece, { maxLength: 5, size: "max" }).map((pieces) => pieces.join(""));

const verbs = fc.constantFrom(...Object.keys(VERBS));
const line = fc
  .tuple(
    fc.constantFrom("", "", "try ", "@c: ", "$v = ", "{ "),
    verbs,
    fc.array(fc.oneof(piece, text), { maxLength: 5 }),
  )
  .map(([prefix, verb, args]) => `${prefix}${[verb, ...args].join(" ")}`);
const frame = fc.constantFrom("```action", "```", "````", "~~~", "<think>", "</think>", "}", "k a", 'k "😀"');
const soup = fc
  .array(fc.tuple(fc.oneof(line, frame, text), fc.constantFrom("\n", "\n", "\r\n", ";", " | ", "")), { maxLength: 10 })
  .map((parts) => parts.flat().join(""));

function split(whole: string, cuts: number[]): string[] {
  const at = [0, ...cuts.map((cut) => cut % (whole.length + 1)).sort((a, b) => a - b), whole.length];
  return at.slice(1).map((end, index) => whole.slice(at[index], end));
}

test("any split of a stream gives the same commands, raw or fenced", () => {
  fc.assert(
    fc.property(soup, fc.array(fc.nat()), fc.boolean(), (whole, cuts, startsInReasoning) => {
      const reply = readReply([whole], { startsInReasoning });
      for (const chunks of [split(whole, cuts), whole.split("")]) {
        expect(readRaw(chunks)).toEqual(readRaw([whole]));
        expect(readReply(chunks, { startsInReasoning })).toEqual(reply);
      }
    }),
    SEEDED,
  );
});

test("no text makes the parser throw, and whatever parses prints back and has its source", () => {
  fc.assert(
    fc.property(fc.oneof(soup, line, line, fc.string({ unit: "binary" })), (whole) => {
      const { statements, errors } = parseScript(whole);
      for (const { line, column } of errors) expect(Math.min(line, column)).toBeGreaterThan(0);
      for (const { command, source } of statements) {
        expect(parseLine(printCommand(command))).toEqual(command);
        expect(checkCommand(command).command).toEqual(command);
        // Before `;` a lone # is a word, and before a line's end a comment. A source shows a CR as a line break.
        if (!source.endsWith("#") && !whole.includes("\r")) expect(parseLine(source)).toEqual(command);
      }
    }),
    { ...SEEDED, numRuns: SEEDED.numRuns * 4 },
  );
});

const role = fc.constantFrom("btn", "row", "field");
const part = fc.oneof(text, fc.record({ role, name: text }), fc.constant({ last: true }));
const target = fc.oneof(
  part,
  fc.record({ role, name: text, in: part, nth: fc.integer({ min: 1, max: 9 }) }, { requiredKeys: ["role", "name"] }),
  fc.record({ name: text, nth: fc.constantFrom(2, "$n") }),
  fc.record({ name: text, in: part }),
);
// Among `fill`'s pairs, a scope has a role.
const fieldTarget = fc.oneof(part, fc.record({ name: text, in: fc.record({ role, name: text }) }));
const field = { target: fieldTarget, value: text };
const key = fc
  .tuple(fc.constantFrom("", "c-", "ctrl+shift+"), fc.constantFrom(..."!#$%&()*+,-./:;<=>?@[\\]^_`{|}~aZ5é😀", "ret"))
  .map((parts) => parts.join(""));
const timeout = fc.constantFrom(0, 1, 0.25, 1500, 2000, "16f");
const modifiers = { as: fc.constant("v"), channel: fc.constant("c-1"), try: fc.constant(true) };

function verb(type: string, required: object, optional: object = {}) {
  const model = { type: fc.constant(type), ...required, ...modifiers, ...optional };
  return fc.record(model, { requiredKeys: ["type", ...Object.keys(required)] as never });
}

const { command } = fc.letrec((tie) => ({
  simple: fc.oneof(
    verb("click", { target }, { timeout, count: fc.constant(2), button: fc.constant("right") }),
    verb("fill", field, { timeout }),
    verb("fill", { fields: fc.array(fc.record(field), { minLength: 2, maxLength: 3 }) }, { timeout }),
    verb("select", { target, value: text }, { timeout }),
    verb("drag", { target, to: target }, { timeout }),
    verb("upload", { target, files: fc.array(text, { minLength: 1, maxLength: 3 }) }, { timeout }),
    verb("scroll", { target }, { direction: fc.constant("up") }),
    verb("look", { target }),
    verb("read", { target }, { format: fc.constant("rows"), out: text }),
    verb("wf", { target }, { not: fc.constant(true), timeout }),
    verb("expect", { target, op: fc.constant("to_contain"), value: text }, { not: fc.constant(true) }),
    verb("k", { text }, { duration: timeout, out: text }),
    verb("k", { key }, { duration: timeout, out: text }),
    verb("k", { key, action: fc.constant("down") }),
    verb("!", { text }, { timeout, out: text }),
    verb("navigate", { path: text }, { timeout }),
    verb("set", { name: fc.constant("x"), value: text }),
    verb("done", { text }),
  ),
  body: fc.array(tie("command"), { maxLength: 2 }),
  command: fc.oneof(
    { maxDepth: 2 },
    tie("simple"),
    verb("block", { body: tie("body") }),
    verb("if", { target, body: tie("body") }),
    fc.record({ type: fc.constant("parallel"), commands: fc.array(tie("simple"), { minLength: 2, maxLength: 3 }) }),
  ),
}));

test("print then parse is the identity, whatever the text", () => {
  fc.assert(
    fc.property(command, (given) => {
      expect(parseScript(stringifyScript([given]))).toMatchObject({ errors: [] });
      expect(parseScript(stringifyScript([given])).commands).toEqual([given]);
      expect(parseLine(printCommand(given))).toEqual(given);
    }),
    { ...SEEDED, numRuns: SEEDED.numRuns * 2 },
  );
});

test("literal text comes through printing, parsing and variables unchanged", () => {
  fc.assert(
    fc.property(text, (typed) => {
      const parsed = parseLine(printCommand({ type: "k", text: literal(typed) }));
      expect(resolveCommand(parsed, { lookUp: () => "set", fps: 60 })).toEqual({ type: "k", text: typed });
    }),
    SEEDED,
  );
});
