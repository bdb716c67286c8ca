import { runLoop } from "../agent/loop.ts";
import type { StreamModel } from "../agent/model.ts";
import type { Command, Fields } from "../language/commands.ts";
import { positions } from "../language/parser.ts";
import { printCommand } from "../language/printer.ts";
import type { Bus } from "../runtime/bus.ts";
import { CommandError, messageOf } from "../runtime/errors.ts";
import type { Broken, Recovered } from "../runtime/run-options.ts";
import type { Edit } from "./edits.ts";
import { Transcript } from "./transcript.ts";

export interface RepairOptions {
  bus: Bus;
  loadModel(): Promise<StreamModel>;
  /** Tells the person how a repair is going. */
  say(text: string): void;
}

const STEPS = /^(click|fill|select|submit|hover|focus|drag|upload|scroll|read)$/;
/** The step's element was not there to be used. Any other failure is the app's or the policy's answer. */
const LOST_TARGET = /^(missing|ambiguous|blocked|stale)$/;
/** What the model may do to find the step's element, and to bring it into reach. */
const ON_THE_WAY = /^(look|read|\?|wf|wait_for|expect|w|wait|scroll|hover|click)$/;
const MAX_TURNS = 4;
const MAX_ON_THE_WAY = 2;
const MAX_REPAIRS = 10;
const STEPS_SHOWN = 6;

function family({ type }: Pick<Command, "type">): string {
  return type === "select" ? "fill" : type;
}

/** What a step does, apart from where. A repair must keep all of it. */
function substance(command: Command): string[] {
  const { fields = [command], as, out, files, format, direction, button, count } = command as unknown as Fields;
  return (fields as Fields[]).map(({ value }) =>
    JSON.stringify([value, as, out, files, format, direction, button, count]),
  );
}

/** Has a model find what became of the element of a step that no longer works, and keeps the edits that follow. */
export class Repairer {
  /** By script; those of `-e` text are under `undefined`. */
  readonly edits: Map<string | undefined, Edit[]> = new Map();
  /** The model is at work, so the bus's events are not the script's own. */
  busy: boolean = false;
  readonly #options: RepairOptions;
  #count = 0;

  constructor(options: RepairOptions) {
    this.#options = options;
  }

  /** For a run's `recover`. Gives nothing unless the step has now been done. */
  async recover(broken: Broken): Promise<Recovered | undefined> {
    const { command, error, file, signal } = broken;
    const { bus, say } = this.#options;
    const at = positions.get(command);
    if (this.busy || !at || !STEPS.test(command.type) || !LOST_TARGET.test(error.code)) return undefined;
    const edits = this.edits.get(file) ?? [];
    const known = edits.find(({ line, column }) => line === at.line && column === at.column);
    this.busy = true;
    try {
      if (known) await bus.run(known.replacement, { signal });
      else {
        say(`repairing ${file ?? "-e"}:${at.line}: ${broken.source}: ${error.message}`);
        if (++this.#count > MAX_REPAIRS) throw new Error(`${MAX_REPAIRS} steps have needed it. Make the script anew`);
        this.edits.set(file, [...edits, { ...at, old: command, replacement: await this.#repair(broken) }]);
      }
      return { value: bus.history.findLast((result) => result.ok && result.command?.type === command.type)?.value };
    } catch (thrown) {
      if (!signal.aborted) say(`not repaired: ${messageOf(thrown)}`);
      return undefined;
    } finally {
      this.busy = false;
    }
  }

  async #repair(broken: Broken): Promise<Command[]> {
    const { bus, loadModel } = this.#options;
    const model = await loadModel();
    const { command, signal } = broken;
    const task = this.#task(broken);
    const wanted = substance(command);
    const transcript = new Transcript(bus, command.type === "read");
    const clicks = (): number => transcript.commands.filter(({ type }) => type === "click").length;
    const unhook = bus.beforeCommand((_resolved, { written, queue }) => {
      // A script's channels go on beside the repair.
      if (queue.channel && !written.channel) return;
      const same = family(written) === family(command) && substance(written).every((part) => wanted.includes(part));
      const spare = written.type !== "click" || clicks() <= MAX_ON_THE_WAY;
      if (!spare || written.channel || !(same || (ON_THE_WAY.test(written.type) && !written.as && !written.out)))
        throw new CommandError(
          "refused",
          "a repair may only reach the step's element, and do the step with its own values",
        );
    });
    try {
      const { status, answer } = await runLoop({ bus, model, task, signal, maxTurns: MAX_TURNS });
      if (status !== "done") throw new Error(`${answer}`);
    } finally {
      unhook();
      transcript.stop();
    }
    const steps = transcript.commands.filter(({ type, channel }) => type !== "done" && !channel);
    const last = steps.findLastIndex((step) => family(step) === family(command));
    const done = steps.filter((step) => family(step) === family(command)).flatMap(substance);
    if (!wanted.every((part) => done.includes(part))) throw new Error("the model did not do the whole step");
    const replacement = steps.filter((step, index) => index <= last || step.type === "click");
    const { timeout } = command as { timeout?: number };
    return replacement.map((step, index) => (index === last && timeout !== undefined ? { ...step, timeout } : step));
  }

  #task({ source, error }: Broken): string {
    const before = this.#options.bus.history.filter(({ ok, command }) => ok && STEPS.test(command?.type ?? ""));
    const steps = before.slice(-STEPS_SHOWN).map(({ command }) => printCommand(command as Command));
    return `A saved script is being replayed, and one step no longer works, most likely because its target was renamed or moved.
${steps.length ? `These have run:\n${steps.join("\n")}\n` : ""}This one failed:
${source}
${error.message}
Do that one step: write the whole statement again, with the target that now serves the same purpose and all else unchanged. If need be, first open a menu or close what covers it. Do no other step, and end with done. If nothing serves the same purpose, or the item that it was for is gone, end with fail: never pick another item.`;
  }
}
