import type { Command, CustomCommand } from "../language/commands.ts";
import { ScriptError } from "../language/errors.ts";
import { MAX_HISTORY, MAX_STATEMENTS } from "../language/limits.ts";
import { checkJumps, parseScript, type Script, tooLong } from "../language/script.ts";
import { NAME } from "../language/strings.ts";
import { checkCommand } from "../language/validate.ts";
import { builtInVerb, VERBS } from "../language/verbs.ts";
import { Channels } from "./channels.ts";
import { abortWith, type Clock, systemClock } from "./clock.ts";
import type { Handler, Handlers, World } from "./context.ts";
import { type Appender, type CommandHook, Dispatcher, type Lane } from "./dispatcher.ts";
import { CommandError } from "./errors.ts";
import { type BusEvent, Listeners, type Observation, type Report, type Result } from "./events.ts";
import { Executor } from "./executor.ts";
import { feed } from "./feed.ts";
import { Held } from "./held.ts";
import { Includes, type ScriptLoader } from "./includes.ts";
import { Policy, type PolicyOptions } from "./policy.ts";
import type { Queue } from "./queue.ts";
import { Run } from "./run.ts";
import type { RunOptions, StreamOptions } from "./run-options.ts";
import { Secrets } from "./secrets.ts";
import type { Senses, SensesFactory } from "./senses.ts";
import { Sight } from "./sight.ts";
import type { Settling, Surface } from "./surface.ts";

export interface BusOptions extends PolicyOptions {
  surface: Surface;
  clock?: Clock;
  /** Verbs beyond the surface's own: devices and sensors. */
  handlers?: Handlers;
  /** Called as the bus closes, when all that was held has been let go and the surface is still open. */
  onClose?: () => unknown;
  /** Gives `S` and `?`. */
  senses?: SensesFactory;
  /** Reads the scripts that `run` names. Without it, `run` fails. */
  loadScript?: ScriptLoader;
  /** Writes for `>> FILE`. Without it, that fails. */
  append?: Appender;
  /** Verbs that `offer` leaves out, because a model would get nothing from them here. */
  unoffered?: string[];
  vars?: Record<string, unknown>;
  /** Frames a second for `w 16f`, unless a script has a `# fps:` header. Default 60. */
  fps?: number;
  /** Give each result its command with durable targets, as a saved script needs. It costs a search per action. */
  durable?: boolean;
}

/** What a producer may use on a bus, for its prompt. */
export interface Offer {
  surface: Surface["kind"];
  verbs: string[];
  custom: { verb: string; help?: string }[];
  secrets: string[];
  /** Whether `>> FILE` has somewhere to write. */
  appends: boolean;
}

export interface ObserveOptions {
  whole?: boolean;
  budget?: number;
  /** What of the last input's doing to wait for first. Default `quiet`. */
  after?: Settling;
  signal?: AbortSignal;
}

const FLOW = /^(r|if|while|j|set|stop|done|fail|ask)$/;
const RESERVED = /^(r|if|while|j|set|run|stop|done|fail|ask|try|block|parallel|label)$/;

/** The one place that every producer's commands go through, on their way to a surface. */
export class Bus {
  /** The variables, which the host may read and set. */
  readonly vars: Record<string, unknown>;
  /** The last thousand statements that finished, with their results or errors. */
  readonly history: Result[] = [];
  readonly surface: Surface;
  /** Where a producer gets the sensors' readings. */
  readonly senses: Senses | undefined;
  readonly #world: World;
  readonly #options: BusOptions;
  readonly #dispatcher: Dispatcher;
  readonly #channels: Channels;
  readonly #executor: Executor;
  readonly #listeners = new Listeners<(event: BusEvent) => void>();
  readonly #runs = new Set<Run>();
  readonly #queue: Queue = {};
  #closed: Promise<void> | undefined;
  /** Why the surface has gone. */
  #lost: string | undefined;
  #stops = new AbortController();

  constructor(options: BusOptions) {
    const { surface, clock = systemClock, durable = false } = options;
    const secrets = new Secrets(options.secrets, surface.home);
    const held = new Held();
    this.vars = Object.assign(Object.create(null), options.vars);
    this.surface = surface;
    this.#options = options;
    this.#world = {
      surface,
      finder: surface,
      clock,
      policy: new Policy(options),
      secrets,
      held,
      sight: new Sight(surface, secrets),
      vars: this.vars,
      durable,
      lastInput: -Infinity,
    };
    this.senses = options.senses?.(this.#world);
    this.#dispatcher = new Dispatcher(this.#world, { ...this.senses?.handlers, ...options.handlers }, options.append);
    this.#channels = new Channels(held);
    this.#executor = new Executor(this.#world, this.#dispatcher, this.#channels);
    surface.onEvent((event) => {
      this.#emit({ type: "surface", ...secrets.mask(event) });
      if (event.kind === "closed") {
        this.#lost = event.text;
        for (const run of this.#runs) run.stop(new CommandError("failed", event.text));
        void this.#channels.stop().then(() => held.release());
      } else if (event.kind === "stop") void this.stop();
    });
  }

  /** The clock's reading on the scale of each event's `atMs`. */
  get elapsedMs(): number {
    return this.#executor.elapsed;
  }

  /** What is still going on between turns: the channels that have work, and the inputs that are held down. */
  get active(): { channels: string[]; held: string[] } {
    return { channels: this.#channels.busy, held: this.#world.held.ids };
  }

  /** Whether results carry lasting targets, as with the `durable` option. */
  get durable(): boolean {
    return this.#world.durable;
  }

  set durable(on: boolean) {
    this.#world.durable = on;
  }

  /** Aborts at the next `stop`, for a producer that would otherwise go on to another run. */
  get stopSignal(): AbortSignal {
    return this.#stops.signal;
  }

  /** Runs one command and gives its value. Rejects with a `ScriptError` if it is not valid, or a `CommandError`. */
  async dispatch(command: Command | CustomCommand, options?: RunOptions): Promise<unknown> {
    return (await this.run([command], options)).results.findLast((result) => !result.channel)?.value;
  }

  /** Checks text or commands whole, includes too, and then runs them. Rejects as `dispatch` does. */
  async run(script: string | (Command | CustomCommand)[], options: RunOptions = {}): Promise<Report> {
    const parsed =
      typeof script === "string" ? parseScript(script, { verbs: this.#customVerbs }) : this.#fromJson(script);
    const run = this.#newRun(options);
    const report = await this.#enqueue(run, async () => {
      const faults = await run.includes.check(parsed, options.file ? [options.file] : []);
      if (faults.length) throw new ScriptError(this.#world.secrets.mask(faults));
      run.push({ kind: "options", options: parsed.options });
      for (const statement of parsed.statements) run.push(statement);
      run.close();
    });
    if (report.error) throw Object.assign(report.error, { report });
    return report;
  }

  /** Runs each statement of a reply as its terminator arrives. It does not reject: failures are in the report. */
  async stream(text: AsyncIterable<string> | Iterable<string>, options: StreamOptions = {}): Promise<Report> {
    const run = this.#newRun(options);
    const reading = new AbortController();
    const unlink = abortWith(reading, run.signal, options.signal);
    const fed = feed(run, text, options, this.#customVerbs, reading.signal);
    const report = await this.#enqueue(run);
    // A reply is read to its end, to say what did not run. Raw text may have no end.
    if (options.raw) reading.abort();
    this.#runs.add(run);
    await fed;
    this.#runs.delete(run);
    unlink();
    return report;
  }

  /** Lets the screen come to rest, and gives what changed since the last observation or `look`: at first, all of it. */
  async observe(options: ObserveOptions = {}): Promise<Observation> {
    await this.#queue.tap?.released;
    await this.surface.settle(options.after ?? "quiet", options.signal ?? new AbortController().signal);
    return this.#world.sight.observe(options);
  }

  /** Adds a verb, or takes over one of the surface's. `help` is its line in the prompt. Returns what removes it. */
  register(verb: string, handler: Handler, help?: string): () => void {
    if (!NAME.test(verb) || RESERVED.test(verb))
      throw new TypeError(`A handler cannot be named ${JSON.stringify(verb)}`);
    const { custom } = this.#dispatcher;
    const entry = { handler, help };
    custom.set(verb, [...(custom.get(verb) ?? []), entry]);
    return (): void => {
      const rest = custom.get(verb)?.filter((other) => other !== entry);
      if (rest?.length) custom.set(verb, rest);
      else custom.delete(verb);
    };
  }

  /** Adds the verbs of devices, as the `handlers` option does. Returns what puts back those that it had. */
  provide(handlers: Handlers): () => void {
    const { builtIn } = this.#dispatcher;
    const before = Object.keys(handlers).map((verb) => [verb, builtIn[verb as keyof Handlers]]);
    Object.assign(builtIn, handlers);
    return (): void => void Object.assign(builtIn, Object.fromEntries(before));
  }

  /** Adds a hook that sees each command before its handler does. Returns what removes it. */
  beforeCommand(hook: CommandHook): () => void {
    return this.#dispatcher.hooks.on(hook);
  }

  /** Listens to every run's events, and the surface's. Returns what stops listening. */
  on(listener: (event: BusEvent) => void): () => void {
    return this.#listeners.on(listener);
  }

  /** Text with the secrets in it masked. */
  mask(text: string): string {
    return this.#world.secrets.mask(text);
  }

  /** Text that may hold statements, such as a task or a reply, with its secrets and passwords masked, however short. */
  redact(text: string): string {
    return this.#world.secrets.redactText(text);
  }

  offer(): Offer {
    const { policy, secrets } = this.#world;
    const usable = (verb: string): unknown =>
      verb === "run"
        ? this.#options.loadScript
        : FLOW.test(verb) || (this.#dispatcher.handlerFor(verb) && !policy.refusal(verb));
    return {
      surface: this.surface.kind,
      verbs: Object.keys(VERBS).filter((verb) => usable(verb) && !this.#options.unoffered?.includes(verb)),
      custom: [...this.#dispatcher.custom].flatMap(([verb, entries]) =>
        builtInVerb(verb) ? [] : [{ verb, help: entries.at(-1)?.help }],
      ),
      secrets: secrets.names,
      appends: !!this.#options.append,
    };
  }

  /** Ends every run and channel at once. Resolves when all that was held has been let go. */
  async stop(): Promise<void> {
    for (const run of this.#runs) run.stop();
    this.#stops.abort();
    this.#stops = new AbortController();
    this.#queue.tap?.cut();
    await Promise.all([this.#channels.stop(), this.#world.held.release()]);
  }

  close(): Promise<void> {
    this.#closed ??= this.stop()
      .then(() => Promise.all([this.senses?.close(), this.#options.onClose?.()]))
      .then(() => this.surface.close());
    return this.#closed;
  }

  get #customVerbs(): string[] {
    return [...this.#dispatcher.custom.keys()];
  }

  #fromJson(given: unknown[]): Script {
    if (!Array.isArray(given)) throw new TypeError("A script is text, or a list of commands");
    if (given.length > MAX_STATEMENTS) throw new ScriptError(tooLong(`${MAX_STATEMENTS} statements`).errors);
    const statements = given.map((command, index) => checkCommand(command, this.#customVerbs, index + 1));
    const commands = statements.map((statement) => statement.command);
    return { options: {}, statements, commands, errors: checkJumps(commands) };
  }

  #newRun(options: RunOptions): Run {
    const run = new Run(
      {
        world: this.#world,
        executor: this.#executor,
        channels: this.#channels,
        includes: new Includes(this.#options.loadScript, this.#customVerbs),
        queue: this.#queue,
        fps: this.#options.fps,
        emit: (event: BusEvent): void => this.#emit(event),
      },
      options,
    );
    if (this.#closed) run.stop(new CommandError("stopped", "the bus is closed"));
    if (this.#lost) run.stop(new CommandError("failed", this.#lost));
    return run;
  }

  /** Runs take the main queue in turn, except those that a handler starts, which its own run is waiting for. */
  #enqueue(run: Run, prepare?: () => Promise<void>): Promise<Report> {
    const lane = this.#dispatcher.lanes.at(-1) as Lane;
    this.#runs.add(run);
    const done = lane.tail
      .then(prepare)
      .then(() => run.drain())
      .finally(() => this.#runs.delete(run));
    lane.tail = done.catch(() => {});
    return done;
  }

  #emit(event: BusEvent): void {
    if (event.type === "result") {
      const { type: _type, ...result } = event;
      if (this.history.push(result) > MAX_HISTORY) this.history.shift();
    }
    for (const listener of this.#listeners) listener(event);
  }
}

/** A bus over any surface. `openBrowser` and `clx-agent/page` give ones that are ready. */
export function createBus(options: BusOptions): Bus {
  return new Bus(options);
}
