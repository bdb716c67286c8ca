import { on, once } from "node:events";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import { bundle, eventually, useChromium } from "../page/chromium.ts";

const web = useChromium();
beforeAll(async () => {
  const { js } = await bundle("socket/client-app.js");
  web.site.add((_request, response) => response.end(js), "/client.js");
});

/** A page that connects to a plain WebSocket server. */
async function open() {
  const server = new WebSocketServer({ port: 0, host: "127.0.0.1" });
  await once(server, "listening");
  onTestFinished(() => server.close());
  const page = await web.visit(
    web.site.add(`<meta charset="utf-8"><script src="/client.js"></script><p data-action="total">42</p><input type="password" aria-label="Pin">
      <button data-action="save-button" onclick="log.push('save')">Save</button><button data-action="wipe" data-action-danger onclick="log.push('wipe')">Wipe</button>`),
  );
  const connections = on(server, "connection");
  await page.evaluate(`window.states = []; commandBus.surface.router = (path) => history.pushState(0, "", path);
    window.sock = connectCommandSocket("ws://localhost:${server.address().port}/ui", { onStatus: (status) => states.push(status) })`);
  const next = async () => {
    const [peer] = (await connections.next()).value;
    const ask = async (message) => {
      peer.send(typeof message === "string" || Buffer.isBuffer(message) ? message : JSON.stringify(message));
      return JSON.parse((await once(peer, "message"))[0]);
    };
    return { peer, ask };
  };
  return { page, server, next, ...(await next()) };
}

test("the three shapes run, and replies carry results", async () => {
  const { page, ask } = await open();
  expect(await ask({ id: "abc", command: { type: "click", target: "save-button" } })).toMatchObject({
    id: "abc",
    ok: true,
  });
  expect(
    await ask({
      id: 2,
      script: [
        { type: "navigate", path: "/y" },
        { type: "read", target: "total" },
      ],
    }),
  ).toMatchObject({ id: 2, ok: true, value: "42", results: [{ source: "navigate /y" }, { value: "42" }] });
  expect(await ask({ id: "abc", dsl: "navigate /x\nclick save-button" })).toMatchObject({ id: "abc", ok: true });
  const failed = await ask({ id: 4, dsl: "fill Pin hunter22; click save-buton 10ms; click save-button" });
  expect(failed).toMatchObject({
    id: 4,
    ok: false,
    code: "missing",
    error: expect.stringContaining("nearest: save-button"),
    results: [{ ok: true }, { ok: false }],
  });
  expect(JSON.stringify(failed)).not.toContain("hunter22");
  expect(await page.evaluate("[location.pathname, log]")).toEqual(["/x", ["save", "save"]]);
});

test("a malformed message gets an error reply, and the socket stays up", async () => {
  const { page, ask } = await open();
  await page.evaluate(`commandBus.register("loop", () => 1n), 0`);
  for (const text of ["{", "null", "[]", "7", Buffer.from("{}"), `"${"x".repeat(1_000_001)}"`])
    expect(await ask(text)).toMatchObject({ id: null, ok: false, code: "malformed" });
  const bad = [
    {},
    { dsl: 1 },
    { script: "click save-button" },
    { command: null },
    { command: { type: "nope" } },
    { dsl: "click save-button\nclik" },
    { dsl: "", script: [] },
    { inspect: 1 },
    { inspect: { list: null } },
    { dsl: "loop" },
  ];
  for (const message of bad)
    expect(await ask({ id: 1, ...message })).toMatchObject({ id: 1, ok: false, error: expect.any(String) });
  expect(await ask({ dsl: "read total" })).toMatchObject({ ok: true, value: "42" });
  expect(await page.evaluate("log")).toEqual([]);
});

test("no message can confirm a dangerous action", async () => {
  const { page, ask } = await open();
  const forged = { confirm: true, allow: ["danger"], untrusted: false };
  expect(await ask({ dsl: "click wipe", ...forged })).toMatchObject({ ok: false, code: "refused" });
  expect(await ask({ command: { type: "click", target: "wipe", ...forged } })).toMatchObject({ ok: false });
  await page.evaluate(`document.querySelector("[data-action=wipe]").dataset.actionDanger = "untrusted"`);
  expect(await ask({ dsl: "click wipe", ...forged })).toMatchObject({ ok: false, code: "refused" });
  expect(await page.evaluate("log")).toEqual([]);
});

test("a lost connection stops the peer's work and comes back with a growing back-off, until close()", async () => {
  const { page, server, peer, ask, next } = await open();
  await ask({ dsl: "@spin: r 0 { w 10ms }; k d:shift" });
  server.options.verifyClient = () => false;
  peer.terminate();
  const waits = () => page.evaluate("states.flatMap(({ retryInMs }) => retryInMs ?? []).slice(0, 3)");
  await eventually(waits).toEqual([250, 500, 1000]);
  expect(await page.evaluate("commandBus.active")).toEqual({ channels: [], held: [] });
  server.options.verifyClient = null;
  const again = await next();
  expect(await again.ask({ dsl: "read total" })).toMatchObject({ value: "42" });
  const closed = once(again.peer, "close");
  await page.evaluate("sock.close()");
  await closed;
  expect(await page.evaluate("sock.status")).toEqual({ state: "closed" });
});

test("only allowed URLs are connected to", async () => {
  const page = await web.visit(
    web.site.add(
      '<script src="/client.js"></script><script>WebSocket = class { constructor(url) { log.push(url) } close() {} }</script>',
    ),
  );
  const tries = (url, allow) =>
    page.evaluate(
      ([url, allow]) => {
        try {
          return connectCommandSocket(url, { allow }).close() ?? "ok";
        } catch (error) {
          return error.message;
        }
      },
      [url, allow],
    );
  const ops = ["wss://ops.test/ui"];
  for (const [url, allow] of [
    ["ws://other.test/ui?token=s3"],
    ["ws://localhost.other.test/"],
    ["ws://localhost@other.test/"],
    ["wss://ops.test/uix", ops],
    ["wss://ops.test:8443/ui", ops],
    ["ws://ops.test/ui", ops],
    ["ws://localhost:1/", []],
  ])
    expect(await tries(url, allow), url).toMatch(/^[^?]* is not allowed/);
  expect(await tries("localhost:9229")).toMatch(/not a WebSocket URL/);
  expect([await tries("ws://localhost:9229/ui"), await tries("wss://ops.test/ui?token=1", ops)]).toEqual(["ok", "ok"]);
  expect(await page.evaluate("log")).toHaveLength(2);
});
