/** `npm run fuzz -- [TARGET…] [SECONDS]`: coverage-guided fuzzing. docs/limits.md has the method. */

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { build, transform } from "esbuild";
import { importPeer } from "../../bench/support/peers.ts";
import { parseScript } from "../../src/language/script.ts";
import { CHECKS } from "../../src/language/targets.ts";
import { VERBS } from "../../src/language/verbs.ts";
import { search } from "./search.ts";

const EXAMPLE = readFileSync(join(import.meta.dirname, "../language/examples/all.script"), "utf8");
const { statements } = parseScript(EXAMPLE);
const F = "```";
const WORDS = [
  ...Object.keys(VERBS),
  ...CHECKS,
  ..."try @a: $x= >> in nth btn d: c- # “ ” \" ' \\ { } | ; ! $ \n \u00a0 \u2028 \r\n".split(" "),
];
const inspections = [
  { offer: true },
  { list: { all: true } },
  { settle: "quiet" },
  { test: { selector: { name: "a" } } },
];

const TARGETS = {
  parser: { seeds: statements.map(({ source }) => source), words: WORDS },
  reader: {
    seeds: [
      `Hi\n${F}action\nk "a"\n${F}\n`,
      `<think>a</think>~~~md\n${F}action\nk a\n${F}\n~~~`,
      `a</think>${F}action`,
    ],
    words: [F, "~~~", `${F}action\n`, "<think>", "</think>", "</thinking>", '"</think>"', "\r\n", "    "],
  },
  socket: {
    seeds: [
      ...statements.map(({ command }, id) => (id % 2 ? { id, command } : { script: [command], silent: true })),
      ...inspections.map((inspect) => ({ inspect })),
      { dsl: "k d:a; click wipe" },
      { command: { type: "click", target: "save", channel: "c" }, join: true },
      { stop: true },
    ].map((message) => JSON.stringify(message)),
    words: [
      ...WORDS,
      ...'null true [] {} -1 1e999 "__proto__" "constructor" "body": "target": "channel":"a", wipe'.split(" "),
    ],
  },
};

const args = process.argv.slice(2);
const seconds = args.find((arg) => /^\d+$/.test(arg)) ?? "120";
const named = args.filter((arg) => arg !== seconds);
if (named.some((name) => !(name in TARGETS))) throw new Error(`The targets are ${Object.keys(TARGETS).join(", ")}`);
const { createInstrumenter } = await importPeer("istanbul-lib-instrument@6.0.3");

/** A target's function, with a counter on each statement and branch of the product's code. */
async function load(name: string) {
  const instrumenter = createInstrumenter({ esModules: true, coverageVariable: `coverage of ${name}` });
  const count = async ({ path }) => {
    const { code } = await transform(readFileSync(path, "utf8"), { loader: "ts" });
    return { contents: instrumenter.instrumentSync(code, path) };
  };
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, `${name}.ts`)],
    bundle: true,
    platform: "node",
    write: false,
    plugins: [{ name: "count", setup: (on) => on.onLoad({ filter: /src.(language|runtime|socket)/ }, count) }],
  });
  const module = { exports: {} };
  new Function("module", "require", outputFiles[0].text)(module, createRequire(import.meta.url));
  const files = Object.values(globalThis[`coverage of ${name}`]);
  return { fuzz: module.exports.fuzz, counters: files.flatMap(({ s, b }) => [s, ...Object.values(b)]) };
}

for (const [name, target] of Object.entries(TARGETS)) {
  if (named.length && !named.includes(name)) continue;
  const { runs, kept, findings } = await search({ ...target, ...(await load(name)) }, Number(seconds));
  console.log(`${name}: ${runs} inputs, ${kept} kept for new coverage, ${findings.size} findings`);
  for (const { input, error } of findings.values())
    console.log(`\n${JSON.stringify(input)}\n${error.message.slice(0, 600)}`);
  if (findings.size) process.exitCode = 1;
}
