import { importPeer, PEER_ENV } from "./peers.ts";

const SDK = "@modelcontextprotocol/sdk@1.32.3";

interface Client {
  connect(transport: unknown): Promise<void>;
  callTool(call: { name: string; arguments: object }): Promise<{ isError?: boolean; content: { text?: string }[] }>;
  listTools(): Promise<{ tools: { name: string; description?: string; inputSchema: object }[] }>;
  close(): Promise<void>;
}

export interface McpPeer {
  /** The text of a tool's result. Throws if the tool fails. */
  call(tool: string, args?: object): Promise<string>;
  /** The tool definitions, as a model is sent them. */
  schema(): Promise<string>;
  close(): Promise<void>;
}

/** Starts an MCP server, and connects to it over stdio with the official client. */
export async function startMcp(
  command: string,
  args: string[],
  options: { env?: Record<string, string>; cwd?: string } = {},
): Promise<McpPeer> {
  const { Client } = await importPeer<{ Client: new (info: object) => Client }>(
    SDK,
    "@modelcontextprotocol/sdk/client/index.js",
  );
  const { StdioClientTransport } = await importPeer<{ StdioClientTransport: new (server: object) => unknown }>(
    SDK,
    "@modelcontextprotocol/sdk/client/stdio.js",
  );
  const client = new Client({ name: "bench", version: "0" });
  await client.connect(
    new StdioClientTransport({
      command,
      args,
      cwd: options.cwd,
      env: { ...PEER_ENV, ...options.env },
      stderr: "ignore",
    }),
  );
  return {
    async call(name: string, input: object = {}): Promise<string> {
      const { isError, content } = await client.callTool({ name, arguments: input });
      const text = content.map((part) => part.text ?? "").join("\n");
      if (isError) throw new Error(`${name}: ${text}`);
      return text;
    },
    async schema(): Promise<string> {
      const { tools } = await client.listTools();
      return JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })));
    },
    close: (): Promise<void> => client.close(),
  };
}
