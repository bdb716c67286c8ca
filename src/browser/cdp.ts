import { EventEmitter } from "node:events";
import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";
import { CommandError } from "../runtime/errors.ts";
import { Watchdog, type Watched } from "../runtime/watchdog.ts";

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

/** How long the browser may be silent: as it starts, and afterwards. */
const STARTING_MS = 60_000;
const SILENT_MS = 12_000;

/** The browser, a tab or an out-of-process frame, as the DevTools protocol reaches it. */
export interface Session {
  send<Method extends keyof Commands>(
    method: Method,
    ...params: Commands[Method]["paramsType"]
  ): Promise<Commands[Method]["returnType"]>;
  on<Name extends keyof Events>(event: Name, listener: (...params: Events[Name]) => void): void;
  /** The session of a target that has been attached through this one. */
  attached(sessionId: string): Session;
}

/** Whole protocol messages, each way. */
export interface Transport {
  send(message: string): void;
  listen(onMessage: (message: string) => void, onClose: () => void): void;
  close(): Promise<void>;
}

interface Message {
  id?: number;
  method?: string;
  sessionId?: string;
  params?: { sessionId?: string };
  result?: unknown;
  error?: { message: string };
}

/** The browser refused a call, most often because its document or target has gone. */
export class ProtocolError extends Error {
  override name: string = "ProtocolError";
}

/** One connection to a browser, which all its sessions share. */
export class Connection {
  readonly root: Session = this.#session(undefined);
  /** Resolves when the browser has gone. */
  readonly closed: Promise<void>;
  readonly #transport: Transport;
  readonly #calls = new Map<number, { sessionId?: string; resolve(result: never): void; reject(error: Error): void }>();
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #peer: Watched = {
    limitMs: STARTING_MS,
    owes: (): boolean => this.#calls.size > 0,
    nudge: (): void => void this.root.send("Browser.getVersion").catch(ignore),
    giveUp: (): void => this.#failAll(new CommandError("failed", "the browser is not responding")),
  };
  readonly #watchdog = new Watchdog(this.#peer);
  #lastId = 0;
  #open = true;

  constructor(transport: Transport) {
    this.#transport = transport;
    this.closed = new Promise((resolve) => {
      transport.listen(
        (text) => this.#receive(JSON.parse(text)),
        () => {
          this.#open = false;
          this.#watchdog.stop();
          this.#failAll(gone());
          resolve();
        },
      );
    });
  }

  #session(sessionId: string | undefined): Session {
    return {
      send: (method: string, params?: unknown): Promise<never> =>
        new Promise((resolve, reject) => {
          if (!this.#open) return reject(gone());
          this.#calls.set(++this.#lastId, { sessionId, resolve, reject });
          this.#watchdog.asked();
          this.#transport.send(JSON.stringify({ id: this.#lastId, method, params, sessionId }));
        }),
      on: (event: string, listener: unknown): void =>
        void this.#events.on(`${sessionId} ${event}`, listener as () => void),
      attached: (id: string): Session => this.#session(id),
    };
  }

  #failAll(error: Error): void {
    for (const call of this.#calls.values()) call.reject(error);
    this.#calls.clear();
  }

  #receive({ id, method, sessionId, params, result, error }: Message): void {
    this.#peer.limitMs = SILENT_MS;
    this.#watchdog.heard();
    const call = id === undefined ? undefined : this.#calls.get(id);
    if (id !== undefined) this.#calls.delete(id);
    if (error) call?.reject(new ProtocolError(error.message));
    else if (call) call.resolve(result as never);
    else this.#events.emit(`${sessionId} ${method}`, params);
    if (method === "Target.detachedFromTarget") this.#forget(params?.sessionId);
  }

  /** A session that has ended answers nothing more. */
  #forget(sessionId: string | undefined): void {
    for (const name of this.#events.eventNames())
      if (`${name as string}`.startsWith(`${sessionId} `)) this.#events.removeAllListeners(name);
    for (const [id, call] of this.#calls) {
      if (call.sessionId !== sessionId) continue;
      this.#calls.delete(id);
      call.reject(new ProtocolError("the page has closed"));
    }
  }
}

function gone(): CommandError {
  return new CommandError("failed", "the browser has closed");
}

/** For a call whose target may have gone, where that is no fault. */
export function ignore(): undefined {}
