import { createHash, randomUUID, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from "@modelcontextprotocol/node";
import {
  createMcpHandler,
  DEFAULT_MAX_REQUEST_BODY_SIZE,
  isLegacyRequest,
  type McpServer,
  WebStandardStreamableHTTPServerTransport as Transport,
} from "@modelcontextprotocol/server";
import { messageOf, SetupError } from "../runtime/errors.ts";

export interface HttpOptions {
  /** 0 picks a free one. */
  port: number;
  token: string;
}

/** Few clients say goodbye, so the session that has been silent longest makes room. */
const MAX_SESSIONS = 100;

function refusal(status: number, message: string): Response {
  return Response.json({ jsonrpc: "2.0", id: null, error: { code: -32000, message } }, { status });
}

function sameToken(given: string, token: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(token));
}

/** The protocol's revisions of 2025 cancel by a second request, which only a session can match to the first. */
function sessionsOf(newServer: () => McpServer): { fetch(request: Request): Promise<Response>; close(): unknown } {
  const sessions = new Map<string, Transport>();
  return {
    async fetch(request: Request): Promise<Response> {
      const id = request.headers.get("mcp-session-id");
      if (id !== null) {
        const known = sessions.get(id);
        if (!known) return refusal(404, "This session has ended. Connect again");
        sessions.delete(id);
        sessions.set(id, known);
        return known.handleRequest(request);
      }
      const transport: Transport = new Transport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id: string): void => void sessions.set(id, transport),
        onsessionclosed: (id: string): void => void sessions.delete(id),
      });
      for (const [oldest, other] of [...sessions].slice(0, -MAX_SESSIONS)) {
        sessions.delete(oldest);
        await other.close();
      }
      await newServer().connect(transport);
      return transport.handleRequest(request);
    },
    close: (): unknown => Promise.all([...sessions.values()].map((transport) => transport.close())),
  };
}

/** Serves streamable HTTP on loopback. The token is in the URL, or is sent as a bearer token. */
export async function serveHttp(
  newServer: () => McpServer,
  { port, token }: HttpOptions,
): Promise<{ url: string; close(): Promise<void> }> {
  const sessions = sessionsOf(newServer);
  const sessionless = createMcpHandler(newServer, { legacy: "reject" });
  const handle = toNodeHandler({
    async fetch(request: Request): Promise<Response> {
      const { pathname, searchParams } = new URL(request.url);
      const given = [searchParams.get("token"), request.headers.get("authorization")?.replace(/^Bearer /i, "")];
      if (pathname !== "/mcp") return refusal(404, "The endpoint is /mcp");
      // A 401 would send clients off to look for an OAuth server.
      if (!given.some((each) => each && sameToken(each, token)))
        return refusal(403, "The token is missing or wrong. Use the whole URL that clx mcp printed");
      return ((await isLegacyRequest(request)) ? sessions : sessionless).fetch(request);
    },
  });
  const guards = [localhostHostValidation(), localhostOriginValidation()];
  const server = createServer((request, response) => {
    if (!guards.every((passes) => passes(request, response))) return;
    const answer = (): void => void handle(request, response);
    // The SDK refuses such a request and hangs up, and a client that is still sending would never read why.
    if (Number(request.headers["content-length"]) > DEFAULT_MAX_REQUEST_BODY_SIZE) request.resume().once("end", answer);
    else answer();
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: NodeJS.ErrnoException) => {
    const reason = error.code === "EADDRINUSE" ? "is in use" : `cannot be used (${messageOf(error)})`;
    throw new SetupError(`port ${port} ${reason}. Give another, or 0 for a free one`);
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp?token=${encodeURIComponent(token)}`,
    async close(): Promise<void> {
      await Promise.all([sessions.close(), sessionless.close()]);
      server.close().closeAllConnections();
    },
  };
}
