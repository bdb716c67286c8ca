import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as limits from "../../src/language/limits.ts";
import { Backlog } from "../../src/runtime/backlog.ts";
import { createBus } from "../../src/runtime/bus.ts";
import { CLX, clx, folder, launch } from "../cli/clx.ts";
import { rig } from "../runtime/rig.ts";
import { MemorySurface } from "../support/memory-surface.ts";

const { MAX_SCRIPT_CHARS, MAX_STATEMENT_CHARS, MAX_STATEMENTS, MAX_WAITING, MAX_INCLUDE_DEPTH } = limits;
const CAPPED = { NODE_OPTIONS: "--max-old-space-size=512" };

test("the manual states each limit", () => {
  const manual = readFileSync(join(import.meta.dirname, "../../docs/limits.md"), "utf8");
  for (const value of Object.values(limits))
    expect(manual).toMatch(new RegExp(`\\| ${value.toLocaleString("en-US")}\\b`));
});

test.each([
  ["a statement", () => `k "${"a".repeat(MAX_STATEMENT_CHARS)}"`, "longer than 4000000 characters"],
  ["nesting", () => "r 2 {".repeat(1e6), "nest more than 64 deep"],
  ["a file", () => "k a\n".repeat(MAX_SCRIPT_CHARS / 2), "has more than 16000000 characters"],
  ["a count of statements", () => "back\n".repeat(MAX_STATEMENTS * 3), "has more than 1000000 statements"],
  ["what is no script at all", () => "a,b,c\n".repeat(2e6), "unknown verb"],
])("%s past its limit is refused under a cap on memory", async (_name, text, message) => {
  const { code, stderr } = await clx(["check", "big.script"], { cwd: folder({ "big.script": text() }), env: CAPPED });
  expect({ code, stderr: stderr.slice(0, 500) }).toEqual({ code: 2, stderr: expect.stringContaining(message) });
});

test("a file with no end is read only as far as the limit", async () => {
  const endless = ["sh", "-c", 'yes back | "$0" "$1" check /dev/stdin', process.execPath, CLX];
  const { code, stderr } = await launch(endless, { env: CAPPED }).ended;
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining("more than 16000000 characters") });
});

test("text and JSON past the limit of a script run nothing", async () => {
  const { bus } = rig();
  await expect(bus.run(`k a\n${" ".repeat(MAX_SCRIPT_CHARS)}`)).rejects.toThrow("more than 16000000 characters");
  await expect(bus.run(Array(MAX_STATEMENTS + 1))).rejects.toThrow("more than 1000000 statements");
});

test("a producer that outruns the queue is stopped and told", async () => {
  const line = `set x ${"a".repeat(MAX_SCRIPT_CHARS / 16)}\n`;
  const { stream, surface } = rig();
  const report = await stream(["k d:a; w 600s\n", 1, ...Array(17).fill(line)], { raw: true });
  expect(report.results.map(({ source, error }) => [source, error])).toEqual([
    ["k d:a", undefined],
    ["w 600s", "more than 16000000 characters are queued"],
  ]);
  expect([...surface.down]).toEqual([]);
});

test.each([
  ["x".repeat(MAX_SCRIPT_CHARS / 10), 10, "16000000 characters"],
  ["", MAX_STATEMENTS, "1000000 statements"],
])("what has run counts towards the queue only if a jump could return to it (%#)", (source, most, limit) => {
  const item = { kind: "statement", command: { type: "back" }, source };
  const pastLimit = (first) => {
    const backlog = new Backlog();
    backlog.push(first);
    for (let count = 0; count <= most; count++) {
      const past = backlog.push(item);
      if (past) return past;
      while (backlog.take());
    }
  };
  expect(pastLimit(item)).toBeUndefined();
  expect(pastLimit({ ...item, command: { type: "label", name: "a" } })).toBe(limit);
});

test("a surface that goes between two statements is told of, and nothing runs on it again", async () => {
  const { stream, surface, after, turn, bus } = rig();
  after(5, () => surface.emit({ kind: "closed", text: "the browser has closed" }));
  const report = await stream(["@c: w 600s\n", 1000, "k a\n"], { raw: true });
  expect(report.results.filter(({ channel }) => !channel)).toMatchObject([{ error: "the browser has closed" }]);
  expect((await turn("w 1; done")).error.message).toBe("the browser has closed");
  expect([bus.active.channels, surface.inputs]).toEqual([[], []]);
});

test.each([
  ["a value that doubles", 'set x a; r 30 { set x "$x$x" }', "longer than 4000000 characters"],
  ["a channel's queue", `@c: w 600s; r ${MAX_WAITING} { @c: k a }`, "more than 100000 statements are waiting on @c"],
  ["includes", "run a", `more than ${MAX_INCLUDE_DEPTH} deep`],
])("%s stops at its limit", async (_name, text, message) => {
  const loadScript = async (name) => ({ id: name, text: name.length > MAX_INCLUDE_DEPTH + 1 ? "" : `run ${name}a` });
  const bus = createBus({ surface: new MemorySurface(), loadScript });
  await expect(bus.run(text, { script: true })).rejects.toThrow(message);
});

test("a channel that has ended is forgotten, unless it holds something", async () => {
  const { turn, surface, clock } = rig();
  await turn("@idle: w 1; @holding: k d:a; w 5");
  const { results } = await turn("stop idle; stop holding");
  await clock.advance(1);
  expect(results.map(({ notes }) => notes)).toEqual([["no channel @idle is running"], undefined]);
  expect([...surface.down]).toEqual([]);
});
