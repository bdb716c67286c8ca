import { expect, test } from "vitest";
import { extractActionBlocks, readingOf } from "../../src/language/reply-reader.ts";
import { readReply } from "./read.ts";

const F = "```";
const YES = `${F}action\nk y\n${F}\n`;
const NO = `${F}action\nk n\n${F}\n`;

test.each([
  ["prose around it", `Sure.\n\n${YES}\nDone.`],
  ["CRLF", `Sure.\n${YES}Done.`.replaceAll("\n", "\r\n")],
  ["a longer fence of tildes", "~~~~ Action \nk y\n~~~~"],
  ["an indented fence in a list", `1. First\n   ${F}action\n   k y\n   ${F}`],
  ["no closing fence", `${F}action\nk y`],
  ["the closing fence on the statement's line", `${F}action\nk y${F}\nDone.`],
  ["a block in reasoning", `<think>\n${NO}</think>${YES}`],
  ["reasoning between blocks", `${YES}<thinking>\n${NO}</thinking>`],
  ["reasoning that never ends", `${YES}<think>\n${NO}`],
  ["a block in a longer fence", `${F}\`md\n${NO}${F}\`\n${YES}`],
  ["a block in a fence of the same length", `${F}md\n${NO}${NO}${F}\n${YES}`],
  ["a block two fences deep", `${F}md\n${F}md\n${NO}${F}\n${F}\n${YES}`],
  ["a block in a fence of tildes", `~~~\n${NO}~~~\n${YES}`],
  ["other tags", `${F}actions\nk n\n${F}\n${F}\nk n\n${F}\n${YES}`],
  ["a block in a quotation", `> ${F}action\n> k n\n> ${F}\n${YES}`],
  ["a block in indented code", `    ${F}action\n    k n\n    ${F}\n${YES}`],
  ["a fence in inline code", `Use ${F}action${F} to act.\n${YES}`],
])("only the action block runs, with %s", (_name, reply) => {
  expect(extractActionBlocks(reply)).toEqual(["k y"]);
  expect(readReply([...reply]).sources).toEqual(["k y"]);
});

test.each([
  [`${NO}</think>\n${YES}`],
  [`${NO}I am inside <think> tags.\n${NO}</think>${YES}`],
  [`<think>${NO}</think>${YES}`],
  [`No reasoning this time.\n${YES}`],
])("a model that starts in reasoning is held back: %j", (reply) => {
  expect(readReply([...reply], { startsInReasoning: true }).sources).toEqual(["k y"]);
});

test("in a whole reply, a closing tag with no opening one ends reasoning", () => {
  expect(extractActionBlocks(`${NO}</think>\n${YES}`)).toEqual(["k y"]);
});

test.each(['k "a </think> b"', "k '</think>'", 'fill "it\'s" "\\"</reasoning>"'])(
  "a closing tag in a statement's string ends no reasoning: %s",
  (statement) => {
    const reply = `${YES}${F}action\n${statement}\n${F}`;
    expect(extractActionBlocks(reply)).toEqual(["k y", statement]);
    expect(readReply([...reply], { startsInReasoning: true }).sources).toEqual(["k y", statement]);
    expect(readReply([...`${reply}\n</think>${YES}`], { startsInReasoning: true }).sources).toEqual(["k y"]);
  },
);

test.each(["", "k ", 'k "cut short'])("reasoning may end inside a block that it left open, after %j", (last) => {
  expect(readReply([...`${F}action\nk n\n${last}</think>${YES}`], { startsInReasoning: true }).sources).toEqual([
    "k y",
  ]);
});

test("a quoted closing tag does not free the quoted block after it", () => {
  const reply = `The page says:\n~~~\n</think>\n${NO}~~~\n`;
  expect(extractActionBlocks(reply)).toEqual([]);
  expect(readingOf(reply)).toBeUndefined();
  expect(readingOf(`${NO}</think>\n${YES}`)).toEqual({ startsInReasoning: true });
});

test("a whole reply that has reasoning keeps the tildes at the end of a statement", () => {
  const reply = `</think>\n${F}action\n! echo ${"~".repeat(12)}`;
  expect(readReply([reply], readingOf(reply)).sources).toEqual([`! echo ${"~".repeat(12)}`]);
});

test("prose is kept whole, without reasoning, and tags and fences in a statement are its text", () => {
  const statement = `k "<think> ${F} 你好 😀"`;
  const { prose, sources } = readReply(
    `a < b <think>hm</think>\`c\`\n${F}action\n${statement}\n${F}\nend <th`.split(""),
  );
  expect([prose, sources]).toEqual(["a < b `c`\nend <th", [statement]]);
});
