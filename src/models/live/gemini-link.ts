import type { LiveServerMessage, Session } from "@google/genai";
import type { LiveLink, LiveRequest } from "../../agent/live/model.ts";
import { ModelError } from "../../agent/model.ts";
import { BACKOFF_MS } from "../../agent/reply.ts";
import { onAbort, sleepUntil } from "../../runtime/clock.ts";
import { messageOf, SetupError } from "../../runtime/errors.ts";
import type { Sound } from "../../runtime/senses.ts";
import type { Picture } from "../../runtime/surface.ts";
import { wellFormed } from "../well-formed.ts";
import { connect, type Endpoint, isCongested, Refusal } from "./gemini-connection.ts";
import { FUNCTION, partsOf, setup } from "./gemini-messages.ts";

const SETUP_MS = 20_000;
/** How long before a connection's announced end it is left, even in the middle of a reply. */
const MARGIN_MS = 1000;
/** How long the handle for a reply that has just ended is waited for. */
const HANDLE_MS = 1000;
/** A connection that lasts this long, or brings a reply, is not one more failure in a row. */
const HEALTHY_MS = 60_000;

/** One Gemini Live session, over as many connections as it takes. */
export class GeminiLink implements LiveLink {
  readonly #endpoint: Endpoint;
  readonly #request: LiveRequest;
  #session: Session | undefined;
  #connection = new AbortController();
  #openedAt: number | undefined;
  #failures = 0;
  #speaks = false;
  #handle: string | undefined;
  /** The handle stands for all that has been said. */
  #saved = false;
  #replying = false;
  /** The `turnComplete` that follows `interrupted` ends no reply. */
  #interrupted = false;
  /** The server has said that it will close this connection. */
  #leaving = false;

  constructor(endpoint: Endpoint, request: LiveRequest) {
    this.#endpoint = endpoint;
    this.#request = request;
    onAbort(request.signal, () => this.#connection.abort(request.signal.reason));
  }

  tell(text: string): void {
    this.#markReplying();
    this.#session?.sendRealtimeInput({ text: wellFormed(text) });
  }

  answer(id: string, output: string): void {
    this.#markReplying();
    this.#session?.sendToolResponse({
      functionResponses: [{ id, name: FUNCTION, response: { output: wellFormed(output) } }],
    });
  }

  show({ data, mediaType }: Picture): boolean {
    const session = this.#clear;
    session?.sendRealtimeInput({ video: { data, mimeType: mediaType } });
    return !!session;
  }

  hear(sound?: Sound): void {
    if (!sound) return void this.#session?.sendRealtimeInput({ audioStreamEnd: true });
    const { buffer, byteOffset, byteLength } = sound.samples;
    const data = Buffer.from(buffer, byteOffset, byteLength).toString("base64");
    this.#clear?.sendRealtimeInput({ audio: { data, mimeType: `audio/pcm;rate=${sound.rate}` } });
  }

  /** Connects, trying again for as long as that could help. `lost` is what ended the last connection. */
  async open(lost?: unknown): Promise<void> {
    for (let error = lost; ; ) {
      if (error) await this.#backOff(error);
      try {
        return await this.#connect();
      } catch (thrown) {
        this.#request.signal.throwIfAborted();
        error = thrown instanceof Refusal ? this.#askForLess(thrown) : thrown;
      }
    }
  }

  get #clear(): Session | undefined {
    return this.#session && !isCongested(this.#session) ? this.#session : undefined;
  }

  #markReplying(): void {
    [this.#replying, this.#saved] = [true, false];
  }

  /** A handle expires; and most models only speak, which the API gives no way to learn but by asking for text. */
  #askForLess(refusal: Refusal): undefined {
    if (this.#handle) [this.#handle, this.#saved] = [undefined, false];
    else if (!this.#speaks && this.#openedAt === undefined) this.#speaks = true;
    else throw refusal;
  }

  async #backOff(error: unknown): Promise<void> {
    const { clock, signal, onPart } = this.#request;
    // A network that was there a moment ago may come back.
    const unreachable =
      error instanceof SetupError && this.#openedAt !== undefined && /^cannot reach/.test(error.message);
    const passing = unreachable || error instanceof Refusal || (error instanceof ModelError && error.kind === "busy");
    const inMs = BACKOFF_MS[this.#failures++];
    if (!passing || inMs === undefined) throw error;
    onPart({ type: "retry", inMs, reason: messageOf(error) });
    await sleepUntil(clock, clock.now() + inMs, signal);
  }

  async #connect(): Promise<void> {
    const { system, clock, onPart } = this.#request;
    const connection = new AbortController();
    this.#connection.abort();
    this.#connection = connection;
    this.#replying = this.#interrupted = this.#leaving = false;
    const late = new ModelError(`${this.#endpoint.origin} did not answer in ${SETUP_MS / 1000}s`, { kind: "busy" });
    const cancel = clock.at(clock.now() + SETUP_MS, () => connection.abort(late));
    const early: LiveServerMessage[] = [];
    let take = (message: LiveServerMessage): unknown => early.push(message);
    const listeners = {
      onMessage: (message: LiveServerMessage): unknown => take(message),
      onLost: this.#renew.bind(this),
    };
    const config = setup(system, this.#speaks, this.#handle);
    this.#session = await connect(this.#endpoint, config, listeners, connection.signal).finally(cancel);
    if (this.#openedAt !== undefined) onPart({ type: "back", remembers: this.#saved });
    this.#openedAt = clock.now();
    take = (message): unknown => connection.signal.aborted || this.#take(message);
    for (const message of early) take(message);
  }

  #take(message: LiveServerMessage): void {
    const { onPart } = this.#request;
    const { sessionResumptionUpdate: update, goAway } = message;
    for (const part of partsOf(message, this.#speaks)) {
      const echoes = part.type === "end" && this.#interrupted;
      if (/^(text|call|sound|reasoning)$/.test(part.type)) this.#markReplying();
      if (/^(text|call|sound|reasoning|end|interrupted)$/.test(part.type))
        this.#interrupted = part.type === "interrupted";
      if (part.type === "end" || part.type === "call") this.#failures = 0;
      if (part.type === "end") this.#replying = false;
      if (!echoes) onPart(part);
    }
    if (update?.resumable && update.newHandle) [this.#handle, this.#saved] = [update.newHandle, !this.#replying];
    if (goAway) this.#leaveIn((Number.parseFloat(goAway.timeLeft ?? "") || 0) * 1000 - MARGIN_MS);
    if (!this.#leaving || this.#replying) return;
    // Anything sent now would start another reply, and the handle would be out of date again.
    this.#goAway();
    if (this.#saved) this.#renew();
    else this.#leaveIn(HANDLE_MS);
  }

  #leaveIn(ms: number): void {
    const { clock } = this.#request;
    this.#leaving = true;
    onAbort(
      this.#connection.signal,
      clock.at(clock.now() + ms, () => this.#renew()),
    );
  }

  #goAway(): void {
    if (this.#session) this.#request.onPart({ type: "away" });
    this.#session = undefined;
  }

  #renew(lost?: Error): void {
    const { clock, onPart, signal } = this.#request;
    if (signal.aborted) return;
    this.#connection.abort();
    this.#goAway();
    if (clock.now() - (this.#openedAt as number) > HEALTHY_MS) this.#failures = 0;
    this.open(lost).catch((error) => onPart({ type: "failed", error }));
  }
}
