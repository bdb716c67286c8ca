import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, stepCountIs, streamText } from "ai";
import { afterAll, beforeAll, expect, it } from "vitest";
import { clxTool } from "../../src/entries/agent.ts";
import { openBrowser } from "../../src/entries/browser.ts";
import type { Bus } from "../../src/runtime/bus.ts";
import { until } from "../cli/clx.ts";
import { site } from "../cli/site.ts";
import { MARK, modelServer } from "./model-server.ts";

let bus: Bus;
beforeAll(async () => {
  bus = await openBrowser();
});
afterAll(() => bus.close());

const call = (script, extra) => ({ toolCalls: [{ name: "clx", arguments: JSON.stringify({ script }) }], ...extra });
const PROVIDERS = {
  compatible: (baseURL) => createOpenAICompatible({ name: "test", baseURL })("m"),
  anthropic: (baseURL) => createAnthropic({ baseURL, apiKey: "k" })("claude-sonnet-4-5"),
};

async function rig(replies, provider = "compatible", extra = {}) {
  const app = await site();
  await bus.run(`navigate ${app.url}`);
  const server = await modelServer(replies(app));
  const model = PROVIDERS[provider](`${server.origin}/v1`);
  const tools = { clx: { ...clxTool(bus), ...extra } };
  return { ...app, ...server, options: { model, tools, prompt: "Save", stopWhen: stepCountIs(3), onError() {} } };
}

it.each(Object.keys(PROVIDERS))("runs statements while the input is still arriving from %s", async (provider) => {
  // The rest of the call is not sent until the app's server has seen its first part take effect.
  const { log, requests, options } = await rig(
    ({ log }) => [
      call(`fill Name "Zoë \\"Z\\""\nclick Save\n${MARK}read total`, { atMark: () => until(() => log.length) }),
      "Saved.",
    ],
    provider,
  );
  expect(await streamText(options).text).toBe("Saved.");
  expect(log).toEqual(['save Zoë "Z"']);
  expect(JSON.stringify(requests[1].body.messages.at(-1))).toMatch(/All ran.\\nread total → \\"42/);
  expect(JSON.stringify(requests[0].body.tools)).toMatch(/while COND.*"required":\["script"\]/);
});

it("drops the unfinished statement of a call that breaks off, and leaves the bus free", async () => {
  const { log, options } = await rig(() => [
    call(`fill Name Ada\nclick Save${MARK} 2`, { atMark: (response) => response.end() }),
  ]);
  await streamText({ ...options, stopWhen: stepCountIs(1) }).consumeStream();
  await bus.run("expect Name to_have_value Ada");
  await bus.observe();
  expect(log).toEqual([]);
});

it("runs nothing after a malformed statement, also without streaming", async () => {
  const { log, told, options } = await rig(() => [call("fill Name Ada\ntype x 5\nclick Save"), "No."]);
  await generateText(options);
  expect(told[1]).toMatch(/^1 ran.\n2:1: .*\nNot run: click Save/);
  expect(log).toEqual([]);
});

it("runs nothing before an approval", async () => {
  const { options } = await rig(() => [call("fill Name Ada\nclick Save\n")], "compatible", { needsApproval: true });
  const content = await streamText(options).content;
  expect(content.at(-1).type).toBe("tool-approval-request");
  expect(await bus.dispatch({ type: "read", target: "Name" })).not.toBe("Ada");
  expect(bus.history.at(-2).source).toMatch(/^navigate/);
});
