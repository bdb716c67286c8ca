import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { stringifyScript } from "../../src/language/printer.ts";
import { parseLine, parseScript } from "../../src/language/script.ts";
import { checkCommand } from "../../src/language/validate.ts";
import { VERBS } from "../../src/language/verbs.ts";

const K = { type: "k", key: "a" };
const SAVE = { role: "btn", name: "Save" };

/** A statement, and its JSON. The verb is the first word unless `type` is given. */
const CASES: [string, object][] = [
  ["click save", { target: "save" }],
  ['click btn "Save" right 2 3s', { target: SAVE, button: "right", count: 2, timeout: 3000 }],
  ["click btn Save", { target: SAVE }],
  ['click "btn"', { target: "btn" }],
  ['click btn "Save" in row "Acme" nth 2', { target: { ...SAVE, in: { role: "row", name: "Acme" }, nth: 2 } }],
  ["click a in b in c", { target: { name: "a", in: { name: "b", in: "c" } } }],
  ["click @last", { target: { last: true } }],
  ['fill search "acme"', { target: "search", value: "acme" }],
  ['fill field "Name" Ada', { target: { role: "field", name: "Name" }, value: "Ada" }],
  ['fill a "" 2s', { target: "a", value: "", timeout: 2000 }],
  ['fill qty in row "Acme" 3', { target: { name: "qty", in: { role: "row", name: "Acme" } }, value: "3" }],
  [
    'fill a Ada unit in b "King Road"',
    {
      fields: [
        { target: "a", value: "Ada" },
        { target: "unit", value: "in" },
        { target: "b", value: "King Road" },
      ],
    },
  ],
  ['select menu "Large"', { target: "menu", value: "Large" }],
  ["submit form", { target: "form" }],
  ["hover a", { target: "a" }],
  ['focus window "Notes"', { target: { role: "window", name: "Notes" } }],
  ['drag row "Done"', { target: "row", to: "Done" }],
  ['upload cv a.pdf "b c.pdf" 9s', { target: "cv", files: ["a.pdf", "b c.pdf"], timeout: 9000 }],
  ["scroll", {}],
  ["scroll footer", { target: "footer" }],
  ["scroll down 0.5", { direction: "down", pages: 0.5 }],
  ["scroll list right", { target: "list", direction: "right" }],
  ["look", {}],
  ["look all", { scope: "all" }],
  ['look "all"', { target: "all" }],
  ["read", {}],
  ["read page 2", { page: 2 }],
  ["$id = read row-1", { type: "read", target: "row-1", as: "id" }],
  ["read table rows >> out.jsonl", { target: "table", format: "rows", out: "out.jsonl" }],
  ['wf !txt "Loading" 10s', { not: true, target: { role: "txt", name: "Loading" }, timeout: 10_000 }],
  ['wf !"Please wait" 0', { not: true, target: "Please wait", timeout: 0 }],
  [String.raw`wf !$"C:\n"`, { not: true, target: "C:\n" }],
  [String.raw`! $"C:\n"`, { text: "C:\n" }],
  ["wf change 3s", { event: "change", timeout: 3000 }],
  ["wf download", { event: "download" }],
  ["wf px 120 350 200 4 dark 0", { region: [120, 350, 200, 4], pixels: "dark", timeout: 0 }],
  ["wait_for nav", { target: "nav" }],
  ['expect url to_contain "/a"', { target: "url", op: "to_contain", value: "/a" }],
  ["expect row to_have_count 3", { target: "row", op: "to_have_count", value: "3" }],
  ["expect !a to_be_checked", { not: true, target: "a", op: "to_be_checked" }],
  ["w 0.5s", { ms: 500 }],
  ["w 1.1s", { ms: 1100 }],
  ["w 200", { ms: 200 }],
  ["w 16f", { ms: "16f" }],
  ["wait $t", { ms: "$t" }],
  ["navigate /docs#/pet # the API", { path: "/docs#/pet" }],
  ["navigate https://a.test/?q=1&r=2", { path: "https://a.test/?q=1&r=2" }],
  ["back", {}],
  ["reload", {}],
  ["tab 2", { index: 2 }],
  ["tab new /a", { action: "new", path: "/a" }],
  ["tab close", { action: "close" }],
  ['dialog accept "Ada"', { action: "accept", text: "Ada" }],
  ["launch mousepad", { app: "mousepad" }],
  ["eval 'a = \"b\"; {}'", { code: 'a = "b"; {}' }],
  ["k A", { key: "A" }],
  ["k enter", { key: "enter" }],
  ["k ctrl+c", { key: "ctrl+c" }],
  ["k #", { key: "#" }],
  ["k c-;", { key: "c-;" }],
  ["k '", { key: "quote" }],
  ["k d:a", { action: "down", key: "a" }],
  ["k a 100ms", { key: "a", duration: 100 }],
  [String.raw`k "a\n\t\"\\ \d # ; { } |"`, { text: 'a\n\t"\\ \\d # ; { } |' }],
  [String.raw`k 'a\n'`, { text: "a\\n" }],
  [String.raw`k "C:\temp\"`, { text: "C:\\temp\\" }],
  [String.raw`k "C:\\temp\n"`, { text: "C:\\temp\n" }],
  ["k “it’s”", { text: "it’s" }],
  ["k ‘a b’", { text: "a b" }],
  ["m 500 300 c", { x: 500, y: 300, action: "click" }],
  ["m +10 0", { relative: true, x: 10, y: 0 }],
  ["m 10 -5", { relative: true, x: 10, y: -5 }],
  ["m ~800 400 1s", { x: 800, y: 400, duration: 1000 }],
  ["m ~8 4 s 1", { x: 8, y: 4, duration: 200, scroll: 1 }],
  ["m @img 120 80 c 2", { image: true, x: 120, y: 80, action: "click", count: 2 }],
  ["m @last c", { last: true, action: "click" }],
  ["m d:r", { action: "down", button: "right" }],
  ["m s +3 -1", { scroll: 3, sideways: -1 }],
  ["p ls ~0.0 -0.3 300ms", { stick: "ls", x: 0, y: -0.3, duration: 300 }],
  ["p lt 0.8", { trigger: "lt", amount: 0.8 }],
  ["p lt", { button: "lt" }],
  ["p d:x", { action: "down", button: "x" }],
  ["p dp dr", { dpad: "dr" }],
  ["@midi2: M n 48 80", { type: "M", channel: "midi2", action: "on", note: 48, velocity: 80 }],
  ["M o 60 ch 2", { action: "off", note: 60, ch: 2 }],
  ["M cc 1 64", { action: "cc", controller: 1, amount: 64 }],
  ["M pb 8192", { action: "pb", amount: 8192 }],
  ["M pc 5", { action: "pc", program: 5 }],
  ['v "hello"', { text: "hello" }],
  ["! ls -l | wc; echo # x", { text: "ls -l | wc; echo # x" }],
  ['! "sleep 9" 2s', { text: "sleep 9", timeout: 2000 }],
  ["S screen res 256 mode ocr fps 0.5", { sensor: "screen", mode: "ocr", fps: 0.5, res: 256 }],
  ["S screen region 0 0 500 300", { sensor: "screen", region: [0, 0, 500, 300] }],
  ["S mouse mode pos 10", { sensor: "mouse", mode: "pos", rate: 10 }],
  ["S all low", { sensor: "all", state: "low" }],
  ["? screen ocr", { sensor: "screen", mode: "ocr" }],
  ["? net", { sensor: "net" }],
  ["r 5 { k a; k a }", { count: 5, body: [K, K] }],
  ["if !a {\n  k a\n}", { not: true, target: "a", body: [K] }],
  ["while a to_be_enabled {}", { target: "a", op: "to_be_enabled", body: [] }],
  ["try { k a }", { type: "block", try: true, body: [K] }],
  ["k a | @c: k a", { type: "parallel", commands: [K, { ...K, channel: "c" }] }],
  [":loop", { type: "label", name: "loop" }],
  ["j loop", { label: "loop" }],
  ["$x = 500", { type: "set", name: "x", value: "500" }],
  ['set x "a b"', { name: "x", value: "a b" }],
  ["run setup", { script: "setup" }],
  ["stop jump", { name: "jump" }],
  ["done", {}],
  ['fail "no"', { text: "no" }],
  ['ask "Who?"', { text: "Who?" }],
];

const commands = CASES.map(([text, fields]) => [text, { type: text.split(" ")[0], ...fields }] as const);

test.each(commands)("%s", (text, command) => {
  expect(parseLine(text)).toStrictEqual(command);
  expect(parseLine(stringifyScript([command]))).toStrictEqual(command);
  expect(checkCommand(command).command).toStrictEqual(command);
});

test("every verb has a case", () => {
  expect(commands.map(([, { type }]) => type)).toEqual(expect.arrayContaining(Object.keys(VERBS)));
});

test("the examples of the language parse, and print back", () => {
  const script = parseScript(readFileSync(new URL("examples/all.script", import.meta.url), "utf8"));
  expect(script.errors).toEqual([]);
  expect(script.commands.length).toBeGreaterThan(150);
  expect(parseScript(stringifyScript(script.commands)).commands).toEqual(script.commands);
});

const CLEAN = '# Tour\n# speed: 0.9\n\nfill name "Ada King" # who\nr 2 {\n  k a\n}\n! ls\nk ;\nw 1s';

test.each<[string, (text: string) => string]>([
  ["CRLF", (text) => `${text.replaceAll("\n", "\r\n")}\r\n`],
  ["CR", (text) => text.replaceAll("\n", "\r")],
  ["a byte order mark", (text) => `\ufeff${text}`],
  ["tabs", (text) => text.replace(/ (?!King)/g, "\t")],
  ["no-break spaces", (text) => text.replace(/ (?!King)/g, "\u00a0")],
  ["spaces at the ends of lines", (text) => text.replaceAll("\n", "  \n   ")],
  ["curly quotes", (text) => text.replace(/"(.*)"/, "“$1”")],
  ["German quotes", (text) => text.replace(/"(.*)"/, "„$1“")],
  ["a pasted action fence", (text) => `\`\`\`action\n${text}\n\`\`\`\n`],
])("a file with %s gives the clean file's result", (_name, save) => {
  const { options, commands, errors } = parseScript(save(CLEAN));
  expect({ options, commands, errors }).toEqual({
    options: { speed: 0.9 },
    commands: parseScript(CLEAN).commands,
    errors: [],
  });
  expect(commands).toHaveLength(5);
});

test("headers count only before the first statement, and print back", () => {
  const { options, commands } = parseScript("# fps: 30\nk a\n# speed: 2");
  expect(stringifyScript(commands, options)).toBe("# fps: 30\nk a\n");
});
