import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { CLX } from "../cli/clx.ts";

export async function connect(transport, options = {}, name = "test") {
  const client = new Client({ name, version: "1" }, options);
  await client.connect(transport);
  onTestFinished(() => client.close());
  const run = async (script, options) => {
    const result = await client.callTool({ name: "run", arguments: { script } }, options);
    return { ...result, text: result.content[0].text };
  };
  return { client, run };
}

export const overStdio = (args, env = {}) =>
  connect(new StdioClientTransport({ command: process.execPath, args: [CLX, "mcp", ...args], env }));
