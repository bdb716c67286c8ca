import { type ToolAnswer, ToolCalls } from "../agent/tool-calls.ts";
import type { Bus } from "../runtime/bus.ts";
import type { BusEvent } from "../runtime/events.ts";
import { takingTurns } from "../runtime/in-turn.ts";

export interface Call {
  script: string;
  /** Tells one client from another. */
  caller: string;
  signal: AbortSignal;
  onEvent?: (event: BusEvent) => void;
}

const REPLACED = { ok: false, skipped: [], faults: "The browser had closed. This is a new one, with new refs." };

/** The surface that all of a server's clients operate, one call at a time. It opens at the first call. */
export class SharedSurface {
  readonly #open: () => Promise<Bus>;
  readonly #inTurn = takingTurns();
  readonly #closing = new AbortController();
  #calls: ToolCalls | undefined;
  /** A person has closed its window, or it has crashed. */
  #lost = false;
  #lastCaller: string | undefined;

  constructor(open: () => Promise<Bus>) {
    this.#open = open;
  }

  /** Rejects if the surface cannot be opened, or the call is cancelled. */
  call({ script, caller, signal, onEvent }: Call): Promise<ToolAnswer> {
    return this.#inTurn(async () => {
      signal.throwIfAborted();
      this.#closing.signal.throwIfAborted();
      const replaced = this.#lost;
      const calls = (!replaced && this.#calls) || (await this.#openAnew());
      const shared = caller !== (this.#lastCaller ?? caller);
      this.#lastCaller = caller;
      if (shared) calls.forgetScreen();
      try {
        // A new browser gives the same refs to other elements, so what was written for the old one must not run.
        const outcome = replaced ? REPLACED : await calls.run(script, { signal, onEvent });
        return await calls.answer(outcome, signal, shared ? ["Another client has used this screen too."] : []);
      } finally {
        // Nobody is left to end what a cancelled call began, or to read its listing.
        if (signal.aborted) {
          calls.forgetScreen();
          await calls.bus.stop();
        }
      }
    });
  }

  async stop(): Promise<void> {
    await this.#calls?.bus.stop();
  }

  async close(): Promise<void> {
    this.#closing.abort(new Error("the server is closing"));
    await this.stop();
    await this.#inTurn(async () => this.#calls?.bus.close());
  }

  async #openAnew(): Promise<ToolCalls> {
    await this.#calls?.bus.close().catch(() => {});
    const bus = await this.#open();
    this.#lost = false;
    this.#calls = new ToolCalls(bus);
    bus.on((event) => {
      this.#lost ||= event.type === "surface" && event.kind === "closed";
    });
    if (this.#closing.signal.aborted) throw this.#closing.signal.reason;
    return this.#calls;
  }
}
