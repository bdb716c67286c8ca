import { type Command, type Field, nestedCommands, type Target } from "../language/commands.ts";
import type { Context } from "./context.ts";
import { asCommandError, CommandError } from "./errors.ts";
import type { Result, Started } from "./events.ts";
import type { Scope } from "./executor.ts";
import { typesCharacters } from "./secrets.ts";

function typesText(command: Command): boolean {
  return command.type === "fill" || typesCharacters(command);
}

function holdsText(command: Command): boolean {
  return typesText(command) || nestedCommands(command).some(holdsText);
}

/** The command with each of its targets replaced by the lasting one that was found for it. */
function withDurables(command: Command, durables: (Target<number> | undefined)[]): Command {
  const [target, to] = durables;
  if (!durables.length) return command;
  if (command.type === "fill" && "fields" in command) {
    const fields = command.fields.map((field, index) => ({ ...field, target: durables[index] ?? field.target }));
    return { ...command, fields };
  }
  return { ...command, ...("target" in command && target && { target }), ...("to" in command && to && { to }) };
}

/** One statement while it runs: the context that its handler gets, and its echo and result, with secrets masked. */
export class Step {
  readonly context: Context;
  /** The secrets that went into its command. */
  readonly secrets: Set<string> = new Set();
  readonly #scope: Scope;
  readonly #started: Started;
  readonly #began: number;
  readonly #notes: string[] = [];
  #echoed = false;

  constructor(world: Context["world"], command: Command, source: string, scope: Scope, atMs: number) {
    const { owner, queue, schedule, signal, depth, headers } = scope;
    const { secrets } = world;
    this.#scope = scope;
    this.#started = { source, atMs, depth, channel: queue.channel };
    this.#began = world.clock.now();
    this.context = {
      world,
      queue,
      schedule,
      signal,
      written: command,
      source,
      speed: owner.options.silent ? undefined : (headers.speed ?? 1),
      secretsIn: (text: string): string[] =>
        [...this.secrets].filter((name) => text.includes(secrets.valueFor(name) as string)),
      note: (text: string): void => void this.#notes.push(text),
      echo: (): void => this.#echo(secrets.redact(command, source).source),
      durables: [],
    };
    // Whether text is a password is known only once its field has been found, so its echo waits until then.
    if (typesText(command)) return;
    const shown = secrets.redact(command, source).source;
    this.#echo(holdsText(command) ? `${command.type === "parallel" ? "… | " : shown.split("{", 1)[0]}…` : shown);
  }

  get tookMs(): number {
    return this.context.world.clock.now() - this.#began;
  }

  succeed(outcome: Pick<Result, "value" | "seen">): void {
    const { world, written, source, durables } = this.context;
    // A `fill` that worked has seen each of its fields, so their names need not be guessed from.
    const guess = written.type !== "fill";
    const durable = world.durable && world.secrets.redact(withDurables(written, durables), source, guess).command;
    this.#finish({
      ...world.secrets.redact(written, source, guess),
      ...outcome,
      ...(durable && { durable }),
      ok: true,
    });
  }

  /** Gives the error to pass on, unless `try` takes it. */
  fail(thrown: unknown): CommandError | undefined {
    const { world, written, source, signal } = this.context;
    const shown = world.secrets.redact(written, source);
    const cause = asCommandError(signal.aborted ? signal.reason : thrown);
    const message = world.secrets.mask(cause.message);
    // The first error's stack and cause would still hold the secret.
    const failure = message === cause.message ? cause : new CommandError(cause.code, message);
    const tried = written.try && !signal.aborted;
    const error = failure.source && !this.#scope.depth ? `${failure.source}: ${message}` : message;
    if (!signal.aborted) failure.source ??= shown.source;
    this.#finish({ ...shown, ok: false, error, code: failure.code, tried, ...this.#partDone() });
    return tried ? undefined : failure;
  }

  /** The fields that a `fill` set before it failed stay set, so a saved script needs them. */
  #partDone(): Pick<Result, "durable"> {
    const { world, written, source, durables, filled } = this.context;
    const whole = world.durable && filled ? withDurables(written, durables) : undefined;
    if (!whole || !("fields" in whole)) return {};
    const [first, ...rest] = whole.fields.slice(0, filled) as [Field, ...Field[]];
    const part: Command = rest.length ? { type: "fill", fields: [first, ...rest] } : { type: "fill", ...first };
    return { durable: world.secrets.redact(part, source, false).command };
  }

  #echo(source: string): void {
    if (!this.#echoed) this.#scope.owner.emit({ type: "start", ...this.#started, source });
    this.#echoed = true;
  }

  #finish(result: Omit<Result, "atMs" | "depth" | "tookMs">): void {
    const { world } = this.context;
    const { tookMs } = this;
    const notes = this.#notes.length && { notes: world.secrets.mask(this.#notes) };
    this.#echo(result.source);
    this.#scope.owner.emit({ type: "result", ...this.#started, ...result, tookMs, ...(notes || {}) });
  }
}
