/** Edits that turn one text into the other, a swap of neighbours counting as one. */
function distance(a: string, b: string): number {
  let before: number[] = [];
  let last = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const swap = i && j && a[i] === b[j - 1] && a[i - 1] === b[j] ? (before[j - 1] as number) + 1 : Infinity;
      const change = (last[j] as number) + (a[i] === b[j] ? 0 : 1);
      row.push(Math.min(swap, change, (row[j] as number) + 1, (last[j + 1] as number) + 1));
    }
    before = last;
    last = row;
  }
  return last[b.length] as number;
}

/** The choices that `word` could be a slip for, closest first. */
export function nearest(word: string, choices: Iterable<string>, most: number = 3): string[] {
  const wanted = word.slice(0, 60).toLowerCase();
  const allowed = Math.max(1, Math.floor(wanted.length * 0.4));
  const scored: [score: number, choice: string][] = [];
  for (const choice of new Set(choices)) {
    const known = choice.slice(0, 60).toLowerCase();
    const shorter = Math.min(known.length, wanted.length);
    const overlaps = shorter > 2 && (known.includes(wanted) || wanted.includes(known));
    const score = Math.min(distance(wanted, known), overlaps ? allowed : Infinity);
    if (score <= allowed && score < shorter + Number(!score)) scored.push([score, choice]);
  }
  return scored
    .sort((a, b) => a[0] - b[0])
    .slice(0, most)
    .map(([, choice]) => choice);
}
