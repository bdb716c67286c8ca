import { once } from "node:events";
import { createServer } from "node:net";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { afterEach, describe, expect, it, vi } from "vitest";
import { createModel, runAgent } from "../../src/entries/agent.ts";
import { createBus, SetupError } from "../../src/entries/index.ts";
import { explain } from "../../src/models/explain.ts";
import { block, shop } from "../agent/scripted.ts";
import { MemorySurface } from "../support/memory-surface.ts";
import { MARK, modelServer, serve, WIRES } from "./model-server.ts";

globalThis.AI_SDK_LOG_WARNINGS = false;
afterEach(() => vi.unstubAllEnvs());

const DONE = block('done "ok"');
const HALF = "```action\nfill amount 5\nm 500 30";
const ERROR_EVENTS = {
  compatible: { error: { code: 500, message: "Out of memory", type: "server_error" } },
  openai: {
    type: "error",
    sequence_number: 9,
    error: { type: "server_error", code: "server_error", message: "Out of memory" },
  },
  anthropic: { type: "error", error: { type: "api_error", message: "Out of memory" } },
  google: { error: { code: 500, message: "Out of memory", status: "INTERNAL" } },
};

async function ask(
  wire,
  origin,
  { name = "some-model", surface = new MemorySurface(shop()), handlers = {}, ...options } = {},
) {
  const model = await createModel(`${wire}:${name}`, { baseURL: origin + WIRES[wire].path, apiKey: "test-key" });
  const events = [];
  const onEvent = (event) => events.push(event);
  const result = await runAgent({ bus: createBus({ surface, handlers }), model, task: "Pay", onEvent, ...options });
  return { ...result, events, inputs: surface.inputs };
}

async function play(wire, replies, options = {}) {
  const server = await modelServer(replies);
  return { ...server, ...(await ask(wire, server.origin, options)) };
}

const landed = (surface) => vi.waitUntil(() => surface.inputs.length, { timeout: 30_000 });

describe.each(Object.keys(WIRES))("over the %s wire", (wire) => {
  it("gives the same commands when chunks end inside characters, line ends, fences and tags", async () => {
    const content = `<think>${block("click pay")}</think>\r\n\`\`\`action\r\nfill amount "Maß 你好 🙂"\r\ndone\r\n\`\`\``;
    expect(await play(wire, [{ content, byteByByte: true }])).toMatchObject({
      status: "done",
      inputs: ["fill amount Maß 你好 🙂"],
    });
  });

  it("runs no block from reasoning or from inside another fence", async () => {
    const quoted = {
      reasoning: block("click pay"),
      content: `\`\`\`\`md\n${block("click pay")}\`\`\`\`\n${block("click idle")}`,
    };
    expect((await play(wire, [quoted, DONE])).inputs).toEqual(["click idle"]);
  });

  it("drops the statement that the token limit falls in, and tells the model", async () => {
    const incomplete = {
      type: "response.incomplete",
      response: { incomplete_details: { reason: "max_output_tokens" }, usage: { input_tokens: 800, output_tokens: 9 } },
    };
    // aimock does not write the event with which OpenAI's Responses API ends such a reply.
    const reply =
      wire === "openai"
        ? { content: HALF + MARK, atMark: (response) => response.end(`data: ${JSON.stringify(incomplete)}\n\n`) }
        : { content: HALF, finishReason: "length" };
    const run = await play(wire, [reply, DONE]);
    expect(run.inputs).toEqual(["fill amount 5"]);
    expect(run.told[1]).toContain("token limit. This unfinished statement did not run: m 500 30");
  });

  it.each([
    ["an error inside HTTP 200", (response) => response.end(`data: ${JSON.stringify(ERROR_EVENTS[wire])}\n\n`)],
    ["an end with no last event", (response) => response.end()],
    ["a broken connection", (response) => response.destroy()],
  ])("drops the unfinished statement after %s, and does not ask for that reply again", async (_name, cut) => {
    const surface = new MemorySurface(shop());
    const atMark = (response) => landed(surface).then(() => cut(response));
    const run = await play(wire, [{ content: `${HALF}${MARK}0\n\`\`\``, atMark }, DONE], { surface });
    expect(run.inputs).toEqual(["fill amount 5"]);
    expect(run.told[1]).toMatch(/Your reply was cut off: .*did not run: m 500 30\n/);
  });

  it("waits out a rate limit, and runs the reply once", async () => {
    const limited = { status: 429, retryAfter: 0, error: { message: "Slow down", type: "rate_limit_error" } };
    const run = await play(wire, [limited, limited, block("click pay\ndone")]);
    expect(run).toMatchObject({ status: "done", inputs: ["click pay"], usage: { turns: 1 } });
    expect(run.events.filter(({ type }) => type === "retry")).toMatchObject([{ inMs: 0 }, { inMs: 0 }]);
  });

  it("sends pictures, the key and the reply's limit", async () => {
    const picture = { mediaType: "image/png", data: "iVBORw0KGgoAAAANSUhEUg==", width: 1, height: 1, region: {} };
    const { requests } = await play(wire, [block("? screen"), DONE], {
      handlers: { "?": () => picture },
      responseTokens: 777,
    });
    expect(JSON.stringify(requests[1].body)).toContain(picture.data);
    expect(JSON.stringify(requests[1].body)).toMatch(/max\w*tokens":777/i);
    expect(JSON.stringify(requests[1].headers)).toContain("test-key");
  });

  it.each([
    [401, "Incorrect API key", /refused the API key/],
    [404, "The model some-model does not exist", /has no model "some-model"/],
    [404, "Not found", /Check the base URL/],
  ])("explains a %i in one line: %s", async (status, message, line) => {
    const error = await play(wire, [{ status, error: { message } }]).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(SetupError);
    expect(error.message).toMatch(line);
    expect(error.message).not.toContain("\n");
  });

  it("says that a server is not running", async () => {
    const closed = createServer();
    await once(closed.listen(0, "127.0.0.1"), "listening");
    const origin = `http://127.0.0.1:${closed.address().port}`;
    await once(closed.close(), "close");
    await expect(ask(wire, origin)).rejects.toThrow(`cannot reach ${origin} (ECONNREFUSED). Start the server`);
  });

  it("says so at once when a web page answers in place of a model", async () => {
    const origin = await serve((_request, response) =>
      response.setHeader("content-type", "text/html").end("<h1>Hello</h1>"),
    );
    await expect(ask(wire, origin)).rejects.toThrow(/Check the base URL/);
  });
});

describe("providers", () => {
  it("holds back a model known to start in reasoning", async () => {
    const reply = `${block("click pay")}</think>${block("click idle\ndone")}`;
    expect((await play("compatible", [reply], { name: "deepseek-r1:8b" })).inputs).toEqual(["click idle"]);
  });

  it("does not hold it back when its server sends the reasoning apart", async () => {
    const surface = new MemorySurface(shop());
    const reply = { reasoning: "Hm.", content: block(`click idle\n${MARK}done`), atMark: () => landed(surface) };
    expect((await play("compatible", [reply], { name: "QwQ-32B", surface })).status).toBe("done");
  });

  it("marks Anthropic's cache, and asks OpenAI to keep nothing", async () => {
    const { body } = (await play("anthropic", [block("click pay"), DONE])).requests[1];
    expect(body.system[0].cache_control).toEqual({ type: "ephemeral" });
    expect(body.messages.at(-1).content.at(-1).cache_control).toEqual({ type: "ephemeral" });
    expect((await play("openai", [DONE])).requests[0].body.store).toBe(false);
  });

  it("takes the server's counts, and warns when they fall far short", async () => {
    const usage = { prompt_tokens: 64, completion_tokens: 7, total_tokens: 71 };
    const run = await play("compatible", [{ content: DONE, usage }]);
    expect(run.usage).toMatchObject({ inputTokens: 64, outputTokens: 7, estimated: false });
    expect(run.events.find(({ type }) => type === "warning").text).toMatch(/counted 64 .*OLLAMA_CONTEXT_LENGTH/);
  });

  it.each([
    [429, { message: "You exceeded your quota", code: "insufficient_quota" }, /answered 429: You exceeded/],
    [400, { message: "the request exceeds the available context size" }, /--context/],
  ])("does not retry a %i that waiting cannot cure", async (status, error, line) => {
    await expect(play("compatible", [{ status, error }, DONE])).rejects.toThrow(line);
  });

  it("takes a model that the caller made with the AI SDK", async () => {
    const { origin } = await modelServer([DONE]);
    const model = createOpenAICompatible({ name: "mine", baseURL: `${origin}/v1` })("any");
    expect((await runAgent({ bus: createBus({ surface: new MemorySurface() }), model, task: "Go" })).answer).toBe("ok");
  });

  it.each([
    ["ollama:qwen3:8b", ""],
    ["lmstudio:qwen3:8b", "/"],
    ["compatible:qwen3:8b", "/v1/chat/completions"],
  ])("reaches %s at %j, and never sends it OpenAI's key", async (spec, path) => {
    vi.stubEnv("OPENAI_API_KEY", "for-openai-only");
    const { origin, requests } = await modelServer([DONE]);
    const model = await createModel(spec, { baseURL: origin + path });
    await runAgent({ bus: createBus({ surface: new MemorySurface() }), model, task: "Go" });
    expect(requests[0]).toMatchObject({ url: "/v1/chat/completions", body: { model: "qwen3:8b" } });
    expect(JSON.stringify(requests)).not.toContain("for-openai-only");
  });

  it.each([
    ["gpt-5", {}, /not PROVIDER:NAME\. The providers are openai, /],
    ["antropic:claude", {}, /Did you mean anthropic:claude\?/],
    ["anthropic:claude", {}, /set ANTHROPIC_API_KEY$/],
    ["compatible:x", {}, /add --base-url/],
    ["compatible:x", { baseURL: "localhost:8080" }, /not an http\(s\) URL/],
  ])("refuses %s %j", async (spec, options, line) => {
    vi.stubEnv("ANTHROPIC_API_KEY", " ");
    await expect(createModel(spec, options)).rejects.toThrow(line);
  });

  it("names the CORS settings when a page's request is refused", () => {
    expect(explain(new TypeError("Failed to fetch"), "m").message).toMatch(/CORS.*OLLAMA_ORIGINS.*local network/);
  });
});
