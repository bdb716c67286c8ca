import { describeFault } from "../language/errors.ts";
import type { Malformed, Parsed, Statement } from "../language/parser.ts";
import type { Channels } from "./channels.ts";
import { onAbort } from "./clock.ts";
import type { World } from "./context.ts";
import { asCommandError, CommandError } from "./errors.ts";
import type { BusEvent, Report } from "./events.ts";
import type { Executor, Owner, Scope } from "./executor.ts";
import type { Includes } from "./includes.ts";
import type { Queue } from "./queue.ts";
import type { RunOptions } from "./run-options.ts";

/** What a producer queues. `event` is for prose and block marks, which keep their place among the statements. */
export type Item =
  Parsed | { kind: "event"; event: BusEvent } | { kind: "failure"; source: string; error: CommandError };

export interface RunParts {
  world: World;
  executor: Executor;
  channels: Channels;
  includes: Includes;
  /** The main queue, which lasts from turn to turn. */
  queue: Queue;
  fps?: number;
  emit(event: BusEvent): void;
}

const TURN_LIMIT_MS = 120_000;
const MAX_QUEUED = 1_000_000;
const MAX_RESULTS = 10_000;
const MAX_SKIPPED = 100;

/** One script or turn: a producer pushes to its queue and never waits, while `drain` runs what has arrived. */
export class Run implements Owner {
  readonly options: RunOptions;
  readonly includes: Includes;
  readonly report: Report = { ok: true, results: [], skipped: [], blocks: 0 };
  readonly #parts: RunParts;
  readonly #stop = new AbortController();
  readonly #labels = new Map<string, number>();
  readonly #handed = new Set<Promise<void>>();
  readonly #failedChannels = new Set<string>();
  #items: Item[] = [];
  #next = 0;
  #open = true;
  #over = false;
  #started = false;
  #wake: (() => void) | undefined;
  #cancelLimit: (() => void) | undefined;

  constructor(parts: RunParts, options: RunOptions) {
    this.#parts = parts;
    this.includes = parts.includes;
    this.options = options;
  }

  /** Aborts when the run is stopped from outside, or by a channel of a script. */
  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  push(item: Item): void {
    if (this.#over) this.#skip(item);
    else if (this.#items.push(item) > MAX_QUEUED)
      this.stop(new CommandError("failed", `more than ${MAX_QUEUED} statements are queued`));
    this.#wake?.();
  }

  /** Nothing more will be pushed. */
  close(): void {
    this.#open = false;
    this.#startLimit();
    this.#wake?.();
  }

  stop(reason: CommandError = new CommandError("stopped", "stopped")): void {
    this.#stop.abort(reason);
    this.#wake?.();
  }

  emit(event: BusEvent): void {
    if (event.type === "result" && !event.depth && !this.#over) {
      const { type: _type, ...result } = event;
      if (this.report.results.push(result) > MAX_RESULTS) this.report.results.splice(0, MAX_RESULTS / 2);
    }
    this.#parts.emit(event);
    this.options.onEvent?.(event);
  }

  adopt(channel: string, source: string, start: () => Promise<void>): Promise<void> {
    // Whether the rest of a failed channel runs must not depend on how soon it was written.
    if (this.#failedChannels.has(channel) && !this.options.keepGoing) {
      if (this.report.skipped.length < MAX_SKIPPED) this.report.skipped.push(this.#parts.world.secrets.mask(source));
      return Promise.resolve();
    }
    const handed = start();
    const watched: Promise<void> = handed
      .catch((thrown) => {
        const error = asCommandError(thrown);
        this.#failedChannels.add(channel);
        if (!this.#over) this.#fail(error);
        if (this.options.script && !this.options.keepGoing)
          this.stop(new CommandError("stopped", `stopped: @${channel} failed`));
      })
      .finally(() => this.#handed.delete(watched));
    this.#handed.add(watched);
    return handed;
  }

  async drain(): Promise<Report> {
    const { world, channels, queue, fps } = this.#parts;
    const { script, file, speed, signal: outer } = this.options;
    const { signal } = this.#stop;
    const unlink = onAbort(outer, () => this.stop());
    const unlinkChannels = onAbort(signal, () => script && void channels.stop());
    const breath = { steps: 0, at: world.clock.now() };
    this.#started = true;
    this.#startLimit();
    queue.due = undefined;
    try {
      await this.#runItems({
        owner: this,
        queue,
        schedule: queue,
        signal,
        depth: 0,
        headers: { speed, fps },
        chain: file ? [file] : [],
        breath,
      });
      while (script && !this.report.ending && this.#handed.size) await Promise.all(this.#handed);
      signal.throwIfAborted();
      if (script) await queue.tap?.released;
    } catch (error) {
      this.#fail(asCommandError(error));
    }
    this.#cancelLimit?.();
    unlink();
    unlinkChannels();
    this.#over = true;
    for (const item of this.#items.slice(this.#next)) this.#skip(item);
    this.#items = [];
    if (script) await channels.stop();
    if (script || !this.report.ok) await world.held.release(script ? undefined : queue);
    return this.report;
  }

  #startLimit(): void {
    const { script, timeLimitMs = TURN_LIMIT_MS } = this.options;
    if (this.#open || !this.#started || this.#over || script || !timeLimitMs || this.#cancelLimit) return;
    const { clock } = this.#parts.world;
    this.#cancelLimit = clock.at(clock.now() + timeLimitMs, () => {
      this.stop(
        new CommandError(
          "timeout",
          `the turn ran past its limit of ${timeLimitMs / 1000}s; put a long loop on a channel: @name: r 0 { … }`,
        ),
      );
    });
  }

  #fail(error: CommandError): void {
    this.report.ok = false;
    this.report.error ??= error;
    if (this.report.ending?.verb === "done") this.report.ending = undefined;
  }

  #skip(item: Item): void {
    if (item.kind === "event" && item.event.type === "block" && item.event.open) this.report.blocks++;
    if (item.kind !== "statement" || this.report.skipped.length >= MAX_SKIPPED) return;
    this.report.skipped.push(this.#parts.world.secrets.redactUnrun(item.command, item.source));
  }

  /** Reports what could not even start. */
  #reject(source: string, error: CommandError): void {
    const { world, executor } = this.#parts;
    error.source = world.secrets.mask(source);
    error.message = world.secrets.mask(error.message);
    this.emit({
      type: "result",
      source: error.source,
      ok: false,
      error: error.message,
      code: error.code,
      atMs: executor.elapsed,
      tookMs: 0,
      depth: 0,
    });
    this.#fail(error);
  }

  #rejectMalformed({ source, fault, essential }: Malformed): void {
    const error = new CommandError("malformed", describeFault(fault));
    this.#reject(source, error);
    if (essential && !this.options.keepGoing) throw error;
  }

  async #runItems(scope: Scope): Promise<void> {
    /** The label that a jump is waiting for. */
    let seeking: string | undefined;
    /** Items before this one have been seen, and only statements among them count again after a jump back. */
    let fresh = 0;
    while (!this.report.ending) {
      scope.signal.throwIfAborted();
      const item = this.#items[this.#next];
      if (!item && !this.#open) break;
      if (!item) {
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
        Object.assign(scope.breath, { steps: 0, at: this.#parts.world.clock.now() });
        scope.schedule.due = undefined;
        continue;
      }
      const again = this.#next++ < fresh;
      fresh = Math.max(fresh, this.#next);
      if (item.kind === "statement" && item.command.type === "label") {
        this.#labels.set(item.command.name, this.#next);
        if (seeking === item.command.name) seeking = undefined;
      } else if (item.kind === "statement") {
        const jump = seeking ? undefined : await this.#runStatement(item, scope);
        if (jump && this.#labels.has(jump)) this.#next = this.#labels.get(jump) as number;
        else seeking ??= jump;
      } else if (!again) this.#takeOther(item, scope, !!seeking);
      // With no label behind it, nothing can return to what has run.
      if (!this.#labels.size && this.#next > 1000 && this.#next * 2 > this.#items.length) {
        this.#items = this.#items.slice(this.#next);
        this.#next = fresh = 0;
      }
    }
    if (seeking) this.#reject(`j ${seeking}`, new CommandError("failed", `the label :${seeking} never came`));
  }

  #takeOther(item: Exclude<Item, Statement>, scope: Scope, jumping: boolean): void {
    if (item.kind === "options") Object.assign(scope.headers, item.options);
    else if (item.kind === "failure") this.#reject(item.source, item.error);
    else if (item.kind === "malformed") {
      if (!jumping) this.#rejectMalformed(item);
    } else if (item.event.type === "block" || this.report.ok) {
      if (item.event.type === "block" && item.event.open) this.report.blocks++;
      this.emit(item.event);
    }
  }

  /** Gives the label that the statement jumped to, if it did. */
  async #runStatement({ command, source }: Statement, scope: Scope): Promise<string | undefined> {
    const { executor } = this.#parts;
    const flow = await executor.execute(command, scope, source).catch((error) => {
      if (!this.options.keepGoing || scope.signal.aborted) throw error;
      this.#fail(asCommandError(error));
    });
    await executor.breathe(scope);
    if (!flow || "jump" in flow) return flow?.jump;
    const { verb, text } = flow.ending;
    if (verb === "done" && !this.report.ok) throw this.report.error;
    this.report.ending = flow.ending;
    if (verb === "fail") this.#fail(Object.assign(new CommandError("failed", text), { source: "fail" }));
    return undefined;
  }
}
