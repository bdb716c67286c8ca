import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { type WebSocket, WebSocketServer } from "ws";
import { show } from "../language/strings.ts";
import { SetupError } from "../runtime/errors.ts";
import { toOrigin } from "../runtime/policy.ts";
import { isAllowed, loopback, type Reply, TAKEN } from "./protocol.ts";

export interface RelayOptions {
  /** 0 takes any free one. */
  port: number;
  /** The origins whose pages may connect. By default those of this machine. */
  origins?: string[];
  log?(line: string): void;
}

export interface Relay {
  /** With the token. A tab connects to it with an Origin, as browsers do, and a driver without one. */
  url: string;
  close(): Promise<void>;
}

/** How long a message waits for a tab, which may be loading its next page. */
const TAB_WAIT_MS = 12_000;
const MAX_PAYLOAD = 32_000_000;
const NO_TAB = "no tab is connected. Give the app the URL that clx serve printed, and allow remote control there";

/** A message's id as JSON, which is how its reply is known. */
function idOf(text: string): string | undefined {
  try {
    const message = Object(JSON.parse(text));
    return message.event ? undefined : JSON.stringify(message.id ?? null);
  } catch {
    return "null";
  }
}

/** Joins one tab to one driver, and answers for the tab when it is not there. */
class Switchboard {
  #tab: WebSocket | undefined;
  #driver: WebSocket | undefined;
  #waiting: string[] = [];
  #unanswered: (string | undefined)[] = [];
  #timer: NodeJS.Timeout | undefined;
  readonly #log: (line: string) => void;

  constructor(log: (line: string) => void) {
    this.#log = log;
  }

  /** The first tab keeps its place, so that commands never move to another page in the middle of a run. */
  addTab(tab: WebSocket, origin: string): void {
    if (this.#tab) {
      tab.close(TAKEN, "another tab is connected");
      return;
    }
    this.#tab = tab;
    this.#log(`a tab connected from ${origin}`);
    tab.on("message", (data) => {
      const text = `${data}`;
      const id = idOf(text);
      const index = this.#unanswered.indexOf(id);
      if (index >= 0) this.#unanswered.splice(index, 1);
      // Anything else answers a driver that has gone.
      if (index >= 0 || !id) this.#driver?.send(text);
    });
    tab.on("close", () => {
      this.#tab = undefined;
      this.#log("the tab left");
      this.#fail(this.#unanswered.splice(0), "the tab closed or loaded another page before it answered");
    });
    for (const text of this.#takeWaiting()) this.#forward(text);
  }

  addDriver(driver: WebSocket): void {
    if (this.#driver?.readyState === driver.OPEN) {
      driver.close(TAKEN, "another program is driving the tab");
      return;
    }
    this.#dropDriver();
    this.#driver = driver;
    driver.on("message", (data) => this.#forward(`${data}`));
    driver.on("close", () => this.#driver === driver && this.#dropDriver());
  }

  #dropDriver(): void {
    if (this.#driver) this.#tab?.send('{"id":"driver left","stop":true}');
    this.#driver = undefined;
    this.#unanswered = [];
    this.#takeWaiting();
  }

  #forward(text: string): void {
    if (this.#tab) {
      this.#unanswered.push(idOf(text));
      this.#tab.send(text);
      return;
    }
    this.#waiting.push(text);
    this.#timer ??= setTimeout(() => this.#fail(this.#takeWaiting().map(idOf), NO_TAB), TAB_WAIT_MS);
  }

  #takeWaiting(): string[] {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#waiting.splice(0);
  }

  #fail(ids: (string | undefined)[], error: string): void {
    for (const id of ids)
      this.#driver?.send(
        JSON.stringify({ id: JSON.parse(id ?? "null"), ok: false, error, code: "closed" } satisfies Reply),
      );
  }
}

function refusal(
  { headers: { host = "", origin }, url = "" }: IncomingMessage,
  token: string,
  origins: string[],
): string | undefined {
  // A name that was pointed at this machine must not reach us.
  if (!/^(localhost|127\.0\.0\.1)(:\d+)?$/i.test(host)) return `the host ${show(host)} is not this machine`;
  if (origin !== undefined && !(URL.canParse(origin) && isAllowed(new URL(origin), origins)))
    return `the origin ${show(origin)} is not allowed; name it with --origins`;
  const given = Buffer.from(new URLSearchParams(url.split("?")[1]).get("token") ?? "");
  const right = given.length === token.length && timingSafeEqual(given, Buffer.from(token));
  return right ? undefined : "the token is missing or wrong; use the whole URL that clx serve printed";
}

/** The other end of `connectCommandSocket`, on loopback. */
export async function startRelay({ port, origins, log = (): void => {} }: RelayOptions): Promise<Relay> {
  const token = randomBytes(18).toString("base64url");
  const allowed = origins?.map(toOrigin) ?? loopback("http", "https");
  const board = new Switchboard(log);
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_PAYLOAD });
  const server = createServer((_request, response) => response.writeHead(426).end("This is a WebSocket server.\n"));
  let lastRefusal: string | undefined;
  server.on("upgrade", (request, socket, head) => {
    const refused = refusal(request, token, allowed);
    // A refused tab keeps trying.
    if (refused && refused !== lastRefusal) log(`refused a connection: ${refused}`);
    lastRefusal = refused;
    socket.on("error", () => socket.destroy());
    if (refused) socket.end("HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n", () => socket.destroy());
    else
      sockets.handleUpgrade(request, socket, head, (peer) => {
        const { origin } = request.headers;
        peer.on("error", (error) => log(`dropped a connection: ${error.message}`));
        if (origin) board.addTab(peer, origin);
        else board.addDriver(peer);
      });
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: NodeJS.ErrnoException) => {
    throw new SetupError(`cannot listen on port ${port} (${error.code}). Choose another with --port`);
  });
  return {
    url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}/ui?token=${token}`,
    async close(): Promise<void> {
      for (const peer of sockets.clients) peer.terminate();
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
