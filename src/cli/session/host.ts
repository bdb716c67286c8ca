import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer, type Server, type Socket } from "node:net";
import { PassThrough } from "node:stream";
import { VERSION } from "../../entries/node/version.ts";
import type { Bus } from "../../runtime/bus.ts";
import { abortWith, onAbort } from "../../runtime/clock.ts";
import { messageOf, SetupError } from "../../runtime/errors.ts";
import type { BusEvent } from "../../runtime/events.ts";
import { takingTurns } from "../../runtime/in-turn.ts";
import { EXIT } from "../exit.ts";
import { redirectOutput, type Sink, tell } from "../output.ts";
import { Reporter } from "../reporter.ts";
import { addressOf, wordsFor } from "./address.ts";
import { reach } from "./client.ts";
import { perform } from "./jobs.ts";
import { type Ended, receive, send, type ToSession } from "./wire.ts";

type Request = Extract<ToSession, { job: unknown }>;

export interface SessionSettings {
  /** It ends after this long without a command. 0 is never. */
  idleMs: number;
  /** Where pictures go. */
  out?: string;
}

const MAX_NEWS = 50;

function sinkOf(socket: Socket): Sink {
  const to =
    (name: keyof Sink) =>
    (text: string | undefined): void =>
      send(socket, { to: name, text });
  return { stdout: to("stdout"), stderr: to("stderr"), status: to("status") };
}

function end(socket: Socket, ended: Ended, error?: string): void {
  if (error) send(socket, { to: "stderr", text: `error: ${error}\n` });
  send(socket, { ended });
  socket.end();
}

/** Takes a session's name. Its socket is the lock, so two that start at once cannot both have it. */
async function listen(name: string): Promise<Server> {
  const { session, flag } = wordsFor(name);
  const taken = new SetupError(`${session} is open already. Use it, end it with clx close${flag}, or name another`);
  const other = await reach(name);
  if (typeof other !== "string") {
    other.destroy();
    throw taken;
  }
  // A client that has been interrupted ends its side, and waits to hear that its work has stopped.
  const server = createServer({ allowHalfOpen: true });
  await once(server.listen(addressOf(name)), "listening").catch((error: NodeJS.ErrnoException) => {
    throw error.code === "EADDRINUSE" ? taken : new SetupError(`${session} cannot listen: ${error.message}`);
  });
  if (process.platform !== "win32") chmodSync(addressOf(name), 0o600);
  return server;
}

/** Holds a bus, and runs its clients' commands on it, one at a time. */
export class SessionHost {
  readonly #server: Server;
  readonly #opening: Promise<Bus>;
  readonly #settings: SessionSettings;
  readonly #inTurn = takingTurns();
  readonly #over = new AbortController();
  readonly #sockets = new Set<Socket>();
  readonly #closers: Socket[] = [];
  /** What has happened with no client there to be told. */
  #news: BusEvent[] = [];
  #jobs = 0;
  #idle: NodeJS.Timeout | undefined;

  static async start(name: string, settings: SessionSettings, open: () => Promise<Bus>): Promise<SessionHost> {
    const host = new SessionHost(await listen(name), settings, open());
    await host.#opening.catch(async (error) => {
      await host.close().catch(() => {});
      throw error;
    });
    return host;
  }

  private constructor(server: Server, settings: SessionSettings, opening: Promise<Bus>) {
    this.#server = server.on("connection", (socket) => this.#accept(socket));
    this.#settings = settings;
    this.#opening = opening.then((bus) => {
      bus.on((event) => this.#note(event));
      this.#rest();
      return bus;
    });
  }

  /** Aborts when a client has asked it to close, it has been idle too long, or its surface has gone. */
  get over(): AbortSignal {
    return this.#over.signal;
  }

  async stop(): Promise<void> {
    this.#over.abort();
    await (await this.#opening).stop();
  }

  /** The name is given up only once the surface has closed, so that the next session finds its profile free. */
  async close(): Promise<void> {
    let error: string | undefined;
    try {
      await this.stop();
      await this.#inTurn(async () => (await this.#opening).close());
    } catch (thrown) {
      error = messageOf(thrown);
    }
    clearTimeout(this.#idle);
    this.#server.close();
    for (const socket of this.#closers) end(socket, { code: error ? EXIT.failed : EXIT.ok }, error);
    for (const socket of this.#sockets) socket.destroySoon();
  }

  #note(event: BusEvent): void {
    if (event.type === "surface" && event.kind === "closed") this.#over.abort();
    const matters = event.type === "surface" || (event.type === "result" && !event.depth);
    if (matters && !this.#jobs && this.#news.push(event) > MAX_NEWS) this.#news.shift();
  }

  #rest(): void {
    clearTimeout(this.#idle);
    const { idleMs } = this.#settings;
    if (!this.#jobs && idleMs) this.#idle = setTimeout(() => this.#over.abort(), idleMs);
  }

  #accept(socket: Socket): void {
    const gone = new AbortController();
    const input = new PassThrough({ objectMode: true }).on("error", () => {});
    let asked = false;
    this.#sockets.add(socket);
    socket.on("end", () => (asked ? gone.abort() : socket.end()));
    socket.on("close", () => {
      gone.abort();
      this.#sockets.delete(socket);
    });
    receive<ToSession>(socket, (message) => {
      asked = true;
      if ("job" in message) void this.#serve(socket, message, input, gone);
      else if ("input" in message) input.write(message.input);
      else if ("alive" in message) send(socket, message);
      else if ("close" in message) this.#closers.push(socket) && this.#over.abort();
      else if (message.error) input.destroy(new SetupError(message.error));
      else input.end();
    });
  }

  async #serve(socket: Socket, request: Request, input: PassThrough, stop: AbortController): Promise<void> {
    if (request.version !== VERSION)
      return end(
        socket,
        { code: EXIT.usage },
        `version ${VERSION} of clx opened the session. Close it and open it again`,
      );
    if (this.#jobs++) sinkOf(socket).stderr("waiting for another client's command to end\n");
    this.#rest();
    const unlink = abortWith(stop, this.over);
    try {
      const ended = await this.#inTurn(() => this.#run(socket, request, input, stop.signal));
      if (this.over.aborted) end(socket, { code: EXIT.failed }, "the session ended before the command had finished");
      else end(socket, ended);
    } catch (error) {
      end(socket, { code: EXIT.usage }, messageOf(error));
    } finally {
      unlink();
      this.#jobs--;
      if (!this.over.aborted) this.#rest();
    }
  }

  /** The client's folder, environment and output are this process's while its command runs. */
  async #run(socket: Socket, { job, cwd, env }: Request, input: PassThrough, signal: AbortSignal): Promise<Ended> {
    const bus = await this.#opening;
    if (signal.aborted) return { code: EXIT.interrupted };
    const [ownCwd, ownEnv] = [process.cwd(), process.env];
    process.chdir(cwd);
    process.env = env;
    redirectOutput(sinkOf(socket));
    const unlink = onAbort(signal, () => void bus.stop());
    try {
      const { out } = this.#settings;
      const reporter = new Reporter({ results: tell, out });
      for (const event of this.#news.splice(0)) reporter.take(event);
      const stdin = (): AsyncIterable<string> => {
        send(socket, { wantsInput: true });
        return input;
      };
      return await perform(job, { bus, signal, stdin, out });
    } finally {
      unlink();
      if (signal.aborted) await bus.stop();
      redirectOutput();
      process.env = ownEnv;
      process.chdir(ownCwd);
    }
  }
}
