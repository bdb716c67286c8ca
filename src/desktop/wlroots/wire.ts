import { resolve } from "node:path";
import fdpass, { type FdSocket } from "x11/lib/fdpass.js";
import { CommandError, messageOf, SetupError } from "../../runtime/errors.ts";
import { type Environment, HUNG_MS } from "../window-system.ts";

const DISPLAY = 1;
const REGISTRY = 2;

type Argument = number | string;
type Handler = (opcode: number, body: Buffer) => void;

export interface Global {
  name: number;
  face: string;
}

function encode(argument: Argument): Buffer {
  const size = typeof argument === "string" ? Buffer.byteLength(argument) + 1 : 0;
  const bytes = Buffer.alloc(4 + ((size + 3) & ~3));
  bytes.writeUInt32LE(typeof argument === "string" ? size : argument >>> 0);
  if (typeof argument === "string") bytes.write(argument, 4);
  return bytes;
}

function stringAt(body: Buffer, at: number): string {
  return body.toString("utf8", at + 4, at + 3 + body.readUInt32LE(at));
}

/** A client of the Wayland wire protocol. Objects are numbers, and requests and events go by their opcodes. */
export class Wire {
  globals: Global[] = [];
  onLost: () => void = (): void => {};
  readonly #socket: FdSocket;
  readonly #handlers = new Map<number, Handler>();
  readonly #waiting = new Set<(error: Error) => void>();
  readonly #freed: number[] = [];
  #lastId = REGISTRY;
  #unread: Buffer = Buffer.alloc(0);
  #unsent: Buffer[] = [];
  #ended: Error | undefined;

  private constructor(socket: FdSocket) {
    this.#socket = socket;
    socket.on("data", (bytes: Buffer) => this.#receive(bytes));
    socket.on("error", (error) => this.#end(error.message));
    socket.on("close", () => this.#end("the connection to the compositor has closed"));
    this.#handlers.set(DISPLAY, (opcode, body) => {
      if (opcode === 0) this.#end(`the compositor refused: ${stringAt(body, 8)}`);
      else if (this.#handlers.delete(body.readUInt32LE(0))) this.#freed.push(body.readUInt32LE(0));
    });
    this.#handlers.set(REGISTRY, (opcode, body) => {
      const name = body.readUInt32LE(0);
      this.globals =
        opcode === 0
          ? [...this.globals, { name, face: stringAt(body, 4) }]
          : this.globals.filter((one) => one.name !== name);
    });
  }

  static async open({ WAYLAND_DISPLAY = "", XDG_RUNTIME_DIR = "" }: Environment): Promise<Wire> {
    // Node cannot pass file descriptors by itself, and the X11 package has the way.
    const socket = fdpass.connect(resolve(XDG_RUNTIME_DIR, WAYLAND_DISPLAY));
    if (!socket)
      throw new SetupError("This Node cannot pass file descriptors, which Wayland needs. Run it without --permission");
    const wire = new Wire(socket);
    try {
      await wire.until((done) => socket.once("connect", done));
      wire.send(DISPLAY, 1, REGISTRY);
      await wire.sync();
      return wire;
    } catch (error) {
      wire.close();
      throw new SetupError(
        `The compositor at ${WAYLAND_DISPLAY} cannot be used (${messageOf(error)}). Check WAYLAND_DISPLAY and XDG_RUNTIME_DIR`,
      );
    }
  }

  has(face: string): boolean {
    return this.globals.some((global) => global.face === face);
  }

  /** The id for an object that the next request makes. */
  create(handler: Handler = (): void => {}): number {
    const id = this.#freed.pop() ?? ++this.#lastId;
    this.#handlers.set(id, handler);
    return id;
  }

  /** Binds the first version of a global. */
  bind(wanted: string | Global, handler?: Handler): number {
    const global = typeof wanted === "string" ? this.globals.find(({ face }) => face === wanted) : wanted;
    if (!global) throw new CommandError("unsupported", `this compositor lacks ${wanted}`);
    const id = this.create(handler);
    this.send(REGISTRY, 0, global.name, global.face, 1, id);
    return id;
  }

  /** Requests are held until something is waited for. */
  send(object: number, opcode: number, ...args: Argument[]): void {
    const body = args.map(encode);
    const size = body.reduce((sum, bytes) => sum + bytes.length, 8);
    this.#unsent.push(encode(object), encode((size << 16) | opcode), ...body);
  }

  /** Sends what is held, along with a file that one of those requests takes. The file is closed. */
  pass(file: number): Promise<void> {
    return this.until((done) => this.#socket.sendFds(this.#take(), [file], () => done()));
  }

  /** Resolves once the compositor has carried out every request so far. */
  sync(): Promise<void> {
    return this.until((done) =>
      this.send(
        DISPLAY,
        0,
        this.create(() => done()),
      ),
    );
  }

  until<T = void>(start: (done: (value: T) => void) => void): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#ended) return reject(this.#ended);
      const timer = setTimeout(
        () => setImmediate(fail, new CommandError("failed", "the compositor is not responding")),
        HUNG_MS * 2,
      );
      const fail = (error?: Error): void => {
        clearTimeout(timer);
        this.#waiting.delete(fail);
        reject(error);
      };
      this.#waiting.add(fail);
      start((value) => {
        resolve(value);
        fail();
      });
      if (this.#unsent.length) this.#socket.write(this.#take());
    });
  }

  close(): void {
    this.onLost = (): void => {};
    this.#end("the connection to the compositor has closed");
  }

  #take(): Buffer {
    const bytes = Buffer.concat(this.#unsent);
    this.#unsent = [];
    return bytes;
  }

  #receive(bytes: Buffer): void {
    let rest = Buffer.concat([this.#unread, bytes]);
    while (rest.length >= 8 && rest.length >= rest.readUInt16LE(6)) {
      const size = Math.max(8, rest.readUInt16LE(6));
      this.#handlers.get(rest.readUInt32LE(0))?.(rest.readUInt16LE(4), rest.subarray(8, size));
      rest = rest.subarray(size);
    }
    this.#unread = rest;
  }

  #end(why: string): void {
    if (this.#ended) return;
    this.#ended = new CommandError("failed", why);
    for (const fail of this.#waiting) fail(this.#ended);
    this.#socket.destroy();
    this.onLost();
  }
}

/** The time stamp that input events carry. */
export function stamp(): number {
  return Number(process.hrtime.bigint() / 1_000_000n);
}
