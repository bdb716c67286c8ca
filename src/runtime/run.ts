import type { Command } from "../language/commands.ts";
import { describeFault } from "../language/errors.ts";
import type { Statement } from "../language/parser.ts";
import { Backlog, type Item } from "./backlog.ts";
import type { Channels } from "./channels.ts";
import { onAbort } from "./clock.ts";
import type { World } from "./context.ts";
import { asCommandError, CommandError } from "./errors.ts";
import type { BusEvent, Report } from "./events.ts";
import type { Executor, Owner, Scope } from "./executor.ts";
import type { Includes } from "./includes.ts";
import type { Queue } from "./queue.ts";
import type { RunOptions } from "./run-options.ts";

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
const MAX_RESULTS = 10_000;
const MAX_SKIPPED = 100;

/** One script or turn: a producer pushes to its queue and never waits, while `drain` runs what has arrived. */
export class Run implements Owner {
  readonly options: RunOptions;
  readonly includes: Includes;
  readonly report: Report = { ok: true, results: [], skipped: [], blocks: 0 };
  readonly #parts: RunParts;
  readonly #stop = new AbortController();
  readonly #backlog = new Backlog();
  readonly #handed = new Set<Promise<void>>();
  readonly #failedChannels = new Set<string>();
  /** The last target that a statement named. */
  readonly #aim: { target?: unknown } = {};
  #open = true;
  #over = false;
  #started = false;
  #inBlock = false;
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
    if (item.kind === "event" && item.event.type === "block" && item.event.open) this.report.blocks++;
    if (this.#over) this.#skip(item);
    else {
      const limit = !this.signal.aborted && this.#backlog.push(item);
      if (limit) this.stop(new CommandError("failed", `more than ${limit} are queued`));
    }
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
      if (result.command && "target" in result.command) this.#aim.target = result.command.target;
      if (this.report.results.push(result) > MAX_RESULTS) this.report.results.splice(0, MAX_RESULTS / 2);
    }
    this.#parts.emit(event);
    this.options.onEvent?.(event);
  }

  adopt(channel: string, command: Command, source: string, start: () => Promise<boolean>): Promise<unknown> {
    // Whether the rest of a failed channel runs must not depend on how soon it was written.
    const handed = this.#failedChannels.has(channel) && !this.options.keepGoing ? Promise.resolve(false) : start();
    const watched: Promise<void> = handed
      .then((began) => {
        if (!began && this.#failedChannels.has(channel)) this.#skip({ kind: "statement", command, source });
      })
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
      });
      while (script && !this.report.ending && this.#handed.size) await Promise.all(this.#handed);
      if (this.report.ok && (script || this.report.ending?.verb === "done"))
        await world.surface
          .recheck?.(signal)
          .catch((error) => signal.aborted || this.#reject("fill", asCommandError(error)));
      signal.throwIfAborted();
      if (script) await queue.tap?.released;
    } catch (thrown) {
      const error = asCommandError(thrown);
      // What ends a run between two statements has no statement's result to be told in.
      const untold = error === signal.reason && !this.report.results.at(-1)?.error?.endsWith(error.message);
      if (untold && error.code === "failed") this.#reject("", error);
      else this.#fail(error);
    }
    this.#cancelLimit?.();
    unlink();
    unlinkChannels();
    this.#over = true;
    for (const item of this.#backlog.clear()) this.#skip(item);
    if (script) await channels.stop();
    if (script || !this.report.ok) await world.held.release(script ? undefined : queue);
    if (this.#inBlock) this.emit({ type: "block", open: false });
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

  #skip(item: Item | Pick<Statement, "kind" | "command" | "source">): void {
    if (item.kind === "statement" && this.report.skipped.length < MAX_SKIPPED)
      this.report.skipped.push(this.#parts.world.secrets.redactSkipped(item.command, item.source, this.#aim));
  }

  /** Reports what could not even start. */
  #reject(text: string, { code, message }: Pick<CommandError, "code" | "message">): CommandError {
    const { world, executor } = this.#parts;
    const { source, error } = world.secrets.redactUnparsed(text, message);
    const failure = Object.assign(new CommandError(code, error), { source });
    this.emit({ type: "result", source, ok: false, error, code, atMs: executor.elapsed, tookMs: 0, depth: 0 });
    this.#fail(failure);
    return failure;
  }

  async #runItems(scope: Scope): Promise<void> {
    while (!this.report.ending) {
      scope.signal.throwIfAborted();
      const item = this.#backlog.take();
      if (item?.kind === "statement") await this.#runStatement(item, scope);
      else if (item) this.#takeOther(item, scope);
      else if (!this.#open) return this.#endJump();
      else {
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
        scope.schedule.due = undefined;
      }
    }
  }

  /** A jump forward must find its label before the text, or its action block, ends. */
  #endJump(): void {
    const label = this.#backlog.seeking;
    const message = `the label :${label} never came, so nothing after the jump ran`;
    if (label) throw this.#reject(`j ${label}`, { code: "failed", message });
  }

  #takeOther(item: Exclude<Item, Statement>, scope: Scope): void {
    if (item.kind === "options") Object.assign(scope.headers, item.options);
    else if (item.kind === "failure") this.#reject(item.source, item.error);
    else if (item.kind === "malformed") {
      const error = this.#reject(item.source, { code: "malformed", message: describeFault(item.fault) });
      if (item.essential && !this.options.keepGoing) throw error;
    } else if (item.event.type === "block") {
      this.#endJump();
      this.#inBlock = item.event.open;
      this.emit(item.event);
    } else if (this.report.ok) this.emit(item.event);
  }

  async #runStatement({ command, source }: Statement, scope: Scope): Promise<void> {
    const { executor } = this.#parts;
    const flow = await executor.execute(command, scope, source).catch((error) => {
      if (!this.options.keepGoing || scope.signal.aborted) throw error;
      this.#fail(asCommandError(error));
    });
    await executor.breathe();
    if (!flow) return;
    if ("jump" in flow) return this.#backlog.jump(flow.jump);
    const { verb, text } = flow.ending;
    if (verb === "done" && !this.report.ok) throw this.report.error;
    this.report.ending = flow.ending;
    if (verb === "fail") this.#fail(Object.assign(new CommandError("failed", text), { source: "fail" }));
  }
}
