import { diffLines, type Shown } from "../elements/diff.ts";
import { showLine } from "../elements/lines.ts";
import type { Line, LookOptions } from "../elements/queries.ts";
import { orThrow } from "./errors.ts";
import type { Observation } from "./events.ts";
import type { Secrets } from "./secrets.ts";
import type { Surface } from "./surface.ts";

interface Seen extends Shown {
  line: Line;
}

/** With fewer fields than this, saying each one's value costs little. */
const FEWEST_FOLDED = 3;
const MAX_FILLED = 1000;

function fillOf({ key, role, name }: Line, value: string | undefined): string {
  return JSON.stringify([key, role, name, value]);
}

function apartFromValue({ line }: Seen): string {
  return showLine({ ...line, facts: { ...line.facts, value: undefined, focused: undefined } });
}
type Lister = Pick<Surface, "list" | "positions">;

function join(lines: Shown[]): string {
  return lines.map((line) => line.text).join("\n");
}

/** What the producer has been shown of the screen, so that it can be told only what changed. */
export class Sight {
  readonly #surface: Lister;
  readonly #secrets: Secrets;
  /** The fields that have been filled since the last observation, each with its value. */
  readonly #filled = new Set<string>();
  #shown: Seen[] | undefined;

  constructor(surface: Lister, secrets: Secrets) {
    this.#surface = surface;
    this.#secrets = secrets;
  }

  /** The text of `look`. A plain one is what later changes are counted from. */
  async look(options: LookOptions): Promise<string> {
    const lines = await this.#list(options);
    if (!options.all && !options.selector) this.#shown = lines;
    return join(options.selector ? lines.slice(1) : lines);
  }

  /** The producer knows what it has put in a field, so a form's values need not be read out to it again. */
  noteFilled(field: Line, value: string): void {
    if (this.#filled.size < MAX_FILLED) this.#filled.add(fillOf(field, value));
  }

  /** The changes since the last look or observation (no text if none), or the whole screen if that is shorter. */
  async observe({ whole, budget }: { whole?: boolean; budget?: number } = {}): Promise<Observation> {
    const lines = await this.#list({ budget });
    const before = whole ? undefined : this.#shown;
    this.#shown = lines;
    const changes = before && this.#changes(before, lines).join("\n");
    this.#filled.clear();
    const text = join(lines);
    return changes === undefined || changes.length > text.length * 0.8
      ? { text, whole: true }
      : { text: changes, whole: false };
  }

  #changes(before: Seen[], after: Seen[]): string[] {
    const old = new Map(before.map((each) => [each.identity, each]));
    const asFilled = after.filter((now) => {
      const { facts } = now.line;
      const was =
        now.identity && !facts?.focused && this.#filled.has(fillOf(now.line, facts?.value)) && old.get(now.identity);
      return was && was.text !== now.text && apartFromValue(was) === apartFromValue(now);
    });
    if (asFilled.length < FEWEST_FOLDED) return diffLines(before, after);
    const known = before.map((was) => asFilled.find(({ identity }) => identity === was.identity) ?? was);
    return [`~ ${asFilled.map(({ identity }) => identity).join(" ")}: as filled`, ...diffLines(known, after)];
  }

  async #list(options: LookOptions): Promise<Seen[]> {
    // Masking comes before the lines are cut to length, which could leave part of a secret.
    const lines = this.#secrets.mask(orThrow(await this.#surface.list(options)));
    return lines.map((line) => ({
      line,
      identity:
        line.handle ??
        (line.role === "page"
          ? line.role
          : line.name.startsWith("not listed:") && line.role === "note"
            ? "(not listed)"
            : undefined),
      text: showLine(line, this.#surface.positions),
    }));
  }
}
