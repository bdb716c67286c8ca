const MAX_REMOVED_CHARS = 40;

/** The indices in `after` of a longest run of lines that both listings have in the same order, mapped from `before`. */
function common(before: string[], after: string[]): Map<number, number> {
  const width = after.length + 1;
  const longest = new Uint16Array((before.length + 1) * width);
  const at = (i: number, j: number): number => longest[i * width + j] as number;
  for (let i = before.length; i--; ) {
    for (let j = after.length; j--; ) {
      longest[i * width + j] = before[i] === after[j] ? at(i + 1, j + 1) + 1 : Math.max(at(i + 1, j), at(i, j + 1));
    }
  }
  const kept = new Map<number, number>();
  for (let i = 0, j = 0; i < before.length && j < after.length; ) {
    if (before[i] === after[j]) kept.set(i++, j++);
    else if (at(i + 1, j) >= at(i, j + 1)) i++;
    else j++;
  }
  return kept;
}

export interface Shown {
  /** An id or ref, or for our own lines their role: what stays the same while the line changes. */
  identity?: string;
  text: string;
}

/** What turns one listing into the next: `-` gone, `+` new or moved, `~` changed. */
export function diffLines(before: Shown[], after: Shown[]): string[] {
  const kept = common(
    before.map((line) => line.text),
    after.map((line) => line.text),
  );
  const unchanged = new Set(kept.values());
  const old = new Map(before.map((line) => [line.identity, line.text]));
  const present = new Set(after.flatMap((line) => [line.identity, line.text]));
  const gone = before
    .filter((line, index) => !kept.has(index) && !(line.identity && present.has(line.identity)))
    .map(
      ({ identity, text }) =>
        identity ??
        (text.length > MAX_REMOVED_CHARS ? `${text.slice(0, MAX_REMOVED_CHARS).replace(/\\+$/, "")}…"` : text),
    );
  const fresh = after.flatMap(({ identity, text }, index) => {
    const changed = identity && old.has(identity) && old.get(identity) !== text;
    return unchanged.has(index) ? [] : [`${changed ? "~" : "+"} ${text}`];
  });
  return gone.length ? [`- ${gone.join(", ")}`, ...fresh] : fresh;
}
