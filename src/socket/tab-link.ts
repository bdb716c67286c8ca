import { once } from "node:events";
import { WebSocket } from "ws";
import { CommandError, messageOf, SetupError } from "../runtime/errors.ts";
import { Listeners } from "../runtime/events.ts";
import { Watchdog } from "../runtime/watchdog.ts";
import { type Message, type Reply, STOPPED } from "./protocol.ts";

/** Long, since an app's own `confirm()` holds its page up until the person answers. */
const SILENT_MS = 60_000;
const GOODBYE_MS = 1000;

/** A driver's connection to `clx serve`: one reply for each message. */
export class TabLink {
  /** Hear of the person's stopping the tab, or the connection's end. */
  readonly interrupted: Listeners<(why: string) => void> = new Listeners();
  readonly #socket: WebSocket;
  readonly #pending = new Map<unknown, (reply: Reply) => void>();
  /** So that a late reply to an earlier driver is never taken for ours. */
  readonly #prefix = crypto.randomUUID().slice(0, 8);
  readonly #watchdog = new Watchdog({
    limitMs: SILENT_MS,
    owes: (): boolean => this.#pending.size > 0,
    nudge: (): void => void this.send({ inspect: { offer: true } }),
    giveUp: (): void => {
      this.#end("the tab or clx serve is not responding");
      // When the tab comes back, it is told that its driver has left.
      this.#socket.terminate();
    },
  });
  #sent = 0;
  #ended: string | undefined;

  private constructor(socket: WebSocket) {
    this.#socket = socket;
    socket.on("error", () => {});
    socket.on("message", (data) => this.#take(`${data}`));
    socket.on("close", (_code, reason) => this.#end(`${reason}` || "the connection to clx serve closed"));
  }

  static async open(url: string): Promise<TabLink> {
    if (!/^wss?:\/\//i.test(url) || !URL.canParse(url))
      throw new SetupError("--tab takes the URL that clx serve printed, such as ws://127.0.0.1:9229/ui?token=…");
    const socket = new WebSocket(url, { handshakeTimeout: 5000 });
    const link = new TabLink(socket);
    await once(socket, "open").catch((error) => {
      const fix = /403/.test(error.message) ? "Use the whole URL that it printed, with the token" : "Start it";
      throw new SetupError(`cannot connect to clx serve at ${new URL(url).origin} (${messageOf(error)}). ${fix}`);
    });
    return link;
  }

  send(message: Message): Promise<Reply> {
    const id = `${this.#prefix}-${++this.#sent}`;
    if (this.#ended) return Promise.resolve({ id, ok: false, error: this.#ended, code: "closed" });
    this.#socket.send(JSON.stringify({ id, ...message }));
    this.#watchdog.asked();
    return new Promise<Reply>((resolve) => this.#pending.set(id, resolve)).finally(() => this.#pending.delete(id));
  }

  async inspect<T>(inspect: Message["inspect"]): Promise<T> {
    const reply = await this.send({ inspect });
    // A page that is loading has answered nothing, and a question is safe to ask again.
    return valueIn(
      reply.code === "closed" && /before it answered/.test(`${reply.error}`) ? await this.send({ inspect }) : reply,
    ) as T;
  }

  close(): void {
    this.#ended ??= "the bus is closed";
    this.#socket.close();
    // A server that hangs never answers the goodbye.
    setTimeout(() => this.#socket.terminate(), GOODBYE_MS).unref();
  }

  #end(why: string): void {
    if (!this.#ended) this.#interrupt(why);
    this.#ended ??= why;
    this.#watchdog.stop();
    for (const [id, settle] of this.#pending) settle({ id, ok: false, error: this.#ended, code: "closed" });
  }

  #interrupt(why: string): void {
    for (const listener of this.interrupted) listener(why);
  }

  #take(text: string): void {
    this.#watchdog.heard();
    if (text === STOPPED) this.#interrupt("the person stopped it in the tab");
    try {
      const reply = JSON.parse(text);
      this.#pending.get(reply.id)?.(reply);
    } catch {
      // What cannot be read answers nothing.
    }
  }
}

/** A reply's value. Throws its failure. */
export function valueIn({ ok, value, error, code = "failed" }: Reply): unknown {
  if (!ok) throw new CommandError(code === "closed" ? "failed" : code, `${error}`);
  return value;
}
