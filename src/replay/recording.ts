import type { Line } from "../elements/queries.ts";
import type { Command } from "../language/commands.ts";
import { printCommand } from "../language/printer.ts";
import type { Bus } from "../runtime/bus.ts";
import type { Gesture } from "../runtime/gesture.ts";
import { closingCheck, listing } from "./closing-check.ts";
import { savedScript } from "./saved-script.ts";
import type { Written } from "./saver.ts";

/** The browser may be closed at any moment, so the closing check is kept up to date this often. */
const REVIEW_MS = 250;

/** Collects a person's gestures, to write them as a script. */
export class Recording {
  readonly #say: (line: string) => void;
  /** One for each gesture, also those that could not be written down. */
  readonly #steps: (Command | undefined)[] = [];
  #bus: Bus | undefined;
  #first: Line[] = [];
  #latest: Line[] = [];
  #beforeLastStep: Line[] = [];
  #closing: Command | undefined;
  #said = 0;
  #timer: NodeJS.Timeout | undefined;

  /** `say` is given each statement when the next begins, and each warning. */
  constructor(say: (line: string) => void) {
    this.#say = say;
  }

  async begin(bus: Bus): Promise<void> {
    this.#first = this.#latest = await listing(bus);
    this.#bus = bus;
    const again = (): void => {
      this.#timer = setTimeout(() => this.#review(bus).then(() => this.#bus && again()), REVIEW_MS).unref();
    };
    again();
  }

  take({ command, amends }: Gesture): void {
    if (!this.#bus) return;
    const replaced = amends ? this.#steps.splice(-amends) : undefined;
    if (!amends) {
      this.#announce();
      this.#beforeLastStep = this.#latest;
      this.#closing = undefined;
    }
    this.#steps.push(command);
    if (!command && (!replaced || replaced[0]))
      this.#say("warning: a step is left out, since nothing names its element. Give it a data-testid");
  }

  /** Throws if nothing was done. */
  async script(): Promise<Written> {
    const bus = this.#bus as Bus;
    await this.#review(bus);
    this.#bus = undefined;
    clearTimeout(this.#timer);
    this.#announce();
    const commands = this.#steps.filter((command) => !!command);
    if (!commands.length) throw new Error("nothing was done, so nothing is saved");
    const url = this.#first[0]?.facts?.value;
    const text = savedScript({ commands, closing: this.#closing, url, secrets: [], vars: [] });
    return { text: bus.mask(text), checked: !!this.#closing };
  }

  #announce(): void {
    for (const command of this.#steps.slice(this.#said)) if (command) this.#say(printCommand(command));
    this.#said = this.#steps.length;
  }

  async #review(bus: Bus): Promise<void> {
    const steps = this.#steps.length;
    const lines = await listing(bus);
    if (!lines.length) return;
    this.#latest = lines;
    const closing = steps ? await closingCheck(bus, [this.#beforeLastStep, this.#first]) : undefined;
    // Nothing found may only mean that the browser has just closed.
    if (steps === this.#steps.length && (closing || (await listing(bus)).length)) this.#closing = closing;
  }
}
