import fc from "fast-check";
import { expect, test } from "vitest";
import { diffLines } from "../../src/elements/diff.ts";
import { Refs } from "../../src/elements/refs.ts";
import { fold, hasPart } from "../../src/elements/text.ts";
import { tookValue } from "../../src/elements/values.ts";
import { isPlainWord, ROLES } from "../../src/language/targets.ts";

test.each([
  ["5550100", "(555) 0100"],
  ["555-0100", "5550100"],
  ["4242424242424242", "4242 4242 4242 4242"],
  ["1234.5", "$1,234.50"],
  ["12", "12.00"],
  ["sw1a1aa", "SW1A 1AA"],
  ["01022027", "01/02/2027"],
])("a field given %s that shows %s took it", (wanted, actual) => {
  expect(tookValue(wanted, actual)).toBe(true);
});

test.each([
  ["1.5", "15"],
  ["-5", "5"],
  ["1200", "12.00"],
  ["12", "1.2"],
  ["1,5", "15"],
  ["12345", "123"],
  ["007", "7"],
  ["a@b.co", "abco"],
  ["!!", ""],
  ["x", ""],
  ["", "0"],
  ["4242424242424242123", "4242424242424242124"],
])("a field given %s that shows %s did not take it", (wanted, actual) => {
  expect(tookValue(wanted, actual)).toBe(false);
});

test("a part matches from the start of a word, and anywhere in a script without spaces", () => {
  const found = (text: string, part: string) => hasPart(fold(text), fold(part));
  expect([found("All saved", "Save"), found("(saved)", "saved"), found("已保存成功", "保存")]).toEqual([
    true,
    true,
    true,
  ]);
  expect([found("Unsaved", "Saved"), found("éclair", "clair"), found("112", "12")]).toEqual([false, false, false]);
});

test("refs are never given twice, never a keyword, and an old one is known to be gone", () => {
  const refs = new Refs();
  const given = Array.from({ length: 30_000 }, (_, key) =>
    refs.refFor({ view: "v", key, role: "btn", name: "A" }, new Set(["bc"])),
  );
  expect(new Set(given).size).toBe(given.length);
  expect(given.filter((ref) => !isPlainWord(ref) || ROLES.has(ref) || /[aeiouy]/.test(ref) || ref === "bc")).toEqual(
    [],
  );
  expect(refs.pinOf(given.at(-1) as string)?.key).toBe(29_999);
  expect(refs.pinOf(given[0] as string)).toEqual({ view: "", key: 0 });
  expect(["bc", "pdf", "zzzzz"].map((word) => refs.pinOf(word))).toEqual([undefined, undefined, undefined]);
});

test("a diff is empty exactly when the listings are the same, order included", () => {
  const listing = fc
    .shuffledSubarray(["a", "b", "c", "d", "e"])
    .map((texts) => texts.map((text) => ({ text, identity: text < "c" ? text : undefined })));
  fc.assert(
    fc.property(listing, listing, (before, after) => {
      expect(diffLines(before, after).length === 0).toBe(JSON.stringify(before) === JSON.stringify(after));
    }),
    { seed: 1, numRuns: 500 },
  );
});
