import { createConnection, type DBusConnection, type Message } from "dbus-native";
import { type Environment, HUNG_MS } from "./window-system.ts";

const METHOD_CALL = 1;
const METHOD_ERROR = 3;
const SIGNAL = 4;
const WATCH_MS = 250;
export const DAEMON = { destination: "org.freedesktop.DBus", path: "/org/freedesktop/DBus" };
export const PROPERTIES = "org.freedesktop.DBus.Properties";

/** An object on a bus. On a direct connection it has no destination. */
export interface Address {
  destination?: string;
  path: string;
}

/** The other side is there, but has stopped answering. */
export class Unanswered extends Error {}

interface Pending {
  destination: string | undefined;
  resolve(value: never): void;
  reject(error: Error): void;
}

export function sessionAddress(env: Environment): string | undefined {
  return env.DBUS_SESSION_BUS_ADDRESS || (env.XDG_RUNTIME_DIR && `unix:path=${env.XDG_RUNTIME_DIR}/bus`);
}

/** A D-Bus connection made for thousands of pipelined calls: one watchdog serves them all. */
export class DBus {
  onSignal: (signal: Message) => void = (): void => {};
  onClose: () => void = (): void => {};
  /** A peer that had stopped answering is back. */
  onRecover: () => void = (): void => {};
  readonly #connection: DBusConnection;
  readonly #pending = new Map<number, Pending>();
  /** For each peer that owes answers, for how many rounds of the watchdog it has sent none. */
  readonly #silence = new Map<string | undefined, number>();
  /** The calls that were given up on. An answer to one shows that its peer is back. */
  readonly #overdue = new Map<number, string | undefined>();
  #watchdog: NodeJS.Timeout | undefined;
  #serial = 0;
  #ended: Error | undefined;

  /** Connects straight to one peer, with no daemon between. */
  constructor(address: string) {
    const busAddress = decodeURIComponent(address);
    this.#connection = createConnection({ busAddress, plainValues: true, authMethods: ["EXTERNAL"] });
    this.#connection.on("message", (message) => this.#receive(message));
    this.#connection.on("error", (error) => this.#end(error));
    this.#connection.on("end", () => this.#end(new Error("the connection closed")));
    this.#connection.on("close", () => this.#end(new Error("the connection closed")));
  }

  static async join(address: string): Promise<DBus> {
    const bus = new DBus(address);
    await bus.call(DAEMON, DAEMON.destination, "Hello").catch((error) => {
      bus.close();
      throw error;
    });
    return bus;
  }

  /** Gives the reply's one value, or all of them if there are several. */
  call<T>(
    { destination, path }: Address,
    face: string,
    member: string,
    signature?: string,
    body?: unknown[],
  ): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#ended) return reject(this.#ended);
      if (this.#overdue.size && [...this.#overdue.values()].includes(destination))
        return reject(new Unanswered("it does not answer"));
      const serial = ++this.#serial;
      this.#connection.message({
        type: METHOD_CALL,
        serial,
        destination,
        path,
        interface: face,
        member,
        signature,
        body,
      });
      this.#pending.set(serial, { destination, resolve, reject });
      this.#watchdog ??= setInterval(() => this.#watch(), WATCH_MS);
    });
  }

  get<T>(address: Address, face: string, property: string): Promise<T> {
    return this.call(address, PROPERTIES, "Get", "ss", [face, property]);
  }

  listen(rule: string): Promise<void> {
    return this.call(DAEMON, DAEMON.destination, "AddMatch", "s", [`type='signal',${rule}`]);
  }

  close(): void {
    this.onClose = (): void => {};
    this.#end(new Error("the connection closed"));
  }

  #receive(message: Message): void {
    if (message.type === SIGNAL) {
      this.onSignal(message);
      return;
    }
    const { replySerial = 0, body = [] } = message;
    const pending = this.#pending.get(replySerial);
    if (this.#overdue.delete(replySerial)) this.onRecover();
    if (!pending) return;
    this.#pending.delete(replySerial);
    this.#silence.delete(pending.destination);
    if (message.type === METHOD_ERROR) pending.reject(new Error(`${body[0] ?? message.errorName}`));
    else pending.resolve((body.length > 1 ? body : body[0]) as never);
  }

  /** Rounds are counted, not time, so that a stall of this process is not taken for the peer's. */
  #watch(): void {
    for (const peer of new Set([...this.#pending.values()].map((pending) => pending.destination))) {
      const rounds = (this.#silence.get(peer) ?? 0) + 1;
      this.#silence.set(peer, rounds);
      if (rounds * WATCH_MS < HUNG_MS) continue;
      this.#silence.delete(peer);
      const [first, ...rest] = [...this.#pending].filter(([, pending]) => pending.destination === peer);
      if (!first) continue;
      this.#overdue.set(first[0], peer);
      for (const [serial, { reject }] of [first, ...rest]) {
        this.#pending.delete(serial);
        reject(new Unanswered("it does not answer"));
      }
    }
    if (this.#pending.size) return;
    clearInterval(this.#watchdog);
    this.#watchdog = undefined;
  }

  #end(error: Error): void {
    if (this.#ended) return;
    this.#ended = error;
    clearInterval(this.#watchdog);
    this.#connection.stream.destroy();
    for (const { reject } of this.#pending.values()) reject(error);
    this.#pending.clear();
    this.onClose();
  }
}
