import { once } from "node:events";
import { describe, expect, it } from "vitest";
import { createModel, runAgent } from "../../src/entries/agent.ts";
import { createBus, SetupError } from "../../src/entries/index.ts";
import { block, play, shop } from "../agent/scripted.ts";
import { launch, start, until } from "../cli/clx.ts";
import { site } from "../cli/site.ts";
import { MARK, modelServer, serve, WIRES } from "../models/model-server.ts";
import { FakeClock } from "../support/fake-clock.ts";
import { MemorySurface } from "../support/memory-surface.ts";

globalThis.AI_SDK_LOG_WARNINGS = false;

const DONE = block('done "ok"');
const HALF = "```action\nk d:shift\nclick pay\nm 500 30";
const event = (data) => `data: ${JSON.stringify(data)}\n\n`;

/** An error inside HTTP 200, as each provider writes one. */
function errorEvent(wire, status) {
  const message = `Trouble ${status}`;
  const code = status === 429 ? "rate_limit_exceeded" : "server_error";
  return event(
    {
      compatible: { error: { code: status, message } },
      openai: { type: "error", sequence_number: 9, error: { type: code, code, message } },
      anthropic: { type: "error", error: { type: status === 429 ? "rate_limit_error" : "api_error", message } },
      google: { error: { code: status, message, status: status === 429 ? "RESOURCE_EXHAUSTED" : "INTERNAL" } },
    }[wire],
  );
}

/** The agent on a clock that moves only when the test says, or to wait out a retry. */
async function begin(wire, origin, options = {}) {
  const model = await createModel(`${wire}:some-model`, { baseURL: origin + WIRES[wire].path, apiKey: "test-key" });
  const [clock, surface, retries] = [new FakeClock(), new MemorySurface(shop()), []];
  const onEvent = ({ type, inMs }) => type === "retry" && retries.push(inMs) && clock.advance(inMs);
  const ended = runAgent({ bus: createBus({ surface }), model, task: "Pay", clock, onEvent, ...options });
  return { clock, surface, retries, ended };
}

/** A server that gives every request this answer. */
const always = (status, type, body) =>
  serve((_request, response) => response.writeHead(status, { "content-type": type }).end(body));

describe.each(Object.keys(WIRES))("over the %s wire", (wire) => {
  it.each([429, 500])("a %i in mid-reply is named, lets go of the keys, and runs nothing twice", async (status) => {
    const atMark = (response) => response.end(errorEvent(wire, status));
    const { origin, told } = await modelServer([{ content: `${HALF}${MARK}0\n`, atMark }, DONE]);
    const { surface, ended } = await begin(wire, origin);
    await ended;
    expect(told[1]).toMatch(new RegExp(`cut off: .*Trouble ${status}.*did not run: m 500 30\n`));
    expect(surface.inputs).toEqual(["down shift", "click pay", "up shift"]);
  });

  it.each([
    ["a 429", (response) => response.end(errorEvent(wire, 429))],
    ["a 500", (response) => response.end(errorEvent(wire, 500))],
    ["an end", (response) => response.end()],
  ])("%s inside HTTP 200, before any text, is asked again", async (_name, atMark) => {
    const { origin } = await modelServer([{ content: `${MARK}x`, atMark }, block("click pay\ndone")]);
    const { surface, ended, retries } = await begin(wire, origin);
    expect([(await ended).status, surface.inputs, retries]).toEqual(["done", ["click pay"], [500]]);
  });

  it("a server that falls silent in mid-reply is hung up on, and the model is told", async () => {
    const atMark = (response) => once(response, "close");
    const { origin, told } = await modelServer([{ content: `${HALF}${MARK}0\n`, atMark }, DONE]);
    const pieces = [];
    const onEvent = ({ type, text }) => type === "text" && pieces.push(text);
    const { surface, clock, ended } = await begin(wire, origin, { onEvent });
    await until(() => pieces.join("") === HALF && surface.inputs.length === 2);
    await clock.advance(90_000);
    await ended;
    expect(told[1]).toMatch(/the model sent nothing for 90s.*did not run: m 500 30\n/);
    expect(surface.inputs).toEqual(["down shift", "click pay", "up shift"]);
  });

  it("half of an emoji is not sent", async () => {
    const { origin, requests } = await modelServer([DONE]);
    await (await begin(wire, origin, { task: "Pay 😀 \ud83d" })).ended;
    expect(JSON.stringify(requests[0].body)).toContain("Pay 😀 \ufffd");
  });
});

it("a server that only keeps its connection alive fails the run", async () => {
  let closed: Promise<unknown>;
  const origin = await serve((_request, response) => {
    response.writeHead(200, { "content-type": "text/event-stream" }).write(": alive\n\n");
    closed = once(response, "close");
  });
  const { clock, ended } = await begin("compatible", origin);
  const failure = ended.catch((error) => error.message);
  await until(() => !!closed);
  await clock.advance(280_000);
  expect(await failure).toBe("the model sent nothing for 280s");
  await closed;
});

it.each(["text", "reasoning"])("%s that never ends is cut off", async (kind) => {
  const text = "and again ".repeat(10_000);
  function* endless() {
    for (let count = 0; count < 20; count++) yield kind === "text" ? text : { type: kind, text };
  }
  const { told } = await play([endless, DONE]);
  expect(told[0]).toContain("cut off: it is longer than 1000000 characters");
});

it("a model server that is killed in mid-reply ends the command, with its keys let go", async () => {
  const { url, log } = await site();
  const chunk = event({ choices: [{ delta: { content: "```action\nk d:x\nclick Save\nclick Sa" } }] });
  const source = `require("http").createServer((_, response) => response.write(${JSON.stringify(chunk)}))
    .listen(0, "127.0.0.1", function () { console.log(this.address().port) })`;
  const server = launch([process.execPath, "-e", source]);
  const base = `http://127.0.0.1:${(await until(() => server.stdout)).trim()}/v1`;
  const run = start(["agent", "Save", "--url", url, "--model", "compatible:m", "--base-url", base]);
  await until(() => log.includes("save "));
  server.child.kill("SIGKILL");
  expect(await run.ended).toMatchObject({ code: 2, stderr: expect.stringMatching(/cannot reach .*ECONNREFUSED/) });
  expect(log).toEqual(["keydown", "save ", "keyup"]);
});

describe("what providers really send", () => {
  const quota = (quotaId) =>
    JSON.stringify({
      error: {
        code: 429,
        message: "You exceeded your current quota",
        status: "RESOURCE_EXHAUSTED",
        details: [{ violations: [{ quotaId }] }, { retryDelay: "38s" }],
      },
    });

  it.each([
    ["GenerateRequestsPerMinutePerProjectPerModel-FreeTier", Array(5).fill(38_000)],
    ["GenerateRequestsPerDayPerProjectPerModel-FreeTier", []],
  ])("Gemini's wait is in the body, and is pointless for a daily quota: %s", async (id, waits) => {
    const { ended, retries } = await begin("google", await always(429, "application/json", quota(id)));
    await expect(ended).rejects.toThrow(/answered 429: You exceeded/);
    expect(retries).toEqual(waits);
  });

  it.each([
    ["google", event({ promptFeedback: { blockReason: "SAFETY" } }), "the provider refused to go on (SAFETY)"],
    [
      "compatible",
      event({ choices: [{ delta: {}, finish_reason: "content_filter" }] }),
      "the provider refused to go on (content_filter)",
    ],
    [
      "openai",
      event({ type: "response.refusal.delta", item_id: "a", output_index: 0, content_index: 0, delta: "" }) +
        event({ type: "response.completed", response: { usage: { input_tokens: 1, output_tokens: 1 } } }),
      "the provider refused to go on",
    ],
  ])("a refusal from %s is named, and not asked again", async (wire, body, message) => {
    const { ended, retries } = await begin(wire, await always(200, "text/event-stream", body));
    await expect(ended).rejects.toThrow(message);
    expect(retries).toEqual([]);
  });

  it.each([
    ["compatible", 200, { error: "Unexpected endpoint or method." }, /Unexpected endpoint.*Check the base URL/],
    ["openai", 403, { error: { message: "Country, region, or territory not supported" } }, /refused the request/],
  ])("%s: a %i that is a fault of set-up says so at once", async (wire, status, body, message) => {
    const { ended } = await begin(wire, await always(status, "application/json", JSON.stringify(body)));
    await expect(ended).rejects.toSatisfy((error) => error instanceof SetupError && message.test(error.message));
  });

  it("Gemini's words for a prompt that is too long name the setting", async () => {
    const message = "The input token count (9) exceeds the maximum number of tokens allowed (8).";
    const body = JSON.stringify({ error: { code: 400, message, status: "INVALID_ARGUMENT" } });
    await expect((await begin("google", await always(400, "application/json", body))).ended).rejects.toThrow(
      /--context/,
    );
  });

  it("an event stream that is labelled as JSON is read", async () => {
    const body = event({ choices: [{ delta: { content: DONE }, finish_reason: "stop" }] });
    expect(await (await begin("compatible", await always(200, "application/json", body))).ended).toMatchObject({
      answer: "ok",
    });
  });
});
