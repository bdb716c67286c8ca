import { expect, test } from "vitest";
import { createModelHandler } from "../../src/entries/server.ts";
import { endpointModel } from "../../src/models/endpoint.ts";
import { modelServer } from "../models/model-server.ts";

const ASKED = { system: "Be brief.", messages: [{ role: "user", content: "Hi" }], stable: 0 };
const post = (body, type = "application/json") =>
  new Request("http://app/chat", { method: "POST", headers: { "content-type": type }, body });

async function ask(fetch, more = {}) {
  const parts = [];
  const model = endpointModel({ url: "http://app/chat", fetch: async (url, init) => fetch(new Request(url, init)) });
  for await (const part of model({ ...ASKED, ...more, signal: new AbortController().signal })) parts.push(part);
  return parts;
}
const textOf = (parts) => parts.filter((part) => typeof part === "string").join("");

async function through(replies, options = {}) {
  const server = await modelServer(replies);
  const logged = [];
  const handler = createModelHandler({
    model: "compatible:m",
    baseURL: `${server.origin}/v1`,
    apiKey: "sk-secret",
    authorize: () => true,
    onError: (error) => logged.push(error.message),
    ...options,
  });
  return { ...server, handler, logged };
}

test("it holds the key, streams the reply, and caps its length", async () => {
  const { handler, requests } = await through(["Grüß 你好\nyou"], { maxTokens: 100 });
  expect(textOf(await ask(handler, { maxTokens: 99_999 }))).toBe("Grüß 你好\nyou");
  expect(requests[0]).toMatchObject({ headers: { authorization: "Bearer sk-secret" }, body: { max_tokens: 100 } });
});

test("a provider's error goes to the log, not to the page", async () => {
  const { handler, logged } = await through([{ status: 401, error: { message: "Bad key sk-secret" } }]);
  await expect(ask(handler)).rejects.toThrow(/^the model gave no answer; the server's log says why$/);
  expect(logged).toEqual([expect.stringContaining("refused the API key")]);
});

test("a token limit and a broken connection are never a clean end", async () => {
  const { handler } = await through([{ content: "m 500 30", finishReason: "length" }, "m 500 300"]);
  await expect(ask(handler)).rejects.toMatchObject({ kind: "limit" });
  const cut = async (request) => {
    const response = await handler(request);
    return new Response((await response.text()).slice(0, -5), response);
  };
  await expect(ask(cut)).rejects.toThrow(/closed before the reply's end/);
});

test("a model that starts in reasoning stays held back, and any other is freed at once", async () => {
  for (const [name, freed] of [
    ["deepseek-r1", false],
    ["plain", true],
  ]) {
    const { handler } = await through(["x"], { model: `compatible:${name}` });
    expect((await ask(handler))[0]?.type === "reasoning").toBe(freed);
  }
});

test("bad requests never reach the model", async () => {
  const { handler, requests } = await through([], {
    maxBytes: 500,
    authorize: ({ headers }) => (headers.get("content-type").includes("latin") ? "yes" : true),
  });
  const good = JSON.stringify(ASKED);
  const cases = [
    [new Request("http://app/chat"), 405],
    [post(good, "text/plain; application/json"), 415],
    [post(good, "application/json; charset=latin1"), 401],
    [post("{"), 400],
    [post(JSON.stringify({ ...ASKED, messages: [{ role: "system", content: "x" }] })), 400],
    [post(JSON.stringify({ ...ASKED, system: "x".repeat(500) })), 413],
  ];
  for (const [request, status] of cases) expect((await handler(request)).status).toBe(status);
  expect(requests).toEqual([]);
  expect(() => createModelHandler({ model: "openai:x" })).toThrow(/needs authorize/);
});

test("a page in place of the endpoint is explained", async () => {
  await expect(
    ask(() => new Response("<!doctype html>", { headers: { "content-type": "text/html" } })),
  ).rejects.toThrow(/is not a model endpoint/);
});
