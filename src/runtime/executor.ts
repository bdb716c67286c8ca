import { type Command, nestedCommands, type Resolved, type ScriptOptions } from "../language/commands.ts";
import { describeFault } from "../language/errors.ts";
import { printCommand } from "../language/printer.ts";
import type { Channels } from "./channels.ts";
import { onAbort, sleepUntil, unlessAborted } from "./clock.ts";
import type { Context, World } from "./context.ts";
import { type Dispatcher, withDurables } from "./dispatcher.ts";
import { asCommandError, CommandError } from "./errors.ts";
import type { BusEvent, Ending, Result, Started } from "./events.ts";
import type { Includes } from "./includes.ts";
import type { Queue, Schedule } from "./queue.ts";
import type { RunOptions } from "./run-options.ts";
import { holds } from "./verbs/waits.ts";

/** How a statement leaves the order of its list. */
export type Flow = { jump: string } | { ending: Ending } | undefined;

/** What the executor needs of the script or turn that a statement belongs to. */
export interface Owner {
  options: RunOptions;
  includes: Includes;
  emit(event: BusEvent): void;
  /** Takes charge of a statement that was handed to a channel. */
  adopt(channel: string, source: string, start: () => Promise<void>): Promise<void>;
}

export interface Scope {
  owner: Owner;
  queue: Queue;
  schedule: Schedule;
  signal: AbortSignal;
  depth: number;
  headers: ScriptOptions;
  /** The ids of the scripts that led here. */
  chain: string[];
  /** Statements run, and the time, since this line of execution last let the event loop turn. */
  breath: { steps: number; at: number };
}

const STEPS_PER_BREATH = 500;
const MS_PER_BREATH = 10;
/** Input that takes longer than this is not made up for by the next `w`. */
const INSTANT_MS = 20;
const KEEPS_TIME = /^(w|wait|r|block|parallel|run|label|j|set)$/;
const DEVICE = /^[kmpM]$/;
const WAITS = /^(wf|wait_for)$/;

const printed = new WeakMap<Command, string>();

function sourceOf(command: Command): string {
  const source = printed.get(command) ?? printCommand(command);
  printed.set(command, source);
  return source;
}

function typesText(command: Command): boolean {
  return command.type === "fill" || (command.type === "k" && command.text !== undefined);
}

function holdsText(command: Command): boolean {
  return typesText(command) || nestedCommands(command).some(holdsText);
}

/** Runs statements: the flow of control here, and everything else through the dispatcher. */
export class Executor {
  readonly #world: World;
  readonly #dispatcher: Dispatcher;
  readonly #channels: Channels;
  readonly #epoch: number;

  constructor(world: World, dispatcher: Dispatcher, channels: Channels) {
    this.#world = world;
    this.#dispatcher = dispatcher;
    this.#channels = channels;
    this.#epoch = world.clock.now();
  }

  /** The time that echoes and results carry. */
  get elapsed(): number {
    return this.#world.clock.now() - this.#epoch;
  }

  /** Lets the event loop turn if it has been a while, so that any loop can be stopped. */
  async breathe({ breath, signal }: Scope): Promise<void> {
    const { clock } = this.#world;
    if (++breath.steps < STEPS_PER_BREATH && (breath.steps < 20 || clock.now() - breath.at < MS_PER_BREATH)) return;
    await sleepUntil(clock, clock.now(), signal);
    Object.assign(breath, { steps: 0, at: clock.now() });
  }

  /** Runs one statement, or hands it to its channel. With `join`, it waits for the channel too. */
  async execute(command: Command, scope: Scope, source: string = sourceOf(command), join?: boolean): Promise<Flow> {
    scope.signal.throwIfAborted();
    const { channel } = command;
    if (!channel || channel === scope.queue.channel)
      return command.type === "label" ? undefined : this.#report(command, scope, source);
    const work = async (queue: Queue, signal: AbortSignal): Promise<void> => {
      const breath = { steps: 0, at: this.#world.clock.now() };
      if (await this.#report(command, { ...scope, queue, schedule: queue, signal, breath }, source)) {
        throw new CommandError("failed", `j, done, fail and ask cannot leave the channel @${channel}`);
      }
    };
    const endless = command.type === "r" && command.count === 0;
    const handed = scope.owner.adopt(channel, source, () => this.#channels.hand(channel, endless, work));
    if (join) await unlessAborted(handed, scope.signal);
    return undefined;
  }

  /** Runs a statement between its echo and its result. */
  async #report(command: Command, scope: Scope, source: string): Promise<Flow> {
    const { secrets, vars, durable, sight } = this.#world;
    const { owner, queue, schedule, depth } = scope;
    const started: Started = { source, atMs: this.elapsed, depth, channel: queue.channel };
    const notes: string[] = [];
    const used = new Set<string>();
    const context: Context = {
      world: this.#world,
      queue,
      schedule,
      signal: scope.signal,
      written: command,
      source,
      speed: owner.options.silent ? undefined : (scope.headers.speed ?? 1),
      secretsIn: (text) => [...used].filter((name) => text.includes(secrets.valueFor(name) as string)),
      note: (text) => void notes.push(text),
      durables: [],
    };
    // Whether text is a password is known only once its field has been found, so its echo waits until then.
    const echoLater = typesText(command);
    if (!echoLater) {
      const shown = holdsText(command) ? `${source.split(/[{|]/, 1)[0]}…` : secrets.redact(command, source).source;
      owner.emit({ type: "start", ...started, source: secrets.mask(shown) });
    }
    const outcome: Partial<Result> = { ok: true };
    let flow: Flow;
    let failure: CommandError | undefined;
    try {
      const resolved = this.#dispatcher.resolve(command, scope.headers.fps ?? 60, used);
      const ran = await this.#perform(resolved, context, scope);
      flow = ran.flow;
      if (command.as) this.#assign(command.as, ran.value);
      outcome.value = resolved.out ? await this.#dispatcher.append(resolved.out, ran.value) : ran.value;
      if (durable) outcome.durable = secrets.redact(withDurables(command, context.durables), source).command;
      if (owner.options.observeWaits && WAITS.test(command.type) && !queue.channel && !depth)
        outcome.seen = await sight.observe();
    } catch (thrown) {
      failure = asCommandError(scope.signal.aborted ? scope.signal.reason : thrown);
      failure.message = secrets.mask(failure.message);
      if (command.as) delete vars[command.as];
    }
    const shown = secrets.redact(command, source);
    const tookMs = this.elapsed - started.atMs;
    if (failure) {
      const tried = command.try && !scope.signal.aborted;
      const error =
        failure.source && depth === 0 && nestedCommands(command).length + Number(command.type === "run")
          ? `${failure.source}: ${failure.message}`
          : failure.message;
      Object.assign(outcome, { ok: false, error, code: failure.code, tried });
      if (!scope.signal.aborted) failure.source ??= shown.source;
    }
    const timed = "duration" in command || (command.type === "k" && queue.channel);
    if (!KEEPS_TIME.test(command.type) && !(DEVICE.test(command.type) && (timed || tookMs < INSTANT_MS)))
      schedule.due = undefined;
    if (echoLater) owner.emit({ type: "start", ...started, source: shown.source });
    owner.emit({
      type: "result",
      ...started,
      ...shown,
      tookMs,
      ok: true,
      ...outcome,
      ...(notes.length && { notes: secrets.mask(notes) }),
    });
    if (failure && !outcome.tried) throw failure;
    return flow;
  }

  #assign(name: string, value: unknown): void {
    if (this.#world.secrets.valueFor(name) !== undefined)
      throw new CommandError("refused", `$${name} is a secret, and cannot be set`);
    this.#world.vars[name] = value;
  }

  async #perform(command: Resolved, context: Context, scope: Scope): Promise<{ flow?: Flow; value?: unknown }> {
    const inner = { ...scope, depth: scope.depth + 1 };
    let flow: Flow;
    switch (command.type) {
      case "block":
        return { flow: await this.#runList(command.body, inner) };
      case "parallel":
        return { flow: await this.#runTogether(command.commands, inner) };
      case "r":
        for (let round = 0; !flow && (!command.count || round < command.count); round++)
          flow = await this.#runList(command.body, inner);
        return { flow };
      case "if":
      case "while":
        while (!flow && (await this.#test(context, scope))) {
          flow = await this.#runList(command.body, inner);
          if (command.type === "if") break;
        }
        return { flow };
      case "run":
        return { flow: await this.#include(command.script, inner) };
      case "j":
        return { flow: { jump: command.label } };
      case "set":
        this.#assign(command.name, command.value);
        return {};
      case "stop":
        if (!(await this.#channels.stop(command.name)) && command.name)
          context.note(`no channel @${command.name} is running`);
        return {};
      case "done":
      case "fail":
      case "ask":
        return { flow: { ending: { verb: command.type, text: this.#world.secrets.mask(command.text ?? "") } } };
      default:
        return { value: await this.#dispatcher.dispatch(command, context) };
    }
  }

  /** A loop's condition is resolved afresh each time, since its body may set the variables in it. */
  async #test(context: Context, scope: Scope): Promise<boolean> {
    await this.#dispatcher.endTap("if", context);
    const condition = this.#dispatcher.resolve(context.written, scope.headers.fps ?? 60) as Resolved<"if">;
    return unlessAborted(holds(condition, context), scope.signal);
  }

  async #runList(commands: Command[], scope: Scope, sources?: string[]): Promise<Flow> {
    await this.breathe(scope);
    for (let index = 0; index < commands.length; index++) {
      const flow = await this.execute(commands[index] as Command, scope, sources?.[index]);
      await this.breathe(scope);
      if (!flow) continue;
      index =
        "jump" in flow ? commands.findIndex((command) => command.type === "label" && command.name === flow.jump) : -1;
      if (index < 0) return flow;
    }
    return undefined;
  }

  /** Each side keeps its own time. The first failure cancels the others, and is the line's. */
  async #runTogether(commands: Command[], scope: Scope): Promise<Flow> {
    const { schedule } = scope;
    const cancel = new AbortController();
    const unlink = onAbort(scope.signal, () => cancel.abort(scope.signal.reason));
    const start = schedule.due;
    const dues: (number | undefined)[] = [];
    let failure: unknown;
    const flows = await Promise.all(
      commands.map(async (command) => {
        const side = { due: start };
        try {
          return await this.execute(command, { ...scope, schedule: side, signal: cancel.signal }, undefined, true);
        } catch (error) {
          failure ??= error;
          cancel.abort(new CommandError("stopped", "cancelled: the other side of | failed"));
          return undefined;
        } finally {
          dues.push(side.due);
        }
      }),
    );
    unlink();
    schedule.due = dues.at(-1);
    if (failure) throw failure;
    return flows.find(Boolean);
  }

  async #include(name: string, scope: Scope): Promise<Flow> {
    const { includes } = scope.owner;
    const script = await unlessAborted(includes.load(name, scope.chain), scope.signal);
    const chain = [...scope.chain, script.id];
    const faults = await includes.check(script, chain);
    if (faults.length) throw new CommandError("malformed", faults.map(describeFault).join("\n"));
    const sources = script.statements.map((statement) => statement.source);
    return this.#runList(
      script.commands,
      { ...scope, chain, headers: { ...scope.headers, ...script.options } },
      sources,
    );
  }
}
