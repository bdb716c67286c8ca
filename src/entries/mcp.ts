import { randomBytes } from "node:crypto";
import type { McpServer } from "@modelcontextprotocol/server";
import { createServer } from "../mcp/server.ts";
import { SharedSurface } from "../mcp/shared-surface.ts";
import { overStdio } from "../mcp/stdio.ts";
import type { Bus, Offer } from "../runtime/bus.ts";
import { VERSION } from "./node/version.ts";

/** A bus, or how to open one at the first call and what it will then offer. */
export type McpSource = Bus | { open(): Promise<Bus>; offer: Offer };

export interface McpOptions {
  /** Serve streamable HTTP on this port of 127.0.0.1, in place of stdio. 0 picks a free one. */
  port?: number;
  /** What HTTP clients must send. By default a random one. */
  token?: string;
}

export interface McpService {
  /** Over HTTP: the endpoint, with its token. */
  url?: string;
  /** Over stdio: resolves with the cause if the server stops reading. */
  failed?: Promise<Error>;
  /** Ends what is running, and lets go of what is held. */
  stop(): Promise<void>;
  /** Ends the server, and closes the bus. */
  close(): Promise<void>;
}

/** Serves a bus to MCP clients, as one tool that takes statements. */
export async function serveMcp(source: McpSource, { port, token }: McpOptions = {}): Promise<McpService> {
  let given = false;
  const onlyOnce = async (): Promise<Bus> => {
    if (given) throw new Error("the browser has closed");
    given = true;
    return source as Bus;
  };
  const { open, offer } = "open" in source ? source : { open: onlyOnce, offer: source.offer() };
  const surface = new SharedSurface(open);
  const newServer = (): McpServer => createServer({ surface, offer, version: VERSION });
  const served: Omit<McpService, "stop"> =
    port === undefined
      ? overStdio(newServer)
      : await (await import("../mcp/http.ts")).serveHttp(newServer, {
          port,
          token: token || randomBytes(24).toString("base64url"),
        });
  return {
    url: served.url,
    failed: served.failed,
    stop: (): Promise<void> => surface.stop(),
    async close(): Promise<void> {
      await served.close();
      await surface.close();
      if (!("open" in source)) await source.close();
    },
  };
}
