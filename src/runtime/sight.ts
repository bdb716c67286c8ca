import { diffLines, type Shown } from "../elements/diff.ts";
import { showLine } from "../elements/lines.ts";
import type { LookOptions } from "../elements/queries.ts";
import { orThrow } from "./errors.ts";
import type { Observation } from "./events.ts";
import type { Secrets } from "./secrets.ts";
import type { Surface } from "./surface.ts";

function join(lines: Shown[]): string {
  return lines.map((line) => line.text).join("\n");
}

/** What the producer has been shown of the screen, so that it can be told only what changed. */
export class Sight {
  readonly #surface: Surface;
  readonly #secrets: Secrets;
  #shown: Shown[] | undefined;

  constructor(surface: Surface, secrets: Secrets) {
    this.#surface = surface;
    this.#secrets = secrets;
  }

  /** The text of `look`. A plain one is what later changes are counted from. */
  async look(options: LookOptions): Promise<string> {
    const lines = await this.#list(options);
    if (!options.all && !options.selector) this.#shown = lines;
    return join(options.selector ? lines.slice(1) : lines);
  }

  /** The changes since the last look or observation (no text if none), or the whole screen if that is shorter. */
  async observe({ whole, budget }: { whole?: boolean; budget?: number } = {}): Promise<Observation> {
    const lines = await this.#list({ budget });
    const before = whole ? undefined : this.#shown;
    this.#shown = lines;
    const changes = before && diffLines(before, lines).join("\n");
    const text = join(lines);
    return changes === undefined || changes.length > text.length * 0.8
      ? { text, whole: true }
      : { text: changes, whole: false };
  }

  async #list(options: LookOptions): Promise<Shown[]> {
    // Masking comes before the lines are cut to length, which could leave part of a secret.
    const lines = this.#secrets.mask(orThrow(await this.#surface.list(options)));
    return lines.map((line) => ({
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
