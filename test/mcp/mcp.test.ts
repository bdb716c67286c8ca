import { request } from "node:http";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { countTokens } from "gpt-tokenizer";
import { describe, expect, it, onTestFinished } from "vitest";
import { clx, folder, start, until } from "../cli/clx.ts";
import { site } from "../cli/site.ts";
import { warehouse } from "../cli/swagger.ts";
import { serve } from "../models/model-server.ts";
import { processesUnder } from "../session/processes.ts";
import { connect, overStdio } from "./client.ts";

async function listen(...args) {
  const server = start(["mcp", "--http", "0", ...args]);
  onTestFinished(() => server.child.kill() && server.ended);
  await until(() => server.stdout.includes("\n"));
  return new URL(server.stdout.trim());
}

describe("over stdio", () => {
  it("drives Swagger UI, and answers with results, changes and images", async () => {
    const { state, handler } = warehouse();
    const { run } = await overStdio(["--url", await serve(handler)]);
    const first = await run('wf "Count the stock" 30s');
    const [, ref] = /(\w+) btn "GET \/api\/stock/.exec(first.text);
    const sent = await run(
      `click ${ref}\nclick btn "Try it out" 30s\nfill field sku AX-7\nclick Execute\nwf "Response body" 30s\nlook "inStock"\n? screen`,
    );
    expect(state.log, sent.text).toEqual(["GET /api/stock/AX-7"]);
    expect(sent.isError).toBeUndefined();
    expect(sent.text).toMatch(new RegExp(`^All ran.*inStock\\W+${state.stock}`, "s"));
    expect(sent.content[1]).toMatchObject({ type: "image", mimeType: "image/jpeg" });
    expect(Buffer.from(sent.content[1].data, "base64").subarray(0, 2)).toEqual(Buffer.of(0xff, 0xd8));
  });

  it("says what failed, what did not run and what changed, and keeps secrets", async () => {
    const { url, log } = await site();
    const { run } = await overStdio(["--url", url, "--secret", "PW"], { PW: "tiger-lily-9" });
    expect(await run("click Save\nclik x")).toMatchObject({
      isError: true,
      text: expect.stringMatching(/^Nothing ran.\n2:1: .*click/),
    });
    const failed = await run("fill Name Ada Password $PW\nclick Delete\nclick Save");
    expect(failed.isError).toBe(true);
    expect(failed.text).toMatch(/^1 ran.\nFAILED click Delete .*--allow danger\nNot run: click Save\n.*="Ada"/s);
    expect(failed.text).not.toContain("tiger");
    expect((await run("w 1")).text).toBe("All ran.\nNothing changed on screen.");
    expect(log).toEqual([]);
  });

  it("does not read a form's values out again, unless the app has done more with them", async () => {
    const field = (name, extra = "") => `<label>${name} <input id="${name}" ${extra}></label>`;
    const page = `${["A", "B", "C"].map((name) => field(name)).join("")}${field("D")}
      ${field("E", `oninput="ariaInvalid = true"`)}${field("F", `oninput="D.value = 'one'"`)}<p>${"Terms. ".repeat(30)}`;
    const url = await serve((_request, response) => response.setHeader("content-type", "text/html").end(page));
    const { run } = await overStdio(["--url", url]);
    const [a, b, c, d, e, f] = (await run("look")).text.match(/^\w+(?= field)/gm);
    expect((await run("fill A one B two C three D four E five F six")).text.split("\n").slice(2)).toEqual([
      `~ ${a} ${b} ${c}: as filled`,
      `~ ${d} field "D" ="one"`,
      `~ ${e} field "E" ="five" invalid`,
      `~ ${f} field "F" ="six" focused`,
    ]);
  });

  it.each([[[]], [["--allow", "shell,apps,eval,files,keys,clip,mic,audio,danger", "--out", "out"]]])(
    "defines itself in at most 1,000 tokens with %j, and starts no browser for that",
    async (flags) => {
      const { client } = await overStdio(flags, { CLX_BROWSER: "/no/such/browser" });
      const { tools } = await client.listTools();
      expect(countTokens(JSON.stringify(tools) + (client.getInstructions() ?? ""))).toBeLessThanOrEqual(1000);
      expect(tools[0].description.length).toBeLessThanOrEqual(1024);
      expect(tools[0].inputSchema.properties.script.description).toContain("while COND");
      const { isError, content } = await client.callTool({ name: "run", arguments: { script: "look" } });
      expect([isError, content[0].text]).toEqual([true, expect.stringContaining("/no/such/browser cannot be run")]);
    },
  );

  it("ends, and says why, when a message is too long to read", async () => {
    const server = start(["mcp"]);
    server.child.stdin.on("error", () => {}).write("x".repeat(11_000_000));
    expect(await server.ended).toMatchObject({ code: 1, stderr: expect.stringContaining("more than 10485760 bytes") });
  });

  it("leaves no browser when its client vanishes in mid-call", async () => {
    const { url, log } = await site();
    const TMPDIR = folder();
    const server = start(["mcp", "--url", url], { env: { TMPDIR } });
    const send = (message) => server.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "t", version: "1" } };
    send({ id: 1, method: "initialize", params });
    send({ id: 2, method: "tools/call", params: { name: "run", arguments: { script: "k d:x; wf never 0" } } });
    await until(() => log.length);
    expect(processesUnder(TMPDIR)).not.toEqual([]);
    server.child.stdin.end();
    expect((await server.ended).code).toBe(0);
    expect(log).toEqual(["keydown", "keyup"]);
    await until(() => !processesUnder(TMPDIR).length);
  });
});

describe("over HTTP", () => {
  it.each(["legacy", "auto"])("reports progress, cancels and shares, with %s negotiation", async (mode) => {
    const { url, log } = await site();
    const endpoint = await listen("--url", url);
    const join = (name) => connect(new StreamableHTTPClientTransport(endpoint), { versionNegotiation: { mode } }, name);
    const [one, two] = [await join("one"), await join("two")];
    expect(one.client.getNegotiatedProtocolVersion()).toMatch(mode === "auto" ? /^202[6-9]/ : /^2025/);
    const cancel = new AbortController();
    const progress = [];
    const waiting = one.run("k d:x\nwf never 0\nclick Save", {
      signal: cancel.signal,
      onprogress: ({ message }) => progress.push(message),
    });
    await until(() => progress.includes("wf never 0"));
    const queued = two.run("read total");
    cancel.abort();
    await expect(waiting).rejects.toThrow();
    expect((await queued).text).toMatch(/read total → "42".*Another client.*Screen:\npage "Profile"/s);
    expect(log).toEqual(["keydown", "keyup"]);
  });

  it("stops a call whose connection drops", async () => {
    const { url, log } = await site();
    const { client, run } = await connect(new StreamableHTTPClientTransport(await listen("--url", url)));
    run("k d:x\nwf never 0").catch(() => {});
    await until(() => log.length);
    await client.close();
    await until(() => log.length > 1);
    expect(log).toEqual(["keydown", "keyup"]);
  });

  it("refuses a request that is too long, and goes on", async () => {
    const { run } = await connect(new StreamableHTTPClientTransport(await listen()));
    for (const length of [5_000_000, 50_000_000])
      await expect(run("#".repeat(length))).rejects.toThrow("4194304 bytes");
    expect((await run("look")).text).toContain("about:blank");
  });

  it("refuses a wrong token, Origin or Host, and says when its port is in use", async () => {
    const endpoint = await listen();
    const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "t", version: "1" } };
    const status = (url, extra = {}) =>
      new Promise((resolve) => {
        const headers = { "content-type": "application/json", accept: "application/json, text/event-stream", ...extra };
        request(url, { method: "POST", headers }, (response) => resolve(response.resume().statusCode)).end(
          JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params }),
        );
      });
    const bare = endpoint.origin + endpoint.pathname;
    expect(await status(endpoint)).toBe(200);
    expect(await status(bare, { authorization: `Bearer ${endpoint.searchParams.get("token")}` })).toBe(200);
    expect(await status(bare)).toBe(403);
    expect(await status(`${bare}?token=wrong`)).toBe(403);
    expect(await status(endpoint, { origin: "https://other.example" })).toBe(403);
    expect(await status(endpoint, { host: "other.example" })).toBe(403);
    expect(await clx(["mcp", "--http", endpoint.port])).toMatchObject({
      code: 2,
      stderr: `error: port ${endpoint.port} is in use. Give another, or 0 for a free one\n`,
    });
  });
});
