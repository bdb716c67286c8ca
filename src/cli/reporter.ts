import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { echoLine, resultText } from "../runtime/echo.ts";
import type { BusEvent, Ending, Result } from "../runtime/events.ts";
import type { Sensed, Senses } from "../runtime/senses.ts";
import { isPicture, type Picture } from "../runtime/surface.ts";
import { print, showStatus, tell } from "./output.ts";

export interface ReporterOptions {
  json?: boolean;
  /** No echo. */
  quiet?: boolean;
  /** Where pictures go. By default, a new temporary folder. */
  out?: string;
  /** `conclude` will be called after each run. */
  awaitsEnding?: boolean;
  /** Where results go, unless they are JSON. By default stdout. */
  results?: (text: string) => void;
}

/** The values of the statements inside a top-level one. */
interface Nested {
  values: { source: string; value: unknown }[];
  leftOut: number;
}

const MAX_NESTED = 100_000;
/** Tokens a second. A terminal or a pipe takes more than a model does. */
const READINGS_BUDGET = 4000;
const MAX_READINGS = 10_000;

function rounded(ms: number): number {
  return Math.round(ms * 10) / 10;
}

/** Shows a bus's events: the echo on stderr, and results on stdout as text or JSON lines. */
export class Reporter {
  readonly #options: ReporterOptions;
  /** By queue, while a top-level statement runs on it. */
  readonly #running = new Map<string | undefined, Nested>();
  /** With JSON: the readings that wait for the next line. */
  #readings: string[] = [];
  #folder: string | undefined;
  #pictures = 0;
  #ending = false;
  #last: { result: Result; nested?: Nested } | undefined;

  constructor(options: ReporterOptions) {
    this.#options = options;
    this.#folder = options.out;
  }

  take(event: BusEvent): void {
    if (event.type === "surface" && event.kind !== "change") tell(`[${event.kind}] ${event.text}`);
    else if (event.type === "result") this.#takeResult(event);
    else if (event.type === "start") {
      if (!this.#options.quiet) tell(echoLine(event));
      if (!event.channel) showStatus(event.source);
      if (!event.depth) this.#running.set(event.channel, { values: [], leftOut: 0 });
    }
  }

  /** Shows the readings of the sensors that `S` turns on, as they come. Returns what shows the last ones, and ends that. */
  follow(senses: Senses | undefined): (signal?: AbortSignal) => Promise<void> {
    const readings = senses?.listen({ live: true, budget: READINGS_BUDGET });
    const shown = (async (): Promise<void> => {
      for await (const sensed of readings ?? []) this.#takeReadings(sensed);
    })();
    return async (signal?: AbortSignal): Promise<void> => {
      const last = !signal?.aborted && (await readings?.take(signal).catch(() => undefined));
      if (last) this.#takeReadings(last);
      readings?.close();
      await shown;
      for (const line of this.#readings.splice(0)) tell(line);
    };
  }

  /** A run is over. The JSON line of the statement that ended it has waited for this, to carry its text. */
  conclude(ending: Ending | undefined): void {
    const outcome = ending?.verb === "fail" ? { ok: false, error: ending.text } : { value: ending?.text || undefined };
    if (this.#last) print(jsonLine({ ...this.#last.result, ...outcome }, this.#last.nested, this.#readings.splice(0)));
    this.#last = undefined;
    this.#ending = false;
  }

  #takeReadings({ lines, picture }: Sensed): void {
    const { json, results = print } = this.#options;
    const all = picture ? [...lines, `[screen] ${this.#save(picture).path}`] : lines;
    if (json) this.#readings = [...this.#readings, ...all].slice(-MAX_READINGS);
    else for (const line of all) results(line);
  }

  #takeResult(result: Result): void {
    const { json, results = print } = this.#options;
    const { ok, source, depth, channel, error, code, tried, notes = [] } = result;
    const picture = isPicture(result.value) ? this.#save(result.value) : undefined;
    const value = picture ?? result.value;
    const parent = depth ? (this.#running.get(channel) ?? this.#running.get(undefined)) : undefined;
    const nested = depth ? undefined : this.#running.get(channel);
    if (!depth) this.#running.delete(channel);
    if (!channel) showStatus();
    for (const note of notes) tell(`note: ${note}`);
    // A block fails with its statement's error, so that is shown once, by the block.
    if (!ok && code !== "stopped" && (tried || !parent))
      tell(
        `${tried ? "ignored" : "error"}: ${source && code !== "timeout" ? `${source.split("\n", 1)[0]?.slice(0, 80)}: ` : ""}${error}`,
      );
    this.#ending ||= ok && !!this.#options.awaitsEnding && /^(done|fail|ask)$/.test(result.command?.type ?? "");
    if (!json) {
      const text = picture ? [picture.path, picture.caption].filter(Boolean).join("\n") : resultText(result);
      if (text !== undefined) results(text);
    } else if (this.#ending && ok && !depth && !channel) this.#last = { result, nested };
    else if (!parent) print(jsonLine({ ...result, value }, nested, this.#readings.splice(0)));
    else if (value !== undefined && parent.values.length < MAX_NESTED) parent.values.push({ source, value });
    else if (value !== undefined) parent.leftOut++;
  }

  #save({
    data,
    mediaType,
    width,
    height,
    caption,
  }: Picture): Pick<Picture, "width" | "height" | "caption"> & { path: string } {
    this.#folder ??= mkdtempSync(join(tmpdir(), "clx-"));
    mkdirSync(this.#folder, { recursive: true });
    let path: string;
    do path = join(this.#folder, `screen-${++this.#pictures}.${mediaType.split("/")[1]}`);
    while (existsSync(path));
    writeFileSync(path, data, { encoding: "base64", flag: "wx" });
    return { path, width, height, caption };
  }
}

function jsonLine(
  { source, ok, value, error, code, tried, notes, channel, atMs, tookMs }: Result,
  nested: Nested | undefined,
  readings: string[],
): string {
  return JSON.stringify({
    source,
    ok,
    value,
    error,
    code,
    tried: tried || undefined,
    values: nested?.values.length ? nested.values : undefined,
    valuesLeftOut: nested?.leftOut || undefined,
    notes,
    readings: readings.length ? readings : undefined,
    channel,
    atMs: rounded(atMs),
    tookMs: rounded(tookMs),
  });
}
