import type { Pin } from "./queries.ts";

/** With no vowels a ref spells no word, and two letters are one token. */
const LETTERS = "bcdfghjklmnpqrstvwxz";
/** Keywords, and abbreviations that pages use as names. */
const TAKEN = new Set(
  `px wf btn txt nth cc bcc cd cm cv db dm dr fr gb hd hr js kb kg km lb lg mb md mg ml mm mr ms nl pc pl pm pr ps pt
  qr sm tb ts tv vs xl xs xx css csv dvd jpg pdf php png rss sms sql ssh svg xml xxl html http`.split(/\s+/),
);
/** Older refs are forgotten, and then read as gone. */
const MAX_REFS = 20_000;

function spell(index: number): string {
  return (
    (index >= LETTERS.length ? spell(Math.floor(index / LETTERS.length) - 1) : "") + LETTERS[index % LETTERS.length]
  );
}

function indexOf(ref: string): number {
  return [...ref].reduce((index, letter) => (index + 1) * LETTERS.length + LETTERS.indexOf(letter), -1);
}

/** Short names for elements. A ref is never given twice. */
export class Refs {
  readonly #pins = new Map<string, Pin>();
  readonly #byElement = new Map<string, string>();
  readonly #skipped = new Set(TAKEN);
  #next = LETTERS.length;

  /** The element's ref: the one that it has, unless it has become something else. `avoid` holds the page's words. */
  refFor(pin: Pin, avoid: Set<string>): string {
    const element = `${pin.view}:${pin.key}`;
    let ref = this.#byElement.get(element) ?? "";
    const old = this.#pins.get(ref);
    const moved = old?.group !== pin.group && (old?.shared || pin.shared);
    if (!old || old.role !== pin.role || old.name !== pin.name || moved || avoid.has(ref)) {
      for (ref = spell(this.#next++); avoid.has(ref) || TAKEN.has(ref); ref = spell(this.#next++))
        this.#skipped.add(ref);
      this.#byElement.set(element, ref);
    } else pin.shared ||= old.shared;
    this.#pins.delete(ref);
    this.#pins.set(ref, pin);
    for (const [oldest, { view, key }] of this.#pins) {
      if (this.#pins.size <= MAX_REFS) break;
      this.#pins.delete(oldest);
      if (this.#byElement.get(`${view}:${key}`) === oldest) this.#byElement.delete(`${view}:${key}`);
    }
    return ref;
  }

  /** What a word names, if it was ever given as a ref. */
  pinOf(word: string): Pin | undefined {
    const given = /^[b-df-hj-np-tv-xz]{2,6}$/.test(word) && indexOf(word) < this.#next && !this.#skipped.has(word);
    return given ? (this.#pins.get(word) ?? { view: "", key: 0 }) : undefined;
  }
}
