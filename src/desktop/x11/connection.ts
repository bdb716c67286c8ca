import { existsSync } from "node:fs";
import x11, { type Client, type Requests } from "x11";
import type { Point } from "../../elements/geometry.ts";
import { onAbort } from "../../runtime/clock.ts";
import { CommandError, messageOf, SetupError } from "../../runtime/errors.ts";
import { Watchdog } from "../../runtime/watchdog.ts";
import { type Environment, HUNG_MS } from "../window-system.ts";

export const CORE_KEYBOARD = 0x100;
export const FAKE = { keyDown: 2, keyUp: 3, buttonDown: 4, buttonUp: 5, motion: 6 } as const;
const MAX_PROPERTY_WORDS = 4096;
/** More fake events than are ever on their way at once. */
const REMEMBERED = 1 << 14;

function stampOf(seq: number, type: number, detail: number): number {
  return seq * 0x10000 + type * 0x100 + (type === FAKE.motion ? 0 : detail);
}

export interface XEvent {
  name?: string;
  type: number;
  /** The number of our last request that the server had begun when this happened. */
  seq: number;
  requestor?: number;
  state?: number;
  wid?: number;
  atom?: number;
  detail?: number;
  sourceId?: number;
  message_type?: number;
  data?: number[];
}

export type Xkb = Requests<"GetState" | "LatchLockState" | "SelectEvents"> & { majorOpcode: number };

/** One connection to an X server. Requests are written in batches, and answers are promises. */
export class Connection {
  readonly client: Client;
  root: number = 0;
  depth: number = 0;
  xkb!: Xkb;
  onLost: () => void = (): void => {};
  readonly #ready: Promise<void>;
  readonly #waiting = new Set<(error: Error) => void>();
  readonly #faked = new Float64Array(REMEMBERED);
  #xtest!: Requests<"FakeInput">;
  #ended: Error | undefined;
  readonly #watchdog: Watchdog;

  private constructor(display: string, limitMs: number) {
    this.#watchdog = new Watchdog({
      limitMs,
      owes: (): boolean => this.#waiting.size > 0,
      giveUp: (): void => this.#failAll(new CommandError("failed", "the display is not responding")),
    });
    let connected: (error: Error | undefined, value?: undefined) => void = () => {};
    this.#ready = this.ask((done) => {
      connected = done;
    });
    this.client = x11.createClient({ display, bufferRequests: true }, (error, given) => {
      const screen = given?.screen[Number(this.client.screenNum)];
      this.root = screen?.root ?? 0;
      this.depth = screen?.root_depth ?? 0;
      connected(error);
    });
    // The package shares one cache of atoms among all connections, but each server numbers its own.
    this.client.on("connect", () => {
      this.client.atoms = {};
    });
    this.client.on("end", () => this.#end());
    // A protocol error has a number. It is about a window that has just gone, and its request has been told.
    this.client.on("error", (error) => typeof error.error === "number" || this.#end(error));
  }

  /** `limitMs` is how long the server may leave a request unanswered. */
  static async open({ DISPLAY = "" }: Environment, limitMs: number = HUNG_MS * 2): Promise<Connection> {
    const local = /^:(\d+)/.exec(DISPLAY)?.[1];
    let connection: Connection | undefined;
    try {
      if (local && !existsSync(`/tmp/.X11-unix/X${local}`)) throw new Error("no X server runs there");
      connection = new Connection(DISPLAY, limitMs);
      await connection.#ready;
      connection.#xtest = await connection.extension("xtest");
      connection.xkb = await connection.extension("xkb");
      return connection;
    } catch (error) {
      connection?.close();
      throw new SetupError(
        `The display ${DISPLAY} cannot be used (${messageOf(error).trim()}). Check DISPLAY and XAUTHORITY`,
      );
    }
  }

  /** The answer to the request that `send` makes with the callback that it is given. */
  ask<T>(send: (done: (error: Error | undefined, value?: T) => void) => void): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#ended) return reject(this.#ended);
      this.#waiting.add(reject);
      this.#watchdog.asked();
      send((error, value) => {
        this.#watchdog.heard();
        this.#waiting.delete(reject);
        if (error) reject(error);
        else resolve(value as T);
        return true;
      });
    });
  }

  extension<T>(name: string): Promise<T> {
    return this.ask<T>((done) => this.client.require(name, done)).catch((error) => {
      throw new Error(`${name}: ${messageOf(error)}`);
    });
  }

  /** Sends a request that the package lacks. The reply is given from its ninth byte on. */
  request(bytes: Buffer, reply?: (error: Error | undefined, body?: Buffer) => void): void {
    const { client } = this;
    bytes.writeUInt16LE(bytes.length / 4, 2);
    client.seq_num++;
    if (reply) client.replies[client.seq_num] = [(body: Buffer): Buffer => Buffer.from(body), reply];
    client.pack_stream.put(bytes);
    client.pack_stream.submit(!!reply);
  }

  fake(type: number, detail: number, x: number = 0, y: number = 0): void {
    this.#xtest.FakeInput(type, detail, 0, type === FAKE.motion && !detail ? this.root : 0, x, y);
    this.#faked[this.client.seq_num % REMEMBERED] = stampOf(this.client.seq_num, type, detail);
  }

  /**
   * Says, once, whether a raw event is the one that a `fake` of ours made. Its device does not tell: a person on VNC
   * types through XTEST too. But the server makes the event while it carries out the request, and numbers it so.
   */
  claim(seq: number, type: number, detail: number): boolean {
    const ours = this.#faked[seq % REMEMBERED] === stampOf(seq, type, detail);
    if (ours) this.#faked[seq % REMEMBERED] = 0;
    return ours;
  }

  get ended(): boolean {
    return !!this.#ended;
  }

  async pointer(): Promise<Point> {
    const at = await this.ask<{ rootX: number; rootY: number }>((done) => this.client.QueryPointer(this.root, done));
    return { x: at.rootX, y: at.rootY };
  }

  /** The window that has the keyboard. The answer also shows that every earlier request has been carried out. */
  async focus(): Promise<number> {
    return (await this.ask<{ focus: number }>((done) => this.client.GetInputFocus(done))).focus;
  }

  atom(name: string): Promise<number> {
    return this.ask((done) => this.client.InternAtom(false, name, done));
  }

  async property(window: number, atom: number): Promise<Buffer> {
    const get = this.ask<{ data: Buffer }>((done) =>
      this.client.GetProperty(0, window, atom, 0, 0, MAX_PROPERTY_WORDS, done),
    );
    return (await get).data;
  }

  async numbers(window: number, atom: number): Promise<number[]> {
    const data = await this.property(window, atom);
    return Array.from({ length: data.length >> 2 }, (_, index) => data.readUInt32LE(index * 4));
  }

  onEvent(listener: (event: XEvent) => void): () => void {
    this.client.on("event", listener);
    return (): void => void this.client.off("event", listener);
  }

  /** Says whether the event came in time. */
  event(wanted: (event: XEvent) => boolean, ms: number, signal?: AbortSignal): Promise<boolean> {
    const stops: (() => void)[] = [];
    return new Promise<boolean>((resolve) => {
      // After a stall of this process, timers fire before the answer that is waiting has been read.
      const timer = setTimeout(() => setImmediate(resolve, false), ms).unref();
      stops.push(
        () => clearTimeout(timer),
        this.onEvent((event) => wanted(event) && resolve(true)),
        onAbort(signal, () => resolve(false)),
      );
      this.client.pack_stream.flush();
    }).finally(() => {
      for (const stop of stops) stop();
    });
  }

  close(): void {
    this.onLost = (): void => {};
    this.#end();
  }

  #failAll(error: Error): void {
    for (const reject of this.#waiting) reject(error);
    this.#waiting.clear();
  }

  #end(cause?: Error): void {
    if (this.#ended) return;
    this.#ended = new CommandError("failed", cause?.message ?? "the connection to the display has closed");
    this.#watchdog.stop();
    this.#failAll(this.#ended);
    this.client.stream?.destroy();
    this.onLost();
  }
}
