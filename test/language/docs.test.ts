import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseLine, parseScript } from "../../src/language/script.ts";

const page = readFileSync("docs/language.md", "utf8");

test("the verb reference is current", () => {
  const check = () => execFileSync(process.execPath, ["--import", "tsx", "scripts/verb-reference.ts", "--check"]);
  expect(check).not.toThrow();
});

test("the manual's scripts parse, and its JSON is what the parser gives", () => {
  const scripts = [...page.matchAll(/```clx\r?\n(.*?)```/gs)];
  const pairs = [...page.matchAll(/^\| `(.+)` +\| `(\{".+)` +\|/gm)];
  expect(Math.min(scripts.length, pairs.length)).toBeGreaterThan(1);
  for (const [, script] of scripts) expect(parseScript(script).errors).toEqual([]);
  for (const [, text, json] of pairs) expect(parseLine(text.replace("\\|", "|"))).toEqual(JSON.parse(json));
});
