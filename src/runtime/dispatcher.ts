import type { Command, CustomCommand, Resolved } from "../language/commands.ts";
import { asText } from "../language/strings.ts";
import { resolveCommand } from "../language/variables.ts";
import { builtInVerb } from "../language/verbs.ts";
import { unlessAborted } from "./clock.ts";
import type { Context, Handler, Handlers, World } from "./context.ts";
import { CommandError } from "./errors.ts";
import { Listeners } from "./events.ts";
import { sendInput } from "./raw-input.ts";
import { isPicture } from "./surface.ts";
import { drag } from "./verbs/drag.ts";
import { elementVerbs } from "./verbs/elements.ts";
import { fill } from "./verbs/fill.ts";
import { k } from "./verbs/keyboard.ts";
import { m } from "./verbs/mouse.ts";
import { waitVerbs } from "./verbs/waits.ts";

/** Sees each command after the policy has, with its variables replaced. To refuse it, throw or return false. */
export type CommandHook = (command: Resolved | CustomCommand, context: Context) => unknown;

/** Adds text to the end of a file, for `>> FILE`. It must refuse a name that leaves its folder. */
export type Appender = (file: string, text: string) => Promise<void>;

export interface Lane {
  tail: Promise<unknown>;
}

/** Verbs that send no input, or that end a tap themselves, so that it need not end before them. */
const LEAVES_TAP = /^(k|m|w|wait|wf|wait_for|expect|S)$/;
const READS = /^(look|read|\?|if|while)$/;

/** Takes one command to its handler: variables, policy, hooks, and where its value goes. */
export class Dispatcher {
  readonly hooks: Listeners<CommandHook> = new Listeners();
  /** The host's handlers, by verb. The latest of each is in force. */
  readonly custom: Map<string, { handler: Handler; help?: string }[]> = new Map();
  /**
   * The line in which runs wait their turn, and then one for each of the host's handlers and hooks that is running:
   * those may dispatch, and must not wait for themselves.
   */
  readonly lanes: Lane[] = [{ tail: Promise.resolve() }];
  readonly builtIn: Handlers;
  readonly #world: World;
  readonly #append: Appender | undefined;

  constructor(world: World, handlers: Handlers = {}, append?: Appender) {
    this.#world = world;
    this.#append = append;
    this.builtIn = {
      ...elementVerbs,
      ...waitVerbs,
      fill,
      select: fill,
      drag,
      k,
      m,
      ...world.surface.handlers,
      ...handlers,
    };
  }

  handlerFor(verb: string): Handler | undefined {
    const own =
      builtInVerb(verb) && !this.#world.surface.lacks?.includes(verb)
        ? this.builtIn[verb as keyof Handlers]
        : undefined;
    return this.custom.get(verb)?.at(-1)?.handler ?? (own as Handler | undefined);
  }

  /** Replaces variables. A secret may stand only where text is typed; `used` collects those that did. */
  resolve(command: Command, fps: number = 60, used: Set<string> = new Set()): Resolved {
    const { vars, secrets } = this.#world;
    const lookUp = (name: string, field: string): unknown => {
      const secret = secrets.valueFor(name);
      if (secret === undefined) return Object.hasOwn(vars, name) ? vars[name] : undefined;
      if (/^(done|fail|ask)$/.test(command.type)) return `$${name}`;
      const typed = (command.type === "fill" && field === "value") || (command.type === "k" && field === "text");
      if (!typed || this.custom.has(command.type))
        throw new CommandError("refused", `$${name} may be typed only into a password field`);
      used.add(name);
      return secret;
    };
    return resolveCommand(command, { lookUp, fps });
  }

  /** A key that is still down from a tap comes up before other input, and is waited out before the screen is read. */
  async endTap(verb: string, context: Context): Promise<void> {
    if (READS.test(verb)) await context.queue.tap?.released;
    else if (context.queue.tap && !LEAVES_TAP.test(verb)) await sendInput(context, []);
  }

  async dispatch(command: Resolved, context: Context): Promise<unknown> {
    const { policy, surface, secrets } = this.#world;
    const handler = this.handlerFor(command.type);
    policy.check(command);
    if (!handler)
      throw new CommandError("unsupported", `${command.type} is not available on the ${surface.kind} surface`);
    for (const hook of this.hooks) {
      const verdict = await this.asHost(() => hook(secrets.mask(command), context), context.signal);
      if (verdict === false) throw new CommandError("refused", "the app refused this command");
    }
    if (context.queue.tap) await this.endTap(command.type, context);
    const call = (): unknown => handler(command as unknown as CustomCommand, context);
    const value = await (this.custom.has(command.type)
      ? this.asHost(call, context.signal)
      : unlessAborted(call(), context.signal));
    if (isPicture(value)) this.#world.picture = value;
    return secrets.mask(value);
  }

  /** Appends a value to a file: a list as one JSON line per item. Gives the count, which is all the producer is told. */
  async append(file: string, value: unknown): Promise<number> {
    if (!this.#append) throw new CommandError("unsupported", ">> needs a folder to write to; give one with --out");
    if (value === undefined)
      throw new CommandError("failed", `the command ran, but has no result to append to ${file}`);
    const items = Array.isArray(value) ? value.map((item) => JSON.stringify(item)) : [asText(value)];
    await this.#append(file, items.map((item) => `${item}\n`).join(""));
    return items.length;
  }

  /** Calls the host's code, which may start runs of its own. */
  async asHost<T>(call: () => T | Promise<T>, signal: AbortSignal): Promise<T> {
    const lane = { tail: Promise.resolve() };
    this.lanes.push(lane);
    try {
      return await unlessAborted(call(), signal);
    } finally {
      this.lanes.splice(this.lanes.indexOf(lane), 1);
    }
  }
}
