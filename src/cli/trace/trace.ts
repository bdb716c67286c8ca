import type { ModelPart, ModelRequest, StreamModel } from "../../agent/model.ts";
import type { Message } from "../../agent/tokens.ts";
import type { Bus } from "../../runtime/bus.ts";
import { messageOf } from "../../runtime/errors.ts";
import type { BusEvent, Result } from "../../runtime/events.ts";
import type { Picture, SurfaceEvent } from "../../runtime/surface.ts";
import { tell } from "../output.ts";
import { store } from "../stored-files.ts";
import { renderTrace } from "./render.ts";

export interface TracedTurn {
  kind: "turn";
  atMs: number;
  endMs: number;
  /** The request's last message, which is all that is new in it. */
  saw: Message | undefined;
  reply: string;
  reasoning: string;
  /** When each piece of the reply or the reasoning came. */
  arrivals: number[];
  tokens?: { inputTokens?: number; outputTokens?: number };
  error?: string;
}

export interface TracedStatement extends Result {
  kind: "statement";
  /** The screen as the statement found it. */
  picture?: Picture;
  /** How long taking that held the statement up. */
  pictureMs: number;
}

export type Entry = TracedTurn | TracedStatement | { kind: "event"; atMs: number; event: SurfaceEvent };

export interface Traced {
  title: string;
  outcome: string;
  ok: boolean;
  fromMs: number;
  toMs: number;
  system?: string;
  entries: Entry[];
  leftOut: number;
  last?: Picture;
}

/** Device verbs keep time, so nothing is put in front of them. */
const PICTURED = /^(click|fill|select|submit|hover|drag|upload|navigate|back|reload|launch|expect)$/;
const MAX_ENTRIES = 5000;
const MAX_PICTURES = 200;
const PICTURE_PX = 960;

/** Collects what a run did, and writes it as one HTML file. */
export class Trace {
  readonly #bus: Bus;
  readonly #path: string;
  readonly #entries: Entry[] = [];
  readonly #undo: (() => void)[];
  readonly #fromMs: number;
  /** Of the statements that are running: the picture taken for each, and how long that took. */
  readonly #taken: { type: string; picture?: Picture; tookMs: number }[] = [];
  #pictures = 0;
  #leftOut = 0;
  #system: string | undefined;

  constructor(bus: Bus, path: string) {
    this.#bus = bus;
    this.#path = path;
    this.#fromMs = bus.elapsedMs;
    this.#undo = [
      bus.on((event) => this.#take(event)),
      // Between statements, since taking a picture beside an action could move its target.
      bus.beforeCommand(async ({ type }, { queue, schedule }) => {
        if (schedule !== queue || queue.channel || !PICTURED.test(type) || this.#pictures++ >= MAX_PICTURES) return;
        const began = bus.elapsedMs;
        this.#taken.push({ type, picture: await this.#capture(), tookMs: bus.elapsedMs - began });
      }),
    ];
  }

  /** The same model, with its requests and replies traced. */
  watch(model: StreamModel): StreamModel {
    return Object.assign((request: ModelRequest) => this.#turn(model, request), {
      startsInReasoning: model.startsInReasoning,
    });
  }

  /** Whatever became of the run. A trace that cannot be written is said, and does not hide the run's own outcome. */
  async write(title: string, outcome: string, ok: boolean): Promise<void> {
    const bus = this.#bus;
    for (const undo of this.#undo) undo();
    const toMs = bus.elapsedMs;
    const entries = this.#entries.toSorted((a, b) => a.atMs - b.atMs);
    const traced = { title, outcome, ok, entries, toMs, fromMs: this.#fromMs, system: this.#system };
    // Masking comes last, since text is known to be a password only once it has been typed.
    const html = renderTrace({ ...traced, leftOut: this.#leftOut, last: await this.#capture() }, (text) =>
      bus.redact(text),
    );
    await store(this.#path, html).then(
      () => tell(`trace: ${this.#path}`),
      (error) => tell(`error: ${messageOf(error)}`),
    );
  }

  async #capture(): Promise<Picture | undefined> {
    return this.#bus.senses?.picture(PICTURE_PX).catch(() => undefined);
  }

  #take(event: BusEvent): void {
    if (event.type === "surface") this.#add({ kind: "event", atMs: this.#bus.elapsedMs, event }, false);
    if (event.type !== "result") return;
    const own = !event.channel && this.#taken.at(-1)?.type === event.command?.type;
    const { picture, tookMs = 0 } = (own && this.#taken.pop()) || {};
    const timed = { atMs: event.atMs + tookMs, tookMs: event.tookMs - tookMs };
    this.#add({ ...event, ...timed, kind: "statement", picture, pictureMs: tookMs }, !event.ok && !event.tried);
  }

  #add(entry: Entry, matters: boolean): void {
    if (this.#entries.length < MAX_ENTRIES * (matters ? 2 : 1)) this.#entries.push(entry);
    else this.#leftOut++;
  }

  async *#turn(model: StreamModel, request: ModelRequest): AsyncGenerator<ModelPart> {
    const atMs = this.#bus.elapsedMs;
    const saw = request.messages.at(-1);
    const turn: TracedTurn = { kind: "turn", atMs, endMs: atMs, saw, reply: "", reasoning: "", arrivals: [] };
    this.#system ??= request.system;
    this.#add(turn, true);
    try {
      for await (const part of model(request)) {
        turn.endMs = this.#bus.elapsedMs;
        if (typeof part === "string") turn.reply += part;
        else if (part.type === "reasoning") turn.reasoning += part.text;
        else turn.tokens = part;
        if (typeof part === "string" || part.type === "reasoning") turn.arrivals.push(turn.endMs);
        yield part;
      }
    } catch (error) {
      Object.assign(turn, { error: messageOf(error), endMs: this.#bus.elapsedMs });
      throw error;
    }
  }
}
