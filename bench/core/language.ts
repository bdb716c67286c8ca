import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { systemPrompt } from "../../src/agent/prompt.ts";
import { offerOf } from "../../src/cli/commands/prompt.ts";
import { parseScript } from "../../src/language/script.ts";
import { race } from "../support/measure.ts";
import { figure, printTable } from "../support/report.ts";

/** The same input in the language, and as the arguments of a typical tool call. */
const PAIRS: [what: string, script: string, actions: object[]][] = [
  [
    "Move, click, type, Return",
    'm 500 300 c\nk "hello"\nk ret',
    [
      { type: "mouse_move", x: 500, y: 300 },
      { type: "mouse_click" },
      { type: "type", text: "hello" },
      { type: "key", key: "enter" },
    ],
  ],
  [
    "Stick, press, wait, release",
    "p ls 1.0 0.0\np d:a\nw 500ms\np u:a",
    [
      { type: "gamepad_stick", stick: "left", x: 1, y: 0 },
      { type: "gamepad_button", button: "a", state: "press" },
      { type: "wait", ms: 500 },
      { type: "gamepad_button", button: "a", state: "release" },
    ],
  ],
];
const LINES = [
  'click btn "Delete" in row "Acme"',
  'fill name Ada street "12 King Road"',
  "r 3 { k a; w 50ms }",
  "m 500 300 c",
];

/** What the language costs a model to learn and to write, and what it costs us to read. */
export async function benchLanguage(): Promise<void> {
  const prompts = [
    ["browser", await offerOf({})],
    ["desktop", await offerOf({ desktop: true })],
  ] as const;
  printTable(
    "The default system prompt",
    ["Surface", "Tokens"],
    prompts.map(([name, offer]) => [name, countTokens(systemPrompt(offer))]),
  );
  const written = PAIRS.map(([what, script, actions]) => [
    what,
    countTokens(script),
    countTokens(JSON.stringify({ actions })),
  ]);
  printTable("Tokens written", ["Input", "CLX", "JSON tool call"], written);
  const scripts = [1000, 10_000, 100_000].map((count) => {
    const text = Array.from({ length: count }, (_, index) => LINES[index % LINES.length]).join("\n");
    const run = (): void => {
      if (parseScript(text).commands.length !== count) throw new Error("The script did not parse");
    };
    return { name: `${count.toLocaleString("en-US")} lines`, run };
  });
  const timings = await race(scripts, { rounds: 3, warmUp: 1 });
  printTable(
    "Parsing a whole script",
    ["Script", "Median ms"],
    timings.map(({ name, median }) => [name, figure(median)]),
  );
}
