import type { Command, Resolved, ScriptOptions } from "../language/commands.ts";
import { describeFault } from "../language/errors.ts";
import { printCommand } from "../language/printer.ts";
import type { Channels } from "./channels.ts";
import { onAbort, unlessAborted } from "./clock.ts";
import type { Context, World } from "./context.ts";
import type { Dispatcher } from "./dispatcher.ts";
import { asCommandError, CommandError } from "./errors.ts";
import type { BusEvent, Ending, Report, Result } from "./events.ts";
import type { Includes } from "./includes.ts";
import type { Queue, Schedule } from "./queue.ts";
import type { RunOptions } from "./run-options.ts";
import { Step } from "./step.ts";
import { holds } from "./verbs/waits.ts";

/** How a statement leaves the order of its list. */
export type Flow = { jump: string } | { ending: Ending } | undefined;

type Outcome = Pick<Result, "value" | "seen"> & { flow?: Flow };

/** What the executor needs of the script or turn that a statement belongs to. */
export interface Owner {
  options: RunOptions;
  includes: Includes;
  report: Report;
  emit(event: BusEvent): void;
  /** Takes charge of a statement that was handed to a channel. */
  adopt(channel: string, command: Command, source: string, start: () => Promise<boolean>): Promise<unknown>;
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
  /** Inside a `try`. */
  optional?: boolean;
}

const STEPS_PER_BREATH = 500;
const MS_PER_BREATH = 10;
/** A page in the background gets few timers, so a handful of slow statements does not wait for one. */
const FEWEST_STEPS = 20;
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

const labelled = new WeakMap<Command[], Map<unknown, number>>();

/** Where each label of a list stands. */
function labelsOf(commands: Command[]): Map<unknown, number> {
  const labels =
    labelled.get(commands) ?? new Map(commands.map((each, index) => [each.type === "label" && each.name, index]));
  labelled.set(commands, labels);
  return labels;
}

/** Whether the next wait still counts from when the last was due to end. */
function keepsTime(command: Command, { tookMs }: Step, { queue }: Scope): boolean {
  const timed = "duration" in command || command.type === "p" || (command.type === "k" && !!queue.channel);
  return KEEPS_TIME.test(command.type) || (DEVICE.test(command.type) && (timed || tookMs < INSTANT_MS));
}

/** Runs statements: the flow of control here, and everything else through the dispatcher. */
export class Executor {
  readonly #world: World;
  readonly #dispatcher: Dispatcher;
  readonly #channels: Channels;
  readonly #epoch: number;
  /** The statements run since the event loop last turned, and what resolves when it next does. */
  #breath: { steps: number; at: number; turned: Promise<void> } | undefined;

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

  /** Lets the event loop turn if it has not for a while, so that any loop can be stopped. */
  breathe(): Promise<void> | undefined {
    const { clock } = this.#world;
    const now = clock.now();
    this.#breath ??= {
      steps: 0,
      at: now,
      turned: new Promise((resolve) =>
        clock.at(now, () => {
          this.#breath = undefined;
          resolve();
        }),
      ),
    };
    const steps = ++this.#breath.steps;
    const due = steps > (now - this.#breath.at > MS_PER_BREATH ? FEWEST_STEPS : STEPS_PER_BREATH);
    return due ? this.#breath.turned : undefined;
  }

  /** Runs one statement, or hands it to its channel. With `join`, it waits for the channel too, and can cancel it. */
  async execute(command: Command, scope: Scope, source: string = sourceOf(command), join?: boolean): Promise<Flow> {
    scope.signal.throwIfAborted();
    const { channel } = command;
    if (!channel || channel === scope.queue.channel)
      return command.type === "label" ? undefined : this.#attempt(command, scope, source);
    const work = async (queue: Queue, signal: AbortSignal): Promise<void> => {
      if (await this.#attempt(command, { ...scope, queue, schedule: queue, signal }, source))
        throw new CommandError("failed", `j, done, fail and ask cannot leave the channel @${channel}`);
    };
    const endless = command.type === "r" && command.count === 0;
    const handed = scope.owner.adopt(channel, command, source, () =>
      this.#channels.hand(channel, endless, work, join ? scope.signal : undefined),
    );
    if (join) await unlessAborted(handed, scope.signal);
    return undefined;
  }

  /** Runs a statement between its echo and its result. One that fails leaves nothing held, even under `try`. */
  async #attempt(command: Command, scope: Scope, source: string): Promise<Flow> {
    const { held, vars } = this.#world;
    const { presses } = held;
    const step = new Step(this.#world, command, source, scope, this.elapsed);
    let outcome: Outcome;
    try {
      const completed = this.#complete(step, scope);
      const { recover } = scope.owner.options;
      outcome = await (recover ? completed.catch((thrown) => this.#recover(thrown, step, scope)) : completed);
    } catch (thrown) {
      if (command.as) delete vars[command.as];
      scope.schedule.due = undefined;
      const failure = step.fail(thrown);
      await held.release(scope.queue, presses, scope.schedule);
      if (failure) throw failure;
      return undefined;
    }
    const { flow, ...shown } = outcome;
    if (!keepsTime(command, step, scope)) scope.schedule.due = undefined;
    step.succeed(shown);
    return flow;
  }

  /** Lets the host do a failed statement another way. Throws the failure unless it has. */
  async #recover(thrown: unknown, { context }: Step, scope: Scope): Promise<Outcome> {
    const { owner, queue, schedule, signal, chain, optional } = scope;
    const { secrets } = this.#world;
    const { written: command } = context;
    if (optional || command.try || queue.channel || schedule !== queue || signal.aborted) throw thrown;
    const { code, message } = asCommandError(thrown);
    const { source } = secrets.redact(command, context.source);
    const broken = {
      command,
      source,
      error: new CommandError(code, secrets.mask(message)),
      file: chain.at(-1),
      signal,
    };
    const recovered = await this.#dispatcher.asHost(() => owner.options.recover?.(broken), signal);
    if (!recovered) throw thrown;
    context.note("it was repaired");
    return recovered;
  }

  /** Replaces a statement's variables, performs it, and puts its value where it is to go. */
  async #complete({ context, secrets }: Step, scope: Scope): Promise<Outcome> {
    const command = this.#dispatcher.resolve(context.written, scope.headers.fps, secrets);
    const outcome = await this.#perform(command, context, scope);
    if (command.as) this.#assign(command.as, outcome.value);
    if (command.out !== undefined) outcome.value = await this.#dispatcher.append(command.out, outcome.value);
    if (scope.owner.options.observeWaits && WAITS.test(command.type) && !scope.queue.channel && !scope.depth)
      outcome.seen = await this.#world.sight.observe();
    return outcome;
  }

  #assign(name: string, value: unknown): void {
    if (this.#world.secrets.valueFor(name) !== undefined)
      throw new CommandError("refused", `$${name} is a secret, and cannot be set`);
    this.#world.vars[name] = value;
  }

  async #perform(command: Resolved, context: Context, scope: Scope): Promise<Outcome> {
    const inner = { ...scope, depth: scope.depth + 1, optional: scope.optional || command.try };
    let flow: Flow;
    switch (command.type) {
      case "block":
        return { flow: await this.#runList(command.body, inner) };
      case "parallel":
        return { flow: await this.#runTogether(command.commands, inner) };
      case "r":
        // Only a written 0 means forever: a variable that holds 0 is a count of nothing.
        for (let left = (context.written as Resolved<"r">).count ? command.count : Infinity; left && !flow; left--)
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
        if (command.type === "done" && !scope.owner.report.ok) context.note("it does not count: a statement failed");
        return { flow: { ending: { verb: command.type, text: this.#world.secrets.mask(command.text ?? "") } } };
      default:
        return { value: await this.#dispatcher.dispatch(command, context) };
    }
  }

  /** A loop's condition is resolved afresh each time, since its body may set the variables in it. */
  async #test(context: Context, scope: Scope): Promise<boolean> {
    await this.#dispatcher.endTap("if", context);
    const condition = this.#dispatcher.resolve(context.written, scope.headers.fps) as Resolved<"if">;
    return unlessAborted(holds(condition, context), scope.signal);
  }

  async #runList(commands: Command[], scope: Scope, sources?: string[]): Promise<Flow> {
    await this.breathe();
    scope.signal.throwIfAborted();
    for (let index = 0; index < commands.length; index++) {
      const flow = await this.execute(commands[index] as Command, scope, sources?.[index]);
      await this.breathe();
      if (!flow) continue;
      index = ("jump" in flow ? labelsOf(commands).get(flow.jump) : undefined) ?? -1;
      if (index < 0) return flow;
    }
    return undefined;
  }

  /** Each side keeps its own time. The first failure cancels the others, and is the line's. */
  async #runTogether(commands: Command[], scope: Scope): Promise<Flow> {
    const { schedule, signal } = scope;
    const { due } = schedule;
    // A signal for each side, since Node warns of one that has many listeners.
    const sides = commands.map((command) => ({ command, due, stop: new AbortController() }));
    const cancel = (reason: unknown): void => {
      for (const { stop } of sides) stop.abort(reason);
    };
    const unlink = onAbort(signal, () => cancel(signal.reason));
    let failure: unknown;
    const flows = await Promise.all(
      sides.map((side) =>
        this.execute(side.command, { ...scope, schedule: side, signal: side.stop.signal }, undefined, true)
          .catch((error): undefined => {
            if (!failure) cancel(new CommandError("stopped", "cancelled: the other side of | failed"));
            failure ??= error;
          })
          .finally(() => {
            schedule.due = side.due;
          }),
      ),
    );
    unlink();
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
