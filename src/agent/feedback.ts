import { nestedCommands } from "../language/commands.ts";
import { inert, show } from "../language/strings.ts";
import type { Bus, ObserveOptions } from "../runtime/bus.ts";
import { unlessAborted } from "../runtime/clock.ts";
import { resultText, stillActive } from "../runtime/echo.ts";
import { messageOf } from "../runtime/errors.ts";
import type { BusEvent, Observation, Result } from "../runtime/events.ts";
import type { Sensed } from "../runtime/senses.ts";
import { isPicture, type Picture } from "../runtime/surface.ts";
import { estimateTokens } from "./tokens.ts";

interface Entry {
  text: string;
  times: number;
  /** Set on a failure. */
  error?: string;
  tried?: boolean;
}

interface View extends Observation {
  heading: string;
  /** The model asked for it with `look`. */
  asked?: boolean;
}

interface Account {
  allRan: boolean;
  counts?: boolean;
  remarks: string[];
  active: Bus["active"];
}

const MAX_ENTRIES = 400;
const MAX_LOOKS = 8;
const MAX_IMAGES = 3;
const SOURCE_CHARS = 80;
const ERROR_CHARS = 1000;
const KEPT_VALUE_CHARS = 200;
/** Values that the runtime words itself, with the page's part already quoted. */
const OUR_WORDS = /^\[OK (wf|wait_for)\] /;

const PAST_A_DIALOG = /^(click|fill|select|submit|read|expect|navigate|back|reload)$/;

/** Nothing in an entry can begin a line, so nothing in it can pose as another entry. */
export function oneLine(text: string, max: number): string {
  const line = inert(text.slice(0, max + 1).replace(/[\s\u0085]+/g, " "));
  return text.length > max ? `${line.slice(0, max)}…` : line;
}

/** An observation, or in its place why there is none. It rejects only if the signal aborts. */
export function observeOrSayWhy(bus: Bus, options: ObserveOptions & { signal: AbortSignal }): Promise<Observation> {
  return unlessAborted(bus.observe(options), options.signal).catch((error) => {
    options.signal.throwIfAborted();
    return { text: `(it cannot be listed: ${oneLine(messageOf(error), 300)})`, whole: false };
  });
}

function nameOf({ source, channel }: Result): string {
  return (channel && !source.startsWith("@") ? `@${channel}: ` : "") + oneLine(source, SOURCE_CHARS);
}

/** What has happened on the bus since the model was last told, in a bounded form. */
export class Feedback {
  readonly images: Picture[] = [];
  readonly readings: string[] = [];
  /** How many of the reply's own statements succeeded. */
  ran: number = 0;
  /** A dialog opened, in this turn or an earlier one, and no statement has answered it. */
  dialog: "new" | "told" | undefined;
  /** Changes would be counted from a listing that the model will not get. */
  needsWhole: boolean = false;
  readonly #entries: Entry[] = [];
  readonly #budget: number;
  readonly #lastDepth = new Map<string | undefined, number>();
  #views: View[] = [];
  #leftOut = 0;

  /** `budget` is in tokens, and is for the results; listings have their own. */
  constructor(budget: number) {
    this.#budget = budget;
  }

  take(event: BusEvent): void {
    if (event.type === "result") this.#takeResult(event);
    if (event.type !== "surface" || event.kind === "change") return;
    if (event.kind === "dialog") this.dialog = "new";
    this.#add(`Event: ${oneLine(event.text, ERROR_CHARS)}`);
  }

  /** Adds an observation. A whole one takes the place of those before it, unless the model asked for them. */
  see(seen: Observation, when: string = ""): void {
    if (seen.whole) this.#views = this.#views.filter((view) => view.asked);
    if (seen.whole) this.needsWhole = false;
    if (seen.text) this.#views.push({ ...seen, heading: `${seen.whole ? "Screen" : "Changes"}${when}:` });
  }

  /** Adds the sensors' readings, which have a budget of their own. */
  sense({ lines, picture }: Sensed = { lines: [] }): void {
    this.readings.push(...lines);
    if (picture) this.#addImage(picture);
    if (picture) this.readings.push(`[screen] image ${picture.width}x${picture.height}`);
  }

  /** Something failed outside `try`, on any queue. */
  get failed(): boolean {
    return this.#entries.some(({ error, tried }) => error !== undefined && !tried);
  }

  /** The listings and changes, in order. */
  get screen(): Observation {
    const text = this.#views.map((view) => `${view.heading}\n${view.text}`).join("\n");
    return { text, whole: this.#views.some((view) => view.whole) };
  }

  /** The results within the budget: the failures, then the first and the last, with a count of the rest. */
  get lines(): string[] {
    const entries = this.#entries;
    const fromBothEnds = entries.map((_, n) => entries[n % 2 ? n >> 1 : entries.length - 1 - (n >> 1)] as Entry);
    const kept = new Set<Entry>();
    let room = this.#budget;
    for (const entry of new Set([...fromBothEnds.filter(({ error }) => error), ...fromBothEnds])) {
      const cost = estimateTokens(entry.text);
      if (cost > room && kept.size) continue;
      kept.add(entry);
      room -= cost;
    }
    const lines = entries
      .filter((entry) => kept.has(entry))
      .map(({ text, times }) => (times > 1 ? `${text} (${times} times)` : text));
    const missing = this.#leftOut + entries.length - kept.size;
    return missing ? [...lines, `(${missing} more results are left out)`] : lines;
  }

  /** All that the model is told beside the screen. With `counts`, it is told how many statements ran before a failure. */
  account({ allRan, counts = true, remarks, active }: Account): string[] {
    return [
      this.ran > 0 && (allRan && !this.failed ? "All ran." : counts && `${this.ran} ran.`),
      ...this.lines,
      ...remarks,
      ...stillActive(active),
      ...this.readings,
      !this.screen.text && !this.readings.some((line) => line.startsWith("[screen]")) && "Nothing changed on screen.",
    ].filter((line) => typeof line === "string");
  }

  #add(text: string, failure?: Pick<Entry, "error" | "tried">): void {
    const last = this.#entries.at(-1);
    if (last?.text === text) last.times++;
    else if (this.#entries.push({ text, times: 1, ...failure }) > MAX_ENTRIES) {
      const dull = this.#entries.findIndex((entry, index) => index >= MAX_ENTRIES / 2 && !entry.error);
      this.#entries.splice(dull < 0 ? MAX_ENTRIES / 2 : dull, 1);
      this.#leftOut++;
    }
  }

  #addImage(picture: Picture): void {
    if (this.images.push(picture) > MAX_IMAGES) this.images.shift();
  }

  #takeResult(result: Result): void {
    const { ok, command, depth, channel, notes = [], seen } = result;
    const name = nameOf(result);
    const hadBody = (this.#lastDepth.get(channel) ?? 0) > depth;
    this.#lastDepth.set(channel, depth);
    if (!ok) {
      this.#takeFailure(result, name);
      return;
    }
    if (!depth && !channel) this.ran++;
    // A person may have answered it: an open dialog lets none of these succeed.
    if (command?.type === "dialog" || (this.dialog === "told" && PAST_A_DIALOG.test(command?.type ?? "")))
      this.dialog = undefined;
    const value = command?.type === "if" && !hadBody ? "nothing in it ran" : this.#takeValue(result, name);
    const fresh = notes.filter((note) => this.#entries.at(-1)?.text !== `Event: ${note}`);
    const said = [value, ...fresh.map((note) => `(${oneLine(note, ERROR_CHARS)})`)].filter(Boolean).join(" ");
    if (said) this.#add(`${name} → ${said}`);
    if (seen) this.see(seen, ` at ${name}`);
  }

  #takeFailure({ code, tried, error = "", command }: Result, name: string): void {
    // The loop words a cut itself, and what was stopped on purpose has not failed.
    if (code === "stopped" || code === "cut") return;
    // A block fails with the error of the statement inside it, which has just been added.
    const inner = this.#entries.at(-1);
    const holdsOthers = command && (command.type === "run" || nestedCommands(command).length > 0);
    const repeats = holdsOthers && inner?.error && !inner.tried && error.endsWith(inner.error);
    if (repeats && !tried) return;
    if (repeats) this.#entries.pop();
    this.#add(`${tried ? "" : "FAILED "}${name} → ${tried ? "failed: " : ""}${oneLine(error, ERROR_CHARS)}`, {
      error,
      tried,
    });
  }

  #takeValue(result: Result, name: string): string | undefined {
    const { value, command } = result;
    if (value === undefined) return undefined;
    if (command?.type === "look") {
      const whole = command.target === undefined && !command.scope;
      const listed = !command.out && this.#views.filter((view) => view.asked).length < MAX_LOOKS;
      if (listed && whole) this.see({ text: "", whole });
      if (listed) this.#views.push({ heading: `${name}:`, text: `${value}`, whole, asked: true });
      else this.needsWhole ||= whole;
      if (!command.out) return listed ? undefined : "left out";
    }
    if (isPicture(value)) this.#addImage(value);
    const sighted = isPicture(value) ? value.caption : command?.type === "?" && command.sensor === "screen" && value;
    const sights = typeof sighted === "string" && oneLine(sighted.replaceAll("\n", "; "), this.#budget * 2);
    if (command?.out || isPicture(value)) return [resultText(result), sights].filter(Boolean).join(" ");
    if (sights) return sights;
    const text = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
    if (/^(wf|wait_for)$/.test(command?.type ?? "") && OUR_WORDS.test(text))
      return oneLine(text.replace(OUR_WORDS, ""), ERROR_CHARS);
    const max = command?.as ? KEPT_VALUE_CHARS : this.#budget * 2;
    const shown = typeof value === "string" ? show(text, max) : oneLine(text, max);
    return text.length > max ? `${shown} (the first ${max} of ${text.length} characters)` : shown;
  }
}
