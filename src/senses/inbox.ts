import { CHARS_PER_TOKEN } from "../elements/listing.ts";
import { show } from "../language/strings.ts";
import type { Sensed, Sound } from "../runtime/senses.ts";
import type { Picture } from "../runtime/surface.ts";
import type { Reading } from "./source.ts";

interface Entry extends Pick<Reading, "text" | "state" | "gone" | "typed"> {
  sensor: string;
  times: number;
}

const MAX_ENTRIES_EACH = 200;
const MAX_TYPED = 2000;
const MAX_SOUND_SECONDS = 5;

/** The readings that wait for one producer: coalesced, and bounded however long they wait. */
export class Inbox {
  readonly #mask: (text: string) => string;
  readonly #entries = new Set<Entry>();
  /** Each sensor's entries, oldest first. */
  readonly #bySensor = new Map<string, Entry[]>();
  readonly #dropped = new Map<string, number>();
  /** Each state as the producer last had it. */
  readonly #told = new Map<string, string | undefined>();
  #picture: Picture | undefined;
  #sounds: Sound[] = [];

  constructor(mask: (text: string) => string) {
    this.#mask = mask;
  }

  get hasText(): boolean {
    return this.#entries.size > 0;
  }

  get hasMedia(): boolean {
    return !!this.#picture || this.#sounds.length > 0;
  }

  add(sensor: string, { text, state, gone, typed, picture, sound }: Reading): void {
    this.#picture = picture ?? this.#picture;
    if (sound) this.#addSound(sound);
    if (text === undefined && !typed) return;
    const own = this.#bySensor.get(sensor) ?? [];
    this.#bySensor.set(sensor, own);
    const last = own.at(-1);
    if (state) {
      const waiting = own.findIndex((entry) => entry.state === state);
      if (waiting >= 0) this.#entries.delete(own.splice(waiting, 1)[0] as Entry);
      const key = `${sensor} ${state}`;
      if (gone ? !this.#told.delete(key) : this.#told.get(key) === text) return;
    } else if (typed && last?.typed && last.typed.length < MAX_TYPED) {
      last.typed += typed;
      return;
    } else if (!typed && last && !last.state && last.text === text) {
      last.times++;
      return;
    }
    const entry = { sensor, text, state, gone, typed, times: 1 };
    this.#entries.add(entry);
    if (own.push(entry) > MAX_ENTRIES_EACH) this.#drop(own.shift() as Entry);
  }

  /** An empty inbox that knows the same states to have been told. */
  successor(): Inbox {
    const next = new Inbox(this.#mask);
    for (const [key, text] of this.#told) next.#told.set(key, text);
    return next;
  }

  /** A sensor starts afresh, so its states are news again. */
  forget(sensor: string): void {
    for (const key of this.#told.keys()) if (key.startsWith(`${sensor} `)) this.#told.delete(key);
  }

  takeMedia(): Omit<Sensed, "lines"> {
    const picture = this.#picture;
    const sounds = this.#sounds;
    this.#picture = undefined;
    this.#sounds = [];
    const samples = new Int16Array(sounds.reduce((sum, sound) => sum + sound.samples.length, 0));
    let at = 0;
    for (const sound of sounds) {
      samples.set(sound.samples, at);
      at += sound.samples.length;
    }
    return { ...(picture && { picture }), ...(sounds[0] && { sound: { samples, rate: sounds[0].rate } }) };
  }

  /** The lines, in order. Over the budget, the sensors take turns to keep their newest, so none drowns another out. */
  takeLines(budget: number): string[] {
    const kept = new Map<Entry, string>();
    let room = budget * CHARS_PER_TOKEN;
    for (const queues = new Set(this.#bySensor.values()); queues.size; ) {
      for (const own of queues) {
        const entry = own.pop();
        const line = entry && this.#show(entry);
        if (entry && line && (line.length <= room || !kept.size)) {
          kept.set(entry, line.length > room ? `${line.slice(0, room)}…` : line);
          room -= line.length;
          continue;
        }
        for (const older of entry ? [entry, ...own] : []) this.#drop(older);
        queues.delete(own);
      }
    }
    const lines = [...this.#dropped].map(([sensor, count]) => `[${sensor}] (${count} more left out)`);
    for (const entry of this.#entries) {
      lines.push(kept.get(entry) as string);
      if (entry.state && !entry.gone) this.#told.set(`${entry.sensor} ${entry.state}`, entry.text);
    }
    this.#entries.clear();
    this.#bySensor.clear();
    this.#dropped.clear();
    return lines;
  }

  #show({ sensor, text = "", typed, times }: Entry): string {
    const said = typed
      ? show(this.#mask(typed), MAX_TYPED)
      : this.#mask(text).replace(/[\n\r\u0085\u2028\u2029]/g, " ");
    return `[${sensor}] ${said}${times > 1 ? ` (${times} times)` : ""}`;
  }

  #drop(entry: Entry): void {
    this.#entries.delete(entry);
    this.#dropped.set(entry.sensor, (this.#dropped.get(entry.sensor) ?? 0) + entry.times);
  }

  #addSound(sound: Sound): void {
    this.#sounds.push(sound);
    let over = this.#sounds.reduce((sum, { samples }) => sum + samples.length, -MAX_SOUND_SECONDS * sound.rate);
    while (over > 0) over -= (this.#sounds.shift() as Sound).samples.length;
  }
}
