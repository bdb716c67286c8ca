import { show } from "../language/strings.ts";
import { commandBus, type PageBus } from "../page/page-bus.ts";
import { onAbort } from "../runtime/clock.ts";
import { SetupError } from "../runtime/errors.ts";
import { answer, parseMessage } from "./answer.ts";
import { isAllowed, loopback, type Message, STOPPED, TAKEN } from "./protocol.ts";

export interface SocketStatus {
  state: "connecting" | "open" | "waiting" | "closed";
  /** While `waiting`: why, and for how long. */
  reason?: string;
  retryInMs?: number;
}

export interface SocketOptions {
  bus?: PageBus;
  /** The URLs that may be connected to, such as `wss://ops.example.com/ui` or `ws://localhost:*`. Default: this machine. */
  allow?: string[];
  onStatus?(status: SocketStatus): void;
}

export interface CommandSocket {
  readonly status: SocketStatus;
  /** Disconnects for good, and stops what the peer was running. */
  close(): void;
}

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 10_000;
/** A connection that lasts this long starts the back-off afresh. */
const STABLE_MS = 1000;

/** Answers one connection's messages until the signal aborts, which also ends all that the peer started. */
function serve(socket: WebSocket, bus: PageBus, signal: AbortSignal): void {
  let unwatch: (() => void) | undefined;
  let commanded = false;
  const send = (text: string): void => {
    if (socket.readyState === WebSocket.OPEN) socket.send(text);
  };
  const read = (data: unknown): Message => {
    const message = parseMessage(data);
    commanded = !message.stop && (commanded || !message.inspect);
    if (message.stop || message.inspect) unwatch?.();
    // A driver that is waiting for its model has nothing running here, yet must hear of the person's Esc.
    if (message.inspect) unwatch = onAbort(bus.stopSignal, () => send(STOPPED));
    return message;
  };
  socket.onmessage = ({ data }: MessageEvent): void => void answer(bus, () => read(data), signal).then(send);
  onAbort(signal, () => {
    unwatch?.();
    const { channels, held } = bus.active;
    if (commanded && channels.length + held.length) void bus.stop();
  });
}

/** Lets the server at `url` run commands in this page. Call it only once the person has opted in. */
export function connectCommandSocket(url: string, options: SocketOptions = {}): CommandSocket {
  const { bus = commandBus, allow = loopback("ws", "wss"), onStatus } = options;
  if (!/^wss?:\/\/[^#]+$/i.test(url) || !URL.canParse(url))
    throw new SetupError(
      `${show(url.replace(/\?.*/s, ""))} is not a WebSocket URL. Write one as ws://localhost:9229/ui`,
    );
  const address = new URL(url);
  if (!isAllowed(address, allow))
    throw new SetupError(`${address.origin}${address.pathname} is not allowed. This app allows: ${allow.join(", ")}`);
  let status: SocketStatus;
  let socket: WebSocket;
  let connection: AbortController;
  let timer: ReturnType<typeof setTimeout>;
  let failures = 0;
  const report = (next: SocketStatus): void => {
    status = next;
    onStatus?.(next);
  };
  const connect = (): void => {
    let openedAt = Infinity;
    connection = new AbortController();
    socket = new WebSocket(url);
    serve(socket, bus, connection.signal);
    socket.onopen = (): void => {
      openedAt = performance.now();
      report({ state: "open" });
    };
    socket.onclose = ({ code }: CloseEvent): void => {
      connection.abort();
      if (performance.now() - openedAt > STABLE_MS) failures = 0;
      const retryInMs = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** failures++);
      const lost =
        openedAt === Infinity
          ? "the server is not running, or refused the token or this origin"
          : "the connection closed";
      timer = setTimeout(connect, retryInMs);
      report({ state: "waiting", reason: code === TAKEN ? "another tab is connected" : lost, retryInMs });
    };
  };
  bus.watchEscape();
  connect();
  report({ state: "connecting" });
  return {
    get status(): SocketStatus {
      return status;
    },
    close(): void {
      clearTimeout(timer);
      socket.onopen = socket.onclose = socket.onmessage = null;
      connection.abort();
      socket.close();
      report({ state: "closed" });
    },
  };
}
