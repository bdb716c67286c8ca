import type { Command, Target } from "../language/commands.ts";
import { printCommand } from "../language/printer.ts";
import type { Bus } from "../runtime/bus.ts";
import type { Context } from "../runtime/context.ts";
import type { Result } from "../runtime/events.ts";
import { ONCE, selectorOf } from "../runtime/targeting.ts";
import { bareNames, CHECKS, everyCommand, mapFields, targetsOf } from "./targets.ts";

/** A finished statement, and those that ran inside it. */
interface Ran {
  result: Result;
  inner: Ran[];
}

const MAX_INNER = 1000;
/** They only steer a run, which has been steered. */
const STEERS = /^(j|label|fail|ask)$/;

/** Whether a statement did no more than show the model something. */
function onlyLooks(command: Command): boolean {
  if (command.as || command.out) return false;
  if (command.type === "tab") return !command.action && !command.index;
  // An answer that is made from what was read is still right on another day.
  if (command.type === "done") return !/\$\w/.test(command.text ?? "");
  return /^(look|read)$/.test(command.type);
}

/** What has worked on a bus, as commands that will work in another run: with lasting targets in place of refs. */
export class Transcript {
  readonly #bus: Bus;
  readonly #keepsReads: boolean;
  readonly #lasting = new Map<string, Target>();
  /** By queue and then by depth, the statements that have finished inside one that has not. */
  readonly #open = new Map<string | undefined, Ran[][]>();
  readonly #kept: { atMs: number; commands: Command[] }[] = [];
  readonly #undo: (() => void)[];
  #fault: string | undefined;

  /** With `keepsReads`, a `read` that only prints is a step too. */
  constructor(bus: Bus, keepsReads: boolean = false) {
    this.#keepsReads = keepsReads;
    const { durable } = bus;
    this.#bus = bus;
    bus.durable = true;
    this.#undo = [
      bus.on((event) => event.type === "result" && this.#take(event)),
      bus.beforeCommand((command, context) => this.#pinDown(command as Command<number>, context)),
      (): void => {
        bus.durable = durable;
      },
    ];
  }

  /** Throws if a step that worked cannot be written down. */
  get commands(): Command[] {
    if (this.#fault) throw new Error(this.#fault);
    const all = this.#kept.toSorted((a, b) => a.atMs - b.atMs).flatMap(({ commands }) => commands);
    const every = all.flatMap(everyCommand);
    const aimsAtPictures = every.some((command) => command.type === "m" && command.image);
    const senses = ({ type, as, out }: Command): boolean => /^[S?]$/.test(type) && !as && !out && !aimsAtPictures;
    // A `done` that the model was told to take back would end the script early.
    const kept = all.filter(
      (command, index) => !senses(command) && (command.type !== "done" || index === all.length - 1),
    );
    const endless = every.some((command) => command.channel && command.type === "r" && !command.count);
    return endless && !/^(stop|done)$/.test(kept.at(-1)?.type ?? "") ? [...kept, { type: "stop" }] : kept;
  }

  stop(): void {
    for (const undo of this.#undo) undo();
  }

  #hasRef(target: Target): boolean {
    return bareNames(target).some((word) => this.#bus.surface.isRef?.(word) ?? true);
  }

  /** A check gives no lasting target of its own, and its element may be gone once it has passed. */
  async #pinDown(command: Command<number>, context: Context): Promise<void> {
    const [target] = targetsOf(command) as Target<number>[];
    if (!CHECKS.test(command.type) || target === undefined || !this.#hasRef(target)) return;
    const found = await this.#bus.surface
      .find(selectorOf(target, context), "show", ONCE, { durable: true, glance: true, explain: false })
      .catch(() => undefined);
    if (found && "pin" in found && found.durable) this.#lasting.set(JSON.stringify(target), found.durable);
  }

  #take(result: Result): void {
    const { command, durable, depth, channel, atMs } = result;
    if (!command) return;
    const written = targetsOf(command);
    for (const [index, target] of (durable ? targetsOf(durable) : []).entries())
      if (this.#hasRef(written[index] as Target) && !this.#hasRef(target))
        this.#lasting.set(JSON.stringify(written[index]), target);
    const levels = this.#open.get(channel) ?? [];
    this.#open.set(channel, levels);
    const ran = { result, inner: levels.splice(depth + 1)[0] ?? [] };
    levels[depth] ??= [];
    if (!depth) this.#kept.push({ atMs, commands: this.#keep(ran) });
    else if (levels[depth].length <= MAX_INNER) levels[depth].push(ran);
  }

  /** The statement itself if it worked and all its refs are known, and otherwise the parts of it that worked. */
  #keep({ result, inner }: Ran): Command[] {
    const { ok, code, channel, durable } = result;
    const ranItsTime = ok || (code === "stopped" && !!channel && result.command?.type === "r");
    // A fill that failed has set its first fields.
    const command = (ranItsTime ? result.command : durable) as Command | undefined;
    const wanted = this.#keepsReads && command?.type === "read";
    if (command && !wanted && (STEERS.test(command.type) || onlyLooks(command))) return [];
    let known = true;
    const lasting =
      command &&
      mapFields(command, (key, value) => {
        if (!/^(target|to)$/.test(key) || value === undefined || !this.#hasRef(value as Target)) return value;
        known &&= this.#lasting.has(JSON.stringify(value));
        return this.#lasting.get(JSON.stringify(value)) ?? value;
      });
    const jumps = command && everyCommand(command).some(({ type }) => type === "j");
    if (lasting && known && !jumps) return [lasting];
    if (inner.length > MAX_INNER) this.#fault ??= `a block that did not finish ran more than ${MAX_INNER} statements`;
    if (command && everyCommand(command).length === 1 && !CHECKS.test(command.type))
      this.#fault ??= `no lasting name picks the target of ${printCommand(command)}`;
    return inner.flatMap((each) => this.#keep(each)).map((each) => (channel ? { ...each, channel } : each));
  }
}
