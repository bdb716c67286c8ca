import { expect, test } from "vitest";
import { gbnfGrammar } from "../../src/language/grammar.ts";
import { type Parsed, Parser } from "../../src/language/parser.ts";
import { printCommand } from "../../src/language/printer.ts";
import { parseLine } from "../../src/language/script.ts";
import { VERBS } from "../../src/language/verbs.ts";
import { accepts, generate, readGrammar } from "./gbnf.ts";

function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

const grammar = readGrammar(gbnfGrammar([...Object.keys(VERBS), "ring"]));

test("random sentences of the grammar parse, print back, and use every verb", () => {
  const random = seeded(7);
  const types = new Set<string>();
  for (let round = 0; round < 1500; round++) {
    const sentence = generate(grammar, "root", random);
    const parsed: Parsed[] = [];
    const parser = new Parser((item) => parsed.push(item), { verbs: ["ring"] });
    parser.push(sentence);
    expect(parser.abandon(), sentence).toBeUndefined();
    for (const item of parsed) {
      if (item.kind === "malformed") expect.fail(`${sentence}\n${item.fault.column}: ${item.fault.cause}`);
      if (item.kind !== "statement") continue;
      for (const [, type] of JSON.stringify(item.command).matchAll(/"type":"(.+?)"/g)) types.add(type);
      expect(parseLine(printCommand(item.command), { verbs: ["ring"] }), item.source).toEqual(item.command);
    }
  }
  expect([...types].sort()).toEqual([...Object.keys(VERBS), "ring", "block", "parallel", "label"].sort());
});

test.each([
  'click btn "Delete" in row "Acme" nth 2 right 2 3s',
  'fill name Ada street "King Road" agree on',
  "@jump: r 0 { wf px 120 350 200 4 dark 0; k space }",
  'if !txt "Loading" {\n  k c-s-z\n}',
  "$id = read row-1 rows >> out.jsonl",
  "m ~800 400 200ms | p ls 0.5 -0.3",
  "M pb 16383 ch 16; p d:x; k d:a; S screen mode ocr fps 0.5 res 256",
])("it accepts %s", (line) => {
  expect(accepts(grammar, `${line}\n`)).toBe(true);
});

test.each(["clik a", "M pb 16384", "M n 128", "p lt 1.5", "S screen res 15", "k hello", "click", 'k "a', "r 2 { k a"])(
  "it rejects %s",
  (line) => {
    expect(accepts(grammar, `${line}\n`)).toBe(false);
  },
);

test("whole ranges are exact", () => {
  for (let res = 0; res < 9000; res += res < 130 || res > 8080 ? 1 : 97)
    expect(accepts(grammar, `S screen res ${res}\n`), `${res}`).toBe(res >= 16 && res <= 8192);
});

test("a list of verbs narrows it", () => {
  const narrow = readGrammar(gbnfGrammar(["click", "w"]));
  expect(["click a\n", "w 1s\n", "k a\n", "r 2 { w 1s }\n"].map((text) => accepts(narrow, text))).toEqual([
    true,
    true,
    false,
    false,
  ]);
  expect(() => gbnfGrammar([])).toThrow("at least one verb");
});
