import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, it } from "vitest";
import { systemPrompt } from "../../src/agent/prompt.ts";
import { compactReference } from "../../src/agent/reference.ts";
import { estimateTokens } from "../../src/agent/tokens.ts";
import { trimMessages } from "../../src/agent/trim-messages.ts";
import { extractActionBlocks, parseScript } from "../../src/entries/index.ts";
import { openBus } from "../../src/entries/node/open-bus.ts";
import { VERBS } from "../../src/language/verbs.ts";

const everything = { verbs: Object.keys(VERBS), custom: [], secrets: [], appends: true };

async function promptOf(options) {
  const surface = { kind: "browser", handlers: { navigate() {}, eval() {} }, onEvent() {} };
  return systemPrompt((await openBus(surface, options)).offer());
}

describe("the system prompt", () => {
  it.each(["browser", "page", "desktop"])("fits 1,000 tokens on the %s even with every verb", (surface) => {
    expect(countTokens(systemPrompt({ ...everything, surface }))).toBeLessThanOrEqual(1000);
  });

  it("lists only what the surface and the policy offer", async () => {
    const plain = await promptOf({});
    expect(plain).toMatch(/^navigate URL/m);
    expect(plain).not.toMatch(/^(eval|upload|run|tab|launch|!|p|M) |>>|Secrets/m);
    const wide = await promptOf({ allow: ["eval", "files"], scripts: ".", out: "." });
    for (const start of [/^eval /m, /^upload /m, /^run /m, />> FILE/]) expect(wide).toMatch(start);
  });

  it("names secrets without their values", async () => {
    const prompt = await promptOf({ secrets: { PASS: "hunter2!" } });
    expect(prompt).toContain("$PASS");
    expect(prompt).not.toContain("hunter2");
  });

  it("shows an example that parses, and no fence in raw mode", () => {
    const blocks = extractActionBlocks(systemPrompt({ ...everything, surface: "browser" }));
    expect(blocks).toHaveLength(1);
    expect(parseScript(blocks[0])).toMatchObject({ errors: [], commands: { length: 4 } });
    expect(systemPrompt({ ...everything, surface: "browser" }, { raw: true })).not.toContain("```");
  });

  it("has a compact reference of at most 250 tokens", () => {
    expect(countTokens(compactReference())).toBeLessThanOrEqual(250);
  });
});

describe("the token estimate", () => {
  it.each([
    ["the prompt", systemPrompt({ ...everything, surface: "browser" })],
    [
      "a listing",
      'ab btn "Save changes"\nac field "Email" ="ada@example.com" required\n"Total: $1,204.50"\n'.repeat(9),
    ],
    ["JSON", JSON.stringify(Array.from({ length: 20 }, (_, id) => ({ id, name: `Item ${id}`, price: id * 1.25 })))],
    ["Chinese", "请把这份订单的收货地址改成北京市朝阳区，然后保存。".repeat(9)],
  ])("is near the true count of %s", (_name, text) => {
    const ratio = estimateTokens(text) / countTokens(text);
    expect(ratio).toBeGreaterThan(0.9);
    expect(ratio).toBeLessThan(1.5);
  });
});

describe("trimMessages", () => {
  const chat = ["user", "assistant", "user", "assistant", "user"].map((role, index) => ({
    role,
    content: `${index} ${"word ".repeat(95)}`,
  }));

  it.each([
    [500, 0],
    [499, 2],
    [300, 2],
    [299, 4],
    [1, 4],
  ])("in %i tokens starts at the user's message %i", (budget, first) => {
    expect(trimMessages(chat, budget)).toEqual(chat.slice(first));
  });
});
