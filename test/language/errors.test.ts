import { expect, test } from "vitest";
import { describeFault } from "../../src/language/errors.ts";
import { parseScript } from "../../src/language/script.ts";
import { checkCommand } from "../../src/language/validate.ts";

test.each([
  ["k a\r\n  clik save", '2:3: unknown verb "clik". Did you mean: click T [right] [2]'],
  ["type amount 50", '1:1: unknown verb "type". Did you mean: fill T V [T V…]'],
  ["I will click", '1:1: unknown verb "I". Start with a verb, or with # for a comment'],
  ["$my-id = 1", '1:1: unknown verb "$my-id". Write: $name = VALUE, with a name such as my_1'],
  ["set my-id 1", '1:5: set: expected a name such as my_1, found "my-id". Write: set NAME V'],
  ["click Add to cart", '1:11: click: unexpected "to". Quote text that has spaces. Write: click T [right] [2]'],
  ["click save 4", "1:12: click: expected a whole number from 1 to 3"],
  ["click Sign in", "1:14: click: expected a target after in, found nothing. Quote text that has spaces."],
  ["fill name Ada King", '1:19: fill: expected a value for "King", found nothing. Quote text that has spaces.'],
  ["expect a to_contains b", 'found "to_contains". Did you mean to_contain?'],
  ['wait "Saved"', "To wait for the screen, use wf."],
  ["k hello", '1:3: k: expected quoted text or a key, found "hello". Write: k "text"|KEY'],
  ["p lt 5", '1:6: p: expected a number from 0 to 1, found "5".'],
  ["S screen mode foo", '1:15: S: expected ocr, image, yolo or full, found "foo".'],
  ['k "a\nk b', "1:3: this string has no closing quote. Close it on the same line"],
  ['k "a"b"', "1:6: text follows a closing quote"],
  ["if a { k b } else { k c }", "1:14: text follows a }. There is no else: write if !COND { … }"],
  ["k a\nr 2 {\nk a", "2:5: this { is never closed. Add its }"],
  ["k a }", "1:5: this } closes nothing"],
  ["k a |", "1:6: a command is missing here"],
  ['read a >> "out', "1:11: this string has no closing quote"],
  ["r 2 >> out { read a }", "a block has no result for >> to save"],
  ["read a >>", "1:8: >> takes one file name"],
  [":loop\nj lop", "2:1: there is no label :lop to jump to. Did you mean j loop?"],
  [":a\n:a", "2:1: the label :a appears twice"],
  [":a\n@c: { j a }", "2:7: there is no label :a"],
  ["# clx: 1\n# clx: 2\nfly away", "2:1: this is version 2 of the language. Update clx-agent"],
  ["{".repeat(65), "1:65: blocks nest more than 64 deep"],
])("%j", (text, message) => {
  const errors = parseScript(text).errors.map(describeFault);
  expect(errors).toEqual([expect.stringContaining(message)]);
});

test("input past a limit is refused", () => {
  expect(parseScript(`k "${"a".repeat(4_000_000)}"`).errors[0].cause).toMatch(/longer than 4000000 characters/);
  expect(parseScript("x\n".repeat(200_000)).errors).toHaveLength(100);
  expect(parseScript(`{${":a\n".repeat(150_000)}}`).errors).toHaveLength(100);
});

test.each([
  [{ type: "navigate", path: "/x" }, "navigate /x"],
  [{ type: "click", target: "$id" }, "click $id"],
  [{ type: "fill", target: "a", value: 5 }, 'fill a "5"'],
  [{ type: "fill", fields: [{ target: { name: "a" }, value: "b" }] }, 'fill a "b"'],
  [{ type: "submit", target: "a", timeout: null }, "submit a"],
  [{ type: "select", target: "a", value: "b" }, "select a b"],
  [{ type: "wait", ms: 500 }, "wait 500ms"],
  [{ type: "wait", ms: "1s" }, "wait 1s"],
  [{ type: "wait_for", target: "a", timeout: 100 }, "wait_for a 100ms"],
  [{ type: "scroll", target: undefined }, "scroll"],
  [{ type: "read", target: "row-1", as: "id" }, "$id = read row-1"],
  [{ type: "expect", target: "a", op: "to_be_visible", not: false }, "expect a to_be_visible"],
  [{ type: "expect", target: "a", op: "to_have_value", value: "" }, 'expect a to_have_value ""'],
  [{ type: "set", name: "a", value: [1] }, 'set a "[1]"'],
  [{ type: "k", key: '"' }, "k dquote"],
  [{ type: "k", key: " " }, "k space"],
  [{ type: "ring", target: "save-button" }, "ring save-button"],
])("%j is valid JSON", (command, source) => {
  expect(checkCommand(command, ["ring"]).source).toBe(source);
});

const endless = { type: "block", body: [] as unknown[] };
endless.body.push(endless);

test.each([
  [null, 'a command is an object with a "type"'],
  [{ type: "r", count: 1, body: ["k a"] }, 'a command is an object with a "type"'],
  [{ type: "clik", target: "a" }, 'unknown verb "clik"'],
  [{ type: "click", selector: "a" }, 'click takes {target, button?, count?, timeout?}, not {"selector":"a"}'],
  [{ type: "click", target: "a", count: 9 }, "click: expected a whole number from 1 to 3"],
  [{ type: "click", target: { role: "knob", name: "a" } }, '"knob" is not a role'],
  [{ type: "fill", target: "a", value: {} }, 'fill: "value" cannot be {}'],
  [{ type: "m", x: -1, y: 2 }, 'm: "relative" is missing'],
  [{ type: "wait", ms: "soon" }, "expected a duration"],
  [{ type: "block" }, 'block: "body" must be a list of commands'],
  [{ type: "k", key: "a\nclick pay" }, "k: its fields do not make one statement"],
  [endless, "blocks nest more than 64 deep"],
])("JSON error %#", (command, message) => {
  expect(() => checkCommand(command, [], 3)).toThrow(message);
  expect(() => checkCommand(command, [], 3)).toThrow(/^3:1: /);
});
