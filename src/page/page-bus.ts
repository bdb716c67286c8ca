import { textOf } from "../elements/text.ts";
import { readingOf } from "../language/reply-reader.ts";
import { show } from "../language/strings.ts";
import { Bus, type BusOptions } from "../runtime/bus.ts";
import { CommandError } from "../runtime/errors.ts";
import { Listeners, type Report } from "../runtime/events.ts";
import type { ConfirmRequest } from "../runtime/policy.ts";
import type { RunOptions, StreamOptions } from "../runtime/run-options.ts";
import { fetchScript } from "./load-script.ts";
import type { PageOptions } from "./page-host.ts";
import { PageSurface } from "./page-surface.ts";
import { actionsIn, type ListedAction } from "./tagged.ts";

export type PageBusOptions = Omit<BusOptions, "surface"> & PageOptions;
export type Confirmer = (request: ConfirmRequest) => boolean | Promise<boolean>;

export interface PageRunOptions extends RunOptions {
  /** The commands come from a model or another process, not from the app or the person. `stream` always does. */
  untrusted?: boolean;
}

/** How a reply's action blocks went. */
export interface BlocksResult {
  /** How many statements succeeded. */
  ran: number;
  errors: string[];
}

/** The verbs that end a reply. They are not actions. */
export const ENDINGS: RegExp = /^(done|fail|ask)\b/;

/** A bus that operates the page that it runs in. Making one touches no DOM, so it is safe on a server. */
export class PageBus extends Bus {
  declare readonly surface: PageSurface;
  readonly #confirmers: Listeners<Confirmer>;
  #untrusted = 0;

  constructor(options: PageBusOptions = {}) {
    const surface = new PageSurface(options, () => !this.#untrusted && !this.active.channels.length);
    const confirmers = new Listeners<Confirmer>(options.confirm && [options.confirm]);
    super({
      loadScript: (name) => this.loadScript(name),
      ...options,
      surface,
      confirm(request: ConfirmRequest): ReturnType<Confirmer> {
        const confirm = [...confirmers].at(-1);
        if (confirm) return confirm(request);
        throw new CommandError(
          "refused",
          `${request.role} ${show(request.name)} is marked as dangerous, and nobody here can confirm it; the app must call onConfirm`,
        );
      },
    });
    this.#confirmers = confirmers;
  }

  /** Changes the options that are given. Returns what puts them back. */
  configure(options: PageOptions): () => void {
    const current = this.surface.options;
    const before = Object.fromEntries(Object.keys(options).map((key) => [key, current[key as keyof PageOptions]]));
    Object.assign(current, options);
    return (): void => void Object.assign(current, before);
  }

  /** Sets who is asked before a `data-action-danger` element is operated. Returns what removes it. */
  onConfirm(confirm: Confirmer): () => void {
    return this.#confirmers.on(confirm);
  }

  /** Every visible element with a `data-action`, on screen or scrolled away. */
  listActions(): ListedAction[] {
    const actions = this.surface.trees.flatMap(actionsIn);
    for (const action of actions) action.label = this.mask(action.label);
    return actions;
  }

  /** The page's visible text. */
  readState(): string {
    return this.mask(this.surface.trees.map((tree) => textOf(tree, tree.root())).join("\n"));
  }

  override run(script: Parameters<Bus["run"]>[0], options: PageRunOptions = {}): Promise<Report> {
    return this.#watched(options.untrusted, () => super.run(script, options));
  }

  override stream(text: Parameters<Bus["stream"]>[0], options?: StreamOptions): Promise<Report> {
    return this.#watched(true, () => super.stream(text, options));
  }

  /** Checks a script whole, with its sub-scripts, and runs it. Rejects with a `ScriptError` or a `CommandError`. */
  runScriptText(text: string, options?: PageRunOptions): Promise<Report> {
    return this.run(text, { script: true, ...options });
  }

  /** Loads `/scripts/NAME.script`, and runs it as `runScriptText` does. */
  async runScript(name: string, options?: PageRunOptions): Promise<Report> {
    const { id, text } = await this.loadScript(name);
    return this.runScriptText(text, { file: id, ...options });
  }

  loadScript(name: string): Promise<{ id: string; text: string }> {
    return fetchScript(this.surface.options.scripts ?? "/scripts", name);
  }

  /** Runs the action blocks of a whole reply, or of a stream as it arrives. A failure ends the reply. It never rejects. */
  async runActionBlocks(reply: string | AsyncIterable<string>, options?: StreamOptions): Promise<BlocksResult> {
    const whole = typeof reply === "string";
    const reading = whole && options?.startsInReasoning === undefined ? readingOf(reply) : {};
    if (!reading) return { ran: 0, errors: ["nothing ran: a </think> inside a fence may or may not end reasoning"] };
    const { results, error } = await this.stream(whole ? [reply] : reply, { ...options, ...reading });
    const errors = results.flatMap((each) => (each.ok || each.tried ? [] : `${each.source}: ${each.error}`));
    return {
      ran: results.filter(({ ok, source }) => ok && !ENDINGS.test(source)).length,
      errors: error && !errors.length ? [error.message] : errors,
    };
  }

  /** From now on, the person's Esc stops everything. Any run does this first. */
  watchEscape(): void {
    addEventListener("keydown", this.#stopOnEscape, true);
  }

  override close(): Promise<void> {
    globalThis.removeEventListener?.("keydown", this.#stopOnEscape, true);
    return super.close();
  }

  readonly #stopOnEscape = (event: KeyboardEvent): void => {
    if (event.isTrusted && event.key === "Escape" && !event.isComposing) void this.stop();
  };

  async #watched(untrusted: boolean | undefined, run: () => Promise<Report>): Promise<Report> {
    if (!globalThis.document) throw new CommandError("unsupported", "this bus runs commands only in a browser");
    this.watchEscape();
    if (untrusted) this.#untrusted++;
    try {
      return await run();
    } finally {
      if (untrusted) this.#untrusted--;
    }
  }
}

/** The bus that an app's scripts, assistant and socket share. */
export const commandBus: PageBus = new PageBus({ cursor: true });
