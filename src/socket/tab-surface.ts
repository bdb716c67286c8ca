import type { Point } from "../elements/geometry.ts";
import type { Expectation, Found, Line, LookOptions, Met, Problem } from "../elements/queries.ts";
import type { Command, CustomCommand, Field } from "../language/commands.ts";
import { literal } from "../language/strings.ts";
import type { Offer } from "../runtime/bus.ts";
import { onAbort, unlessAborted } from "../runtime/clock.ts";
import type { Context, Handlers } from "../runtime/context.ts";
import { CommandError, messageOf, SetupError } from "../runtime/errors.ts";
import { MASK } from "../runtime/secrets.ts";
import type { Outcome, Settling, Surface, SurfaceEvent } from "../runtime/surface.ts";
import type { Reply } from "./protocol.ts";
import { TabLink, valueIn } from "./tab-link.ts";

/** The driver keeps the flow of control, the clock and what has been seen. Every other verb is the tab's. */
const OURS = /^(r|if|while|j|set|run|stop|done|fail|ask|w|wait|look)$/;

/** A command whose variables have been replaced here, as one in which the tab will find none. */
function toSend({ as: _as, try: _try, out: _out, ...command }: CustomCommand, channel: string): CustomCommand {
  const plain = (key: string, value: unknown): unknown =>
    typeof value === "string" && key !== "key" ? literal(value) : value;
  return { ...JSON.parse(JSON.stringify(command, plain)), channel };
}

function typedBy(command: Command | CustomCommand | undefined): unknown[] {
  const { fields = [command], text } = (command ?? {}) as { fields?: (Field | undefined)[]; text?: string };
  return [text, ...fields.map((field) => (field as Field | undefined)?.value)];
}

/** A person's open tab. Whole commands go to its own bus, so its policy, hooks and confirmation all hold. */
export class TabSurface implements Surface {
  readonly kind = "page";
  readonly handlers: Handlers;
  readonly lacks: string[] = ["upload"];
  readonly offer: Offer;
  readonly #link: TabLink;
  /** The tab's channels that are running a command of ours. */
  readonly #busy = new Set<string>();

  private constructor(link: TabLink, offer: Offer) {
    this.#link = link;
    this.offer = offer;
    const theirs = offer.verbs.filter((verb) => !OURS.test(verb));
    this.handlers = Object.fromEntries(theirs.map((verb) => [verb, this.forward.bind(this)]));
  }

  static async open(url: string): Promise<TabSurface> {
    const link = await TabLink.open(url);
    try {
      return new TabSurface(link, await link.inspect<Offer>({ offer: true }));
    } catch (error) {
      link.close();
      throw new SetupError(messageOf(error));
    }
  }

  /** Each of our queues runs on a channel of the tab, so that one that waits never holds up another. */
  async forward(command: CustomCommand, context: Context): Promise<unknown> {
    const { queue, signal, speed, world } = context;
    // If the last input is loading another page, this command is for that one.
    await this.settle("navigation", signal);
    signal.throwIfAborted();
    let channel = `clx${queue.channel ? `-${queue.channel}` : ""}`;
    while (this.#busy.has(channel)) channel += "_";
    this.#busy.add(channel);
    const sent = this.#link.send({ command: toSend(command, channel), join: true, silent: !speed });
    const unlink = onAbort(signal, () => void this.#link.send({ command: { type: "stop", name: channel } }));
    const reply = await sent.finally(() => {
      unlink();
      this.#busy.delete(channel);
    });
    const [result] = reply.results ?? [];
    for (const note of result?.notes ?? []) context.note(note);
    // Only the tab knows which fields take passwords. It says so by masking them.
    const shown = typedBy(result?.command);
    for (const [index, text] of typedBy(command).entries())
      if (shown[index] === MASK && text) world.secrets.notePassword(`${text}`);
    if (shown[0] === MASK) world.secrets.noteTyping(context.written);
    return valueIn(
      reply.code === "closed" && command.type === "navigate" ? await this.#arrived(command, reply) : reply,
    );
  }

  list(options: LookOptions): Promise<Line[] | Problem> {
    return this.#link.inspect({ list: options });
  }

  /** Only `if` and `while` ask, and they test once. */
  until(test: Expectation): Promise<Found | Met | Problem> {
    return this.#link.inspect({ test });
  }

  async settle(settle: Settling, signal: AbortSignal): Promise<void> {
    // It only waits. Whatever comes next reports a tab that has gone.
    if (!signal.aborted) await unlessAborted(this.#link.inspect({ settle }), signal).catch(() => {});
  }

  find(): Promise<Found> {
    return this.#wholeCommandsOnly();
  }

  act(): Promise<Outcome> {
    return this.#wholeCommandsOnly();
  }

  input(): Promise<Outcome> {
    return this.#wholeCommandsOnly();
  }

  pointer(): Promise<Point> {
    return this.#wholeCommandsOnly();
  }

  onEvent(listener: (event: SurfaceEvent) => void): () => void {
    return this.#link.interrupted.on((text) => listener({ kind: "closed", text }));
  }

  async close(): Promise<void> {
    this.#link.close();
  }

  #wholeCommandsOnly(): never {
    throw new CommandError("unsupported", "a tab takes only whole commands");
  }

  /** A page that loads another cannot answer, so the new one is asked where it is. */
  async #arrived({ path }: CustomCommand, lost: Reply): Promise<Reply> {
    const { value } = await this.#link.send({ dsl: "read url" });
    const there =
      typeof value === "string" && URL.canParse(`${path}`, value) && new URL(`${path}`, value).href === value;
    return there ? { id: lost.id, ok: true } : lost;
  }
}
