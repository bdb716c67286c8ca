import { type CallToolResult, CLIENT_INFO_META_KEY, McpServer, type ServerContext } from "@modelcontextprotocol/server";
import { z } from "zod";
import { oneLine } from "../agent/feedback.ts";
import { toolDescriptions } from "../agent/prompt.ts";
import type { Offer } from "../runtime/bus.ts";
import { abortWith } from "../runtime/clock.ts";
import type { BusEvent } from "../runtime/events.ts";
import type { SharedSurface } from "./shared-surface.ts";

export interface ServerParts {
  surface: SharedSurface;
  offer: Offer;
  version: string;
}

/** A loop may start thousands of statements a second. */
const PROGRESS_GAP_MS = 100;
/** Clients that give up on a silent call hear this often from a long wait. */
const HEARTBEAT_MS = 5000;

/** Tells the client which statement is running, if it has asked. */
function progressOf({ mcpReq }: ServerContext): { onEvent(event: BusEvent): void; end(): void } | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  let message = "waiting to start";
  let timer: NodeJS.Timeout;
  let due = Infinity;
  const sendIn = (ms: number): void => {
    if (performance.now() + ms >= due) return;
    due = performance.now() + ms;
    clearTimeout(timer);
    timer = setTimeout(() => {
      const params = { progressToken, progress: ++progress, message };
      mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
      due = Infinity;
      sendIn(HEARTBEAT_MS);
    }, ms);
  };
  sendIn(HEARTBEAT_MS);
  return {
    onEvent(event: BusEvent): void {
      if (event.type !== "start" || event.channel) return;
      message = oneLine(event.source, 120);
      sendIn(PROGRESS_GAP_MS);
    },
    end(): void {
      due = -Infinity;
      clearTimeout(timer);
    },
  };
}

async function call(surface: SharedSurface, script: string, context: ServerContext): Promise<CallToolResult> {
  const { sessionId, mcpReq, http } = context;
  // The protocol's later revisions have no sessions, and only its name tells a client.
  const caller =
    sessionId ?? JSON.stringify((mcpReq.envelope as Record<string, unknown>)?.[CLIENT_INFO_META_KEY] ?? "");
  const cancel = new AbortController();
  const unlink = abortWith(cancel, mcpReq.signal, http?.req?.signal);
  const progress = progressOf(context);
  try {
    const { ok, text, images } = await surface.call({ script, caller, signal: cancel.signal, ...progress });
    const pictures = images.map(({ mediaType, data }) => ({ type: "image" as const, mimeType: mediaType, data }));
    return { content: [{ type: "text", text }, ...pictures], ...(!ok && { isError: true }) };
  } finally {
    progress?.end();
    unlink();
  }
}

/** One connection's server. The language is in the tool's definition, since many clients drop a server's instructions. */
export function createServer({ surface, offer, version }: ServerParts): McpServer {
  const server = new McpServer({ name: "clx", version });
  const about = toolDescriptions(offer);
  server.registerTool(
    "run",
    { description: about.tool, inputSchema: z.object({ script: z.string().describe(about.script) }) },
    ({ script }, context): Promise<CallToolResult> => call(surface, script, context),
  );
  return server;
}
