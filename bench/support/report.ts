import type { Timing } from "./measure.ts";

/** Three figures, which is all that a timing here is good for. */
export function figure(value: number): string {
  return Number(value.toPrecision(3)).toLocaleString("en-US", { maximumSignificantDigits: 3 });
}

/** Prints Markdown, which docs/benchmarks.md takes as it is. */
export function printTable(title: string, header: string[], rows: (string | number)[][]): void {
  const line = (cells: (string | number)[]): string =>
    `| ${cells.map((cell) => (typeof cell === "number" ? cell.toLocaleString("en-US") : cell)).join(" | ")} |`;
  console.log([`\n### ${title}\n`, line(header), line(header.map(() => "---")), ...rows.map(line)].join("\n"));
}

/** The first timing is ours; the last column is its share of each other one. */
export function printTimings(title: string, timings: Timing[]): void {
  const ours = timings[0]?.median ?? 0;
  const rows = timings.map(({ name, median, p10, p90, rounds }, index) => [
    name,
    figure(median),
    `${figure(p10)}–${figure(p90)}`,
    rounds,
    index ? (ours / median).toFixed(2) : "",
  ]);
  printTable(title, ["", "Median ms", "p10–p90", "Rounds", "First row ÷ this"], rows);
}
