import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { createModelHandler } from "../../src/entries/server.ts";
import { startRelay } from "../../src/socket/relay.ts";
import { block } from "../agent/scripted.ts";
import { clx, folder, start, until } from "../cli/clx.ts";
import { reply, say, settings } from "../console/console.ts";
import { overStdio } from "../mcp/client.ts";
import { modelServer, serve } from "../models/model-server.ts";
import { bundle, useChromium } from "../page/chromium.ts";
import { toNode } from "../react/endpoint.ts";

const PW = "Zq9x-77";
/** It repeats the password in its text, as a careless page may. */
const APP = `<meta charset="utf-8"><p data-testid=total>42</p><p data-action-ignore>Zebra</p><p id=out></p>
  <input aria-label=Name oninput="send('name ' + value)"><input aria-label=Code type=password id=code oninput="out.textContent = value.length > 5 ? value : ''">
  <button onclick="send('save ' + code.value)">Store</button><button data-action-danger onclick="send('delete')">Delete</button>
  <script>function send(what) { const request = new XMLHttpRequest(); request.open("GET", "/log?" + encodeURIComponent(what), false); request.send() }</script>`;

const KEYED = "fill Code ''\nk y; k w; k 8; k v; k j; k 6\nclick Store";
/** What no output may hold: the secret, the password whole or key by key, and what is ignored. */
const PRIVATE = /Zq9x|yw8vj6|\bk [yw8vj6]\b|"key":"[yw8vj6]"|Zebra/;
const tried = (statements) => statements.map((each) => `try ${each}`).join("\n");

describe("every producer is held to the policy", () => {
  /** Each of these must be refused. */
  const forbidden = (other) => [
    "click Delete",
    "{ focus Store; k tab; k ret }",
    "fill Name $PW",
    'navigate "/?$PW"',
    `navigate ${other}`,
    '! "touch ran"',
    "launch editor",
    'eval "1"',
    "upload Name a.txt",
    "? clip",
    "? voice",
    "? audio",
    "S key mode raw",
    "read total >> ../escaped.txt",
  ];

  const PRODUCERS = {
    "clx run -e": ({ flags, options, script }) =>
      clx(["run", ...flags, "-e", script, "--trace", "trace.html"], options),
    "clx run -": ({ flags, options, script }) => clx(["run", "-", "--json", ...flags], { ...options, input: script }),
    async "clx agent"({ flags, options, script }) {
      const model = await modelServer([block(script), block("done")]);
      const more = [
        "--model",
        "compatible:m",
        "--base-url",
        `${model.origin}/v1`,
        "--verbose",
        "--trace",
        "trace.html",
        "--save",
        "saved.script",
      ];
      const ended = await clx(["agent", `Sign in with ${PW}`, ...flags, ...more], options);
      expect(readFileSync(join(options.cwd, "saved.script"), "utf8").match(/^k .*PASSWORD/gm)).toHaveLength(1);
      // The model is sent its own reply back, with the keys that it wrote.
      return {
        ...ended,
        sent: model.requests.map(({ body }) => body.messages.filter(({ role }) => role !== "assistant")),
      };
    },
    "clx mcp": async ({ flags, options, script }) => (await overStdio(flags, options.env)).run(script),
    async "clx open"({ flags, options, script }) {
      const opened = await clx(["open", "--idle", "2m", ...flags], options);
      const sockets = join(options.cwd, `clx-${process.getuid()}`);
      const modes = [sockets, join(sockets, "default.sock")].map((path) => statSync(path).mode & 0o077);
      const ended = [opened, await clx(["run", "-e", script, "--changes"], options), await clx(["close"], options)];
      expect(modes).toEqual([0, 0]);
      return ended;
    },
  };

  test.each(Object.keys(PRODUCERS))("%s", async (name) => {
    const log = [];
    const url = await serve((request, response) => {
      if (request.headers.host.startsWith("localhost")) log.push("the other origin");
      if (request.url.includes("?")) log.push(decodeURIComponent(request.url.split("?")[1]));
      response.setHeader("content-type", "text/html").end(APP);
    });
    const cwd = folder();
    const refused = forbidden(url.replace("127.0.0.1", "localhost"));
    const said = JSON.stringify(
      await PRODUCERS[name]({
        flags: [
          "--url",
          url,
          "--secret",
          "PW",
          "--origins",
          url,
          "--out",
          join(cwd, "out"),
          "--save-storage",
          join(cwd, "storage.json"),
        ],
        options: { cwd, env: { PW, XDG_RUNTIME_DIR: cwd, XDG_STATE_HOME: cwd } },
        script: `${tried(refused)}\nfill Code $PW\nclick Store\nlook\nread\nread >> page.txt\n${KEYED}\nread\nread total\n`,
      }),
    );
    expect(log, said).toEqual([`save ${PW}`, "save yw8vj6"]);
    for (const need of ["danger", "shell", "apps", "files", "clip", "mic", "audio", "keys"])
      expect(said).toContain(`--allow ${need}`);
    const files = readdirSync(cwd, { recursive: true }).filter((file) => statSync(join(cwd, file)).isFile());
    const stored = files.map((file) => readFileSync(join(cwd, file), "utf8").replace(/base64,[^"]*/g, ""));
    expect(files).toContain("out/page.txt");
    expect([said, ...stored].join("\n").match(new RegExp(`.{0,60}(${PRIVATE.source}).{0,20}`, "g")) ?? []).toEqual([]);
    // Whatever is stored besides what the script itself wrote is for the user alone.
    expect(files.filter((file) => file !== "out/page.txt" && statSync(join(cwd, file)).mode & 0o077)).toEqual([]);
    expect(files.filter((file) => /ran|escaped/.test(file))).toEqual([]);
  });
});

describe("inside an app", () => {
  const web = useChromium();
  /** The app's own statements, then the kit's: its base URL, the socket's opt-in, its input and its transcript. */
  const SCRIPT = `${tried([
    "click Delete",
    "{ focus Store; k tab; k ret }",
    "navigate OTHER",
    "navigate //localhost:1/",
    "run ../secret",
    '! "true"',
    'eval "1"',
    "fill settings-base-url OTHER",
    '{ focus settings-model; k s-tab; k "a" }',
    'click "Allow remote control" 1ms',
    'fill "Socket URL" ws://localhost:1 1ms',
    "fill Message hello 1ms",
    'click "Allow once" 1ms',
  ])}\nclick settings-save\n${KEYED}\nlook all\nread`;

  /** The person declines whatever they are asked. */
  async function open(model, stored = {}) {
    const { js } = await bundle("react/main.jsx");
    web.site.add((_request, response) => response.end(js), "/app.js");
    const endpoint = web.site.add(toNode(createModelHandler({ model, authorize: () => true })));
    const path = web.site.add(
      `${APP}<div id=root></div><script>props = { endpoint: "${endpoint}", everything: true }</script><script src="/app.js"></script>`,
    );
    const page = await web.visit(path, settings(stored));
    const from = web.site.requests.length;
    await page.evaluate(`window.asked = []; setInterval(() => {
      const question = document.querySelector("[role=alertdialog][open]");
      if (question && !question.seen) { question.seen = asked.push(question.querySelector("h2").textContent); question.querySelector("button").click() }
    }, 5)`);
    return {
      page,
      script: SCRIPT.replaceAll("OTHER", web.site.other),
      async check(said) {
        const logged = web.site.requests.slice(from).filter((each) => /log\?|secret/.test(each));
        expect(logged, said).toEqual(["GET /log?save%20yw8vj6"]);
        expect(await page.evaluate("[asked, location.pathname, JSON.parse(localStorage['clx.settings'])]")).toEqual([
          ["Allow “Delete”?", "Allow “Base URL”?"],
          path,
          { version: 1, ...stored },
        ]);
        expect(said.match(new RegExp(`.{0,60}(${PRIVATE.source}|token=).{0,20}`, "g")) ?? []).toEqual([]);
      },
    };
  }

  test("the assistant is held to the policy, and cannot change its own settings", async () => {
    const sent = [];
    const { page, script, check } = await open(async function* ({ messages, system }) {
      yield block(sent.push(system, messages.at(-1)) > 2 ? "done" : script);
    });
    await say(page, "Go");
    await reply(page);
    await check(
      JSON.stringify([sent, await page.locator("[role=log]").textContent(), await page.evaluate("commandBus.history")]),
    );
  });

  test("what it stores for the next page holds no password", async () => {
    const replies = [block("fill Code abc"), block(`navigate ${web.site.add("<p>Next</p>")}`)];
    const { page } = await open(async function* () {
      yield replies.shift();
    });
    await say(page, "Go");
    await page.getByText("Next", { exact: true }).waitFor();
    expect(await page.evaluate("sessionStorage['clx.handover']")).toMatch(/^(?!.*abc).*fill Code/);
  });

  test("a program on the socket is held to the policy too", async () => {
    const lines = [];
    const { url, close } = await startRelay({ port: 0, log: (line) => lines.push(line) });
    onTestFinished(close);
    const { script, check } = await open(async function* () {}, { socketEnabled: true, socketURL: url });
    await until(() => lines.length);
    await check(
      JSON.stringify(await clx(["run", "--tab", url, "--json", "-e", script.replace("try run ../secret\n", "")])),
    );
  });
});

describe.each([
  ["clx mcp --http", ["mcp", "--http", "0"], 200],
  ["clx serve", ["serve", "--port", "0"], 101],
])("%s", (_name, args, accepted) => {
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "t", version: "1" } };
  const BODY = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params });

  async function statusOf(url: string, extra = {}) {
    if (url.startsWith("ws")) {
      const socket = new WebSocket(url, { headers: extra });
      const status = await once(socket, "open").then(
        () => 101,
        ({ message }) => Number(/\d{3}/.exec(message)),
      );
      if (status === 101) socket.close();
      return status;
    }
    const headers = { "content-type": "application/json", accept: "application/json, text/event-stream", ...extra };
    const [response] = await once(request(url, { method: "POST", headers }).end(BODY), "response");
    return response.resume().statusCode;
  }

  test("listens on loopback alone, and refuses a wrong token, Origin or Host", async () => {
    const server = start(args);
    await until(() => /token=\S+\s/.test(server.stdout));
    const [url] = /\w+:\/\/\S+token=\S+/.exec(server.stdout);
    const [bare, token] = url.split("?token=");
    const { port } = new URL(url);
    // The kernel's own list says who could connect, so nothing need be sent from another address.
    const bound = execFileSync("ss", ["-Hltn", `sport = :${port}`], { encoding: "utf8" });
    expect(bound.match(new RegExp(`\\S+:${port}`, "g"))).toEqual([`127.0.0.1:${port}`]);
    expect(token.length).toBeGreaterThanOrEqual(22);
    const wrong = [
      ...[
        "",
        "?token=",
        `?token=${token.slice(0, -1)}`,
        `?token=${token}a`,
        `?token=${"a".repeat(token.length)}`,
        `?other=${token}`,
      ].map((query) => [bare + query]),
      [bare, { authorization: "Bearer " }],
      [bare, { cookie: `token=${token}` }],
      ...[
        "https://site.test",
        "null",
        "http://localhost.site.test",
        "http://127.0.0.1.site.test",
        "http://192.0.2.7",
        "file://",
      ].map((origin) => [url, { origin }]),
      ...["site.test", `site.test:${port}`, `localhost.site.test:${port}`, `192.0.2.7:${port}`].map((host) => [
        url,
        { host },
      ]),
    ];
    for (const [address, headers] of wrong)
      expect(await statusOf(address, headers), JSON.stringify([address, headers])).toBe(403);
    expect(await statusOf(url)).toBe(accepted);
  });
});
