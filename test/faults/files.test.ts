import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readText, scriptLoader } from "../../src/entries/node/files.ts";
import { parseScript } from "../../src/language/script.ts";
import { fetchScript } from "../../src/page/load-script.ts";
import { CLX, clx, folder, launch } from "../cli/clx.ts";
import { serve } from "../models/model-server.ts";

const CLEAN = `# speed: 2
# Sign up
fill "Full name" "Zoë Maß" city 'New York'
r 2 {
  click btn "Add row" # twice
}
! echo one two
k ret
`;
const F = "```";

const SAVED = {
  CRLF: CLEAN.replaceAll("\n", "\r\n"),
  CR: CLEAN.replaceAll("\n", "\r"),
  "a byte order mark": `\ufeff${CLEAN}`,
  tabs: CLEAN.replace(/^ +|(?<=^(fill|r|k)) /gm, "\t"),
  "no last newline": CLEAN.trimEnd(),
  "spaces at line ends": CLEAN.replaceAll("\n", " \t\n"),
  "no-break spaces": CLEAN.replaceAll(" ", "\u00a0"),
  "curly quotes": CLEAN.replace(/"(.*?)"/g, "“$1”").replace(/'(.*?)'/g, "‘$1’"),
  "German quotes": CLEAN.replace(/"(.*?)"/g, "„$1“"),
  "a chat window's line separators": CLEAN.replaceAll("\n", "\u2028"),
  "a word processor's soft breaks": CLEAN.replaceAll("\n", "\v"),
  "invisible marks": CLEAN.replace(/^(?=\w)/gm, "\u200e\u200b"),
  "a fence": `${F}action\n${CLEAN}${F}\n`,
  "a fence with a space, a capital and CRLF": `${F} Action\n${CLEAN}${F}`.replaceAll("\n", "\r\n"),
  "a fence tagged clx": `~~~clx\n${CLEAN}~~~`,
};
const NOT_UTF8 = {
  "Windows-1252": Buffer.from(CLEAN, "latin1"),
  "UTF-16 with a mark": Buffer.from(`\ufeff${CLEAN}`, "utf16le"),
  "UTF-16 with none": Buffer.from("k ret\n", "utf16le"),
  "a last character that is cut short": Buffer.from("k ë").subarray(0, -1),
};

const READERS = {
  "a file": (bytes) => readText(join(folder({ "a.script": bytes }), "a.script")),
  "an include": async (bytes) => (await scriptLoader(folder({ "a.script": bytes }))("a")).text,
  "the page's loader": async (bytes) =>
    (await fetchScript(await serve((_, response) => response.end(bytes)), "a")).text,
};

function meaning(text) {
  const { options, commands, errors } = parseScript(text);
  return { options, commands, errors };
}

describe.each(Object.entries(READERS))("%s", (_name, read) => {
  test.each(Object.entries(SAVED))("with %s is the clean script", async (_how, text) => {
    expect(meaning(await read(text))).toEqual({ ...meaning(CLEAN), errors: [] });
  });

  test.each(Object.entries(NOT_UTF8))("in %s is refused as not UTF-8", async (_how, bytes) => {
    await expect(read(bytes)).rejects.toThrow("is not UTF-8 text; save it as UTF-8");
  });
});

test("stdin is read the same way", async () => {
  const input = `\ufeff${SAVED["a fence"].replace(CLEAN, SAVED["no-break spaces"]).replaceAll("\n", "\r\n")}`;
  const [good, bad] = await Promise.all(
    [input, NOT_UTF8["Windows-1252"]].map((input) => clx(["check", "-", "--json"], { input })),
  );
  expect(JSON.parse(good.stdout)).toMatchObject(meaning(CLEAN));
  expect(bad).toMatchObject({ code: 2, stderr: expect.stringContaining("is not UTF-8") });
});

test("an argument that is not UTF-8 is refused", async () => {
  const command = [process.execPath, CLX];
  const { ended } = launch(["sh", "-c", `"$0" "$1" check -e "$(printf 'k "Ma\\337"')"`, ...command]);
  expect(await ended).toMatchObject({ code: 2, stderr: expect.stringContaining("is not UTF-8") });
});

test("what was meant as text stays text", () => {
  const text = "10\u00a0€\u2028“a”\u200b";
  expect(parseScript(`k "${text}"`).commands).toEqual([{ type: "k", text }]);
});
