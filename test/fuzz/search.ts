const MAX_CHARS = 400;

export interface Target {
  /** Throws if the product gets this input wrong. */
  fuzz(input: string): unknown;
  /** Groups of counters, numbered from 0, which the product's code raises. */
  counters: Record<number, number>[];
  seeds: string[];
  words: string[];
}

const below = (limit: number) => Math.floor(Math.random() * limit);
const oneOf = <T>(items: T[]) => items[below(items.length)];

/** Replaces a span, or a whole JSON value so that the text stays JSON, with a word, a character or part of an input. */
function mutate(text: string, corpus: string[], words: string[]): string {
  const values = (from: string) => [...from.matchAll(/"(?:\\.|[^"\\])*"|[\w.-]+|\{[^{}]*\}/g)];
  const other = oneOf(corpus);
  const [from, whole] = [below(other.length), below(2) ? oneOf(values(text)) : undefined];
  const start = whole?.index ?? below(text.length + 1);
  const end = start + (whole?.[0].length ?? oneOf([0, 0, 1, below(12)]));
  const piece = oneOf([
    () => "",
    () => oneOf(words),
    () => ` ${oneOf(words)} `,
    () => JSON.stringify(oneOf(words)),
    () => String.fromCharCode(below(below(8) ? 128 : 0x10000)),
    () => other.slice(from, from + below(60)),
    () => oneOf(values(other))?.[0] ?? "",
    () => text.slice(start, end).repeat(2 + below(70)),
  ])();
  return (text.slice(0, start) + piece + text.slice(end)).slice(0, MAX_CHARS);
}

/** Mutates inputs for this long, keeping each that brings a counter to a new power of two. */
export async function search({ fuzz, counters, seeds, words }: Target, seconds: number) {
  const reached = counters.map((group) => Object.keys(group).map(() => 0));
  const corpus: string[] = [];
  /** The shortest input for each place and kind of failure. */
  const findings = new Map<string, { input: string; error: Error }>();
  const end = performance.now() + seconds * 1000;
  let runs = 0;
  for (; runs < seeds.length || performance.now() < end; runs++) {
    let input = seeds[runs] ?? oneOf(corpus);
    for (let edits = runs < seeds.length ? 0 : 1 + below(3); edits; edits--) input = mutate(input, corpus, words);
    try {
      await fuzz(input);
    } catch (error) {
      const kind = `${error.name} ${/at .*fuzz.*/.exec(error.stack)} ${error.message.slice(0, 40).replace(/\d+/g, "")}`;
      if (input.length < (findings.get(kind)?.input.length ?? Infinity)) findings.set(kind, { input, error });
    }
    let fresh = false;
    for (const [index, group] of counters.entries()) {
      const seen = reached[index];
      for (let counter = 0; counter < seen.length; counter++) {
        const power = group[counter] && 1 << Math.min(7, 31 - Math.clz32(group[counter]));
        fresh ||= !!(power & ~seen[counter]);
        seen[counter] |= power;
        group[counter] = 0;
      }
    }
    if (fresh) corpus.push(input);
  }
  return { runs, kept: corpus.length, findings };
}
