import type { Line } from "../elements/queries.ts";
import type { Bus } from "../runtime/bus.ts";
import { closingCheck, listing } from "./closing-check.ts";
import { endsWithCheck, savedScript } from "./saved-script.ts";
import { Transcript } from "./transcript.ts";

const ACTS = /^(click|submit|fill|select|drag|upload|navigate|back|launch)$/;

export interface Written {
  text: string;
  /** It ends with a check, so a replay that does not do the task fails. */
  checked: boolean;
}

/** Follows an agent's run, to write what worked as a script. */
export class Saver {
  readonly #bus: Bus;
  readonly #transcript: Transcript;
  readonly #unhook: () => void;
  readonly #vars: string[];
  #first: Line[] | undefined;
  #beforeLastStep: Line[] = [];

  constructor(bus: Bus) {
    this.#bus = bus;
    this.#vars = Object.keys(bus.vars);
    this.#transcript = new Transcript(bus);
    this.#unhook = bus.beforeCommand(async (command, { queue }) => {
      const acts = ACTS.test(command.type) || (command.type === "k" && /^(ret|enter)$/i.test(`${command.key}`));
      if (queue.channel || (this.#first && !acts)) return;
      this.#beforeLastStep = await listing(bus);
      this.#first ??= this.#beforeLastStep;
    });
  }

  stop(): void {
    this.#unhook();
    this.#transcript.stop();
  }

  /** Throws if what was done cannot be written down. */
  async script(task: string, signal: AbortSignal): Promise<Written> {
    const bus = this.#bus;
    const { commands } = this.#transcript;
    if (!commands.length) throw new Error("the model answered without doing anything that could be done again");
    await bus.surface.settle("quiet", signal);
    const own = endsWithCheck(commands);
    const closing = own ? undefined : await closingCheck(bus, [this.#beforeLastStep, this.#first ?? []]);
    const url =
      bus.surface.kind === "browser" ? bus.mask(this.#first?.[0]?.facts?.value ?? "") || undefined : undefined;
    const text = savedScript({
      commands,
      closing,
      task: bus.redact(task),
      url,
      desktop: bus.surface.kind === "desktop",
      secrets: bus.offer().secrets,
      vars: this.#vars,
    });
    return { text, checked: own || !!closing };
  }
}
