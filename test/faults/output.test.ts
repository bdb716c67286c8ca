import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ask } from "../../src/cli/session/client.ts";
import { CLX, clx, folder, launch, start, until } from "../cli/clx.ts";
import { site } from "../cli/site.ts";
import { processesUnder } from "../session/processes.ts";
import { holdWatchdogs, hurried } from "./hurry.ts";

test("output that cannot be written is a failure, with its cause", async () => {
  const { ended } = launch(["sh", "-c", '"$0" "$1" check -e look > /dev/full', process.execPath, CLX]);
  expect(await ended).toMatchObject({ code: 1, stderr: expect.stringMatching(/cannot be written: ENOSPC/) });
});

test("a reader that stalls ends the run before memory does, with its keys let go", async () => {
  const [{ url, log }, temp] = [await site(), folder()];
  const script = `k d:x; r 0 { eval '"a".repeat(4e6)' }`;
  const run = start(["run", "-e", script, "--url", url, "--allow", "eval"], { env: { TMPDIR: temp } });
  run.child.stdout.pause();
  expect(await once(run.child, "exit")).toEqual([1, null]);
  await until(() => run.stderr.includes("64 MB of it have not been read"));
  expect(log).toEqual(["keydown", "keyup"]);
  await until(() => !processesUnder(temp).length);
});

test("a session drops a client that stalls, lets go of its keys, and serves the next", async () => {
  const [{ url, log }, temp] = [await site(), folder()];
  const env = { XDG_RUNTIME_DIR: temp, TMPDIR: temp };
  expect((await clx(["open", "--url", url, "--allow", "eval"], { env })).code).toBe(0);
  onTestFinished(() => clx(["close"], { env }).then(() => {}));
  const { child } = start(["run", "-e", `k d:x; r 0 { eval '"a".repeat(4e6)' }`], { env });
  onTestFinished(() => void child.kill("SIGKILL"));
  await until(() => log.length);
  child.kill("SIGSTOP");
  await until(() => log.length > 1);
  expect(log).toEqual(["keydown", "keyup"]);
  expect((await clx(["run", "-e", "read total"], { env })).stdout).toContain("42");
});

test("an MCP server whose client stops reading ends, with its keys let go", async () => {
  const [{ url, log }, temp] = [await site(), folder()];
  const run = start(["mcp", "--url", url], { env: { TMPDIR: temp } });
  const send = (id, method, params) =>
    run.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
  send(1, "initialize", { protocolVersion: "2024-11-05", capabilities: {}, clientInfo: { name: "old", version: "1" } });
  await until(() => run.stdout.includes("2024-11-05"));
  send(undefined, "notifications/initialized");
  run.child.stdin.write("not JSON\n");
  run.child.stdout.destroy();
  send(2, "tools/call", { name: "run", arguments: { script: "k d:x" } });
  expect((await run.ended).code).toBe(1);
  expect(log).toEqual(["keydown", "keyup"]);
  await until(() => !processesUnder(temp).length);
});

test("a session that hangs fails its client's command; one that is only busy shows signs of life", async () => {
  const temp = folder();
  const env = { XDG_RUNTIME_DIR: temp, TMPDIR: temp };
  expect((await clx(["open", "--url", (await site()).url], { env })).code).toBe(0);
  onTestFinished(() => clx(["close"], { env }).then(() => {}));
  const reach = () => connect(join(temp, `clx-${process.getuid()}`, "default.sock"));
  const busy = reach();
  busy.write('{"alive":true}\n');
  expect(`${await once(busy, "data")}`).toBe('{"alive":true}\n');
  busy.destroy();

  holdWatchdogs();
  const hung = createServer((socket) => socket.resume());
  await once(hung.listen(join(temp, "hung.sock")), "listening");
  onTestFinished(() => void hung.close());
  expect(await hurried(ask(connect(join(temp, "hung.sock")), { close: true }))).toMatch(/session is not responding/);
});
