import { once } from "node:events";
import { messageOf, SetupError } from "../runtime/errors.ts";
import type { Transport } from "./cdp.ts";

const CONNECT_MS = 10_000;
const GOODBYE_MS = 1000;

async function socketUrl(endpoint: string): Promise<string> {
  if (/^wss?:/.test(endpoint)) return endpoint;
  const base = /^\d+$/.test(endpoint)
    ? `http://127.0.0.1:${endpoint}`
    : /^https?:/.test(endpoint)
      ? endpoint
      : `http://${endpoint}`;
  const response = await fetch(new URL("/json/version", base), { signal: AbortSignal.timeout(CONNECT_MS) });
  return ((await response.json()) as { webSocketDebuggerUrl: string }).webSocketDebuggerUrl;
}

/** Connects to a browser that is already running. Closing the connection leaves it running. */
export async function attach(endpoint: string): Promise<Transport> {
  const { WebSocket } = await import("ws");
  try {
    const socket = new WebSocket(await socketUrl(endpoint), {
      perMessageDeflate: false,
      handshakeTimeout: CONNECT_MS,
      maxPayload: 2 ** 28,
    });
    await once(socket, "open");
    socket.on("error", () => socket.terminate());
    return {
      send: (message: string): void => socket.send(message),
      listen(onMessage: (message: string) => void, onClose: () => void): void {
        socket.on("message", (data) => onMessage(data.toString())).on("close", onClose);
      },
      async close(): Promise<void> {
        socket.close();
        // A browser that hangs never answers the goodbye.
        setTimeout(() => socket.terminate(), GOODBYE_MS).unref();
      },
    };
  } catch (error) {
    // A remote browser's address often holds its key in the query.
    throw new SetupError(
      `No browser answers at ${endpoint.split("?")[0]} (${messageOf(error)}). Start one with --remote-debugging-port and a --user-data-dir of its own`,
    );
  }
}
