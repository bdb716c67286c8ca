import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { startRelay } from "../../src/socket/relay.ts";
import { block } from "../agent/scripted.ts";
import { clx, folder, jsonLines, start, until } from "../cli/clx.ts";
import { pathOf, settings, useConsole } from "../console/console.ts";
import { overStdio } from "../mcp/client.ts";
import { MARK, modelServer } from "../models/model-server.ts";
import { bundle, eventually, useChromium } from "../page/chromium.ts";

const open = useConsole();

async function relay(options = {}) {
  const log = [];
  const { url, close } = await startRelay({ port: 0, log: (line) => log.push(line), ...options });
  onTestFinished(close);
  return { url, log };
}

async function servedTab(path = "/") {
  const { url, log } = await relay();
  const page = await open(path, settings({ socketEnabled: true, socketURL: url }));
  await until(() => log.length);
  return { page, url };
}

test("clx run drives a tab through clx serve, once the person has opted in", async () => {
  const server = start(["serve", "--port", "0"]);
  await until(() => server.stdout.endsWith("\n"));
  const url = server.stdout.trim();
  expect(url).toMatch(/^ws:\/\/127\.0\.0\.1:\d+\/ui\?token=[\w-]{24}$/);
  const page = await open("/settings");
  const sockets = [];
  page.on("websocket", (socket) => sockets.push(socket));
  await page.getByLabel("Socket URL").fill(url);
  await page.keyboard.press("Enter");
  await page.getByText("Off", { exact: true }).waitFor();
  expect(sockets).toEqual([]);
  await page.getByRole("switch", { name: "Allow remote control" }).click();
  await page.getByText("Connected", { exact: true }).waitFor();

  const cwd = folder({
    "main.script": `navigate /x\nclick save-button\nclick nav-resources\n$id = read row-1\nclick $id\nrun search
if resource-details { notify '$id stays' }\nif nothing-here { click delete-account }\nwf '$id stays'
wf "Needs attention" | click appbar-notifications\nk esc\nread resources-table rows >> rows.jsonl\nlook`,
    "search.script": "fill appbar-search $who",
  });
  const { code, stdout, stderr } = await clx(
    ["run", "main.script", "--tab", url, "--var", "who=globex", "--out", "."],
    { cwd },
  );
  expect(code, stderr).toBe(0);
  expect(stdout).toContain('appbar-search field "Search resources" ="globex"');
  expect(jsonLines(readFileSync(join(cwd, "rows.jsonl"), "utf8")).map((row) => row.Name)).toEqual([
    "globex-search",
    "globex-sessions",
  ]);
  expect(pathOf(page)).toBe("/resources/acme-api");
  server.child.kill("SIGINT");
  expect((await server.ended).code).toBe(0);
});

test("clx mcp offers what the tab does, and drives it", async () => {
  const { page, url } = await servedTab();
  const { client, run } = await overStdio(["--tab", url]);
  const { description } = (await client.listTools()).tools[0].inputSchema.properties.script;
  expect(description).toContain("notify");
  expect(description).not.toContain("? screen");
  expect((await run("click nav-resources")).text).toMatch(/^All ran/);
  expect(pathOf(page)).toBe("/resources");
});

test("clx agent drives a tab, and the person there confirms what is dangerous", async () => {
  const { page, url } = await servedTab();
  const model = await modelServer([block("click nav-settings"), block('click delete-account\ndone "Gone."')]);
  const agent = clx([
    "agent",
    "Delete it",
    "--tab",
    url,
    "--model",
    "compatible:m",
    "--base-url",
    `${model.origin}/v1`,
  ]);
  await page.getByText("Allow once").click();
  expect(await agent).toMatchObject({ code: 0, stdout: "Gone.\n" });
  expect(model.requests[0].body.messages[0].content).toContain("notify [T] [V…]: show T as a toast");
  expect(model.told[1]).toMatch(/delete-account btn "Delete account" danger|controls? below/);
  expect(model.told[1]).not.toContain("token=");
  await page.getByRole("link", { name: "Resources" }).click();
  await page.getByText("0 of 0 resources").waitFor();
});

test("the person's Esc stops an agent that is waiting for its model, and a driver's exit stops its work", async () => {
  const { page, url } = await servedTab();
  const active = () => page.evaluate("commandBus.active");
  const model = await modelServer([{ content: `Wait${MARK}`, atMark: () => new Promise(() => {}) }]);
  const agent = clx(["agent", "Go", "--tab", url, "--model", "compatible:m", "--base-url", `${model.origin}/v1`]);
  await until(() => model.told.length);
  await page.keyboard.press("Escape");
  expect(await agent).toMatchObject({ code: 1, stderr: expect.stringContaining("the person stopped it") });

  const run = start(["run", "--tab", url, "-e", "k d:shift; wf never 0"]);
  await until(() => run.stderr.includes("wf never"));
  await eventually(active).toMatchObject({ channels: ["clx"], held: [expect.any(String)] });
  expect(await clx(["run", "--tab", url, "-e", "look"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("another program"),
  });
  run.child.kill("SIGKILL");
  await eventually(active).toEqual({ channels: [], held: [] });
});

const web = useChromium();

test("a run goes on across pages that load anew, and masks what went into a password field", async () => {
  const { url } = await relay();
  const { js } = await bundle("socket/client-app.js");
  web.site.add((_request, response) => response.end(js), "/client.js");
  const app = (body) =>
    web.site.add(
      `<meta charset="utf-8">${body}<script src="/client.js"></script><script>connectCommandSocket("${url}")</script>`,
    );
  const third = app('<input type="password" aria-label="Code"><button onclick="log.push(3)">Go</button>');
  const second = app(`<a href="${third}">Next</a><button>Go</button>`);
  const page = await web.visit(app(""));
  const { code, stdout, stderr } = await clx([
    "run",
    "--tab",
    url,
    "--json",
    "-e",
    `navigate ${second}; click Next; click Go; fill Code abc`,
  ]);
  expect(code, stderr).toBe(0);
  expect([await page.evaluate("log"), await page.inputValue("input")]).toEqual([[3], "abc"]);
  expect(stdout + stderr).not.toContain("abc");
});

test("the server refuses other origins, other hosts, a wrong token and a second tab", async () => {
  const { url, log } = await relay({ origins: ["app.test"] });
  const connect = (address, options) => {
    const socket = new WebSocket(address, options);
    return once(socket, "open").then(
      () => socket,
      (error) => error.message,
    );
  };
  const refused = [
    [url, { origin: "https://other.test" }],
    [url, { origin: "null" }],
    [url, { origin: "http://localhost:5173" }],
    [url, { headers: { host: "rebound.test" } }],
    [url.split("?")[0], { origin: "https://app.test" }],
    [`${url.slice(0, -1)}é`, {}],
  ];
  for (const [address, options] of refused) expect(await connect(address, options)).toContain("403");
  expect(log[0]).toContain("name it with --origins");
  const tab = await connect(url, { origin: "https://app.test" });
  expect((await once(new WebSocket(url, { origin: "https://app.test" }), "close"))[0]).toBe(4001);
  const driver = await connect(url, {});
  driver.send('{"id":7,"dsl":"look"}');
  await once(tab, "message");
  tab.terminate();
  expect(JSON.parse((await once(driver, "message"))[0])).toMatchObject({ id: 7, ok: false, code: "closed" });
});

test("bad usage is explained", async () => {
  const { url } = await relay();
  const cases = [
    [["run", "--tab", url.split("?")[0], "-e", "look"], "with the token"],
    [["run", "--tab", url, "--allow", "danger", "-e", "look"], "keeps its own policy"],
    [["serve", "--port", new URL(url).port], "EADDRINUSE"],
  ];
  for (const [args, said] of cases)
    expect(await clx(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(said) });
});
