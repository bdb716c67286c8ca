import { join } from "node:path";
import { expect, it } from "vitest";
import { installPeer, peerNode } from "../../bench/support/peers.ts";
import { CLX, folder, launch, start, until } from "../cli/clx.ts";
import { warehouse } from "../cli/swagger.ts";
import { serve } from "../models/model-server.ts";

const SCRIPT = `click btn "GET /api/stock/{sku} Count the stock" 30s
click btn "Try it out" 30s
fill field sku AX-7
click Execute
wf "Response body" 30s
look "inStock"`;

async function inspector(args, cwd = folder()) {
  const main = join(installPeer("@modelcontextprotocol/inspector@2.19.0"), "clients/launcher/build/index.js");
  const run = launch([peerNode(), main, "--cli", ...args], { cwd, env: { HOME: cwd } });
  const { code, stdout, stderr } = await run.ended;
  expect(code, stdout + stderr).toBe(0);
  return JSON.parse(stdout);
}

const CALL = ["--method", "tools/call", "--tool-name", "run", "--tool-arg", `script=${SCRIPT}`];

it("lets the MCP Inspector's CLI drive Swagger UI over stdio", async () => {
  const { state, handler } = warehouse();
  const clx = { command: process.execPath, args: [CLX, "mcp", "--url", await serve(handler)] };
  const cwd = folder({ "mcp.json": JSON.stringify({ mcpServers: { clx } }) });
  const server = ["--config", "mcp.json", "--server", "clx"];
  expect((await inspector([...server, "--method", "tools/list"], cwd)).tools).toMatchObject([{ name: "run" }]);
  const { content } = await inspector([...server, ...CALL], cwd);
  expect(state.log).toEqual(["GET /api/stock/AX-7"]);
  expect(content[0].text).toMatch(new RegExp(`^All ran.*inStock\\W+${state.stock}`, "s"));
});

it("lets it do so over HTTP", async () => {
  const { state, handler } = warehouse();
  const server = start(["mcp", "--http", "--url", await serve(handler)]);
  await until(() => server.stdout.includes("\n"));
  const { content } = await inspector([server.stdout.trim(), "--transport", "http", ...CALL]);
  expect(state.log).toEqual(["GET /api/stock/AX-7"]);
  expect(content[0].text).toContain(`${state.stock}`);
  server.child.kill();
  await server.ended;
});
