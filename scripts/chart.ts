/** Draws the README's chart from the table of whole tasks in docs/benchmarks.md. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const DOCS = join(import.meta.dirname, "../docs");
const TOOLS = ["CLX", "agent-browser", "Playwright MCP"];
const MEASURES = ["Seconds", "Tokens written", "Tokens in and out"];
const [LABEL_PX, PANEL_PX, BAR_PX, ROW_PX] = [130, 230, 150, 30];

const [, table = ""] =
  /tasks together.*\n\n((?:\|.*\n)+)/.exec(readFileSync(join(DOCS, "benchmarks.md"), "utf8")) ?? [];
const [header = [], ...rows] = table.split("\n").map((line) => line.split("|").map((cell) => cell.trim()));

function text(x: number, row: number, words: string, bold?: boolean): string {
  return `<text x="${x}" y="${28 + row * ROW_PX}"${bold ? ' font-weight="600"' : ""}>${words}</text>`;
}

function panel(measure: string, index: number): string[] {
  const cells = rows.find((row) => row[1] === measure);
  if (!cells) throw new Error(`docs/benchmarks.md has no row ${measure}`);
  const shown = TOOLS.map((tool) => cells[header.indexOf(tool)]?.split(" ")[0] ?? "");
  const values = shown.map((figure) => Number(figure.replaceAll(",", "")));
  const x = LABEL_PX + index * PANEL_PX;
  const bars = values.flatMap((value, row) => {
    const width = Math.round((BAR_PX * value) / Math.max(...values));
    return [
      `<rect x="${x}" y="${44 + row * ROW_PX}" width="${width}" height="18" rx="2" fill="${row ? "#aab2bd" : "#2563eb"}"/>`,
      text(x + width + 6, row + 1, shown[row] as string, !row),
    ];
  });
  return [text(x, 0, measure, true), ...bars];
}

const svg = [
  `<svg xmlns="http://www.w3.org/2000/svg" width="${LABEL_PX + MEASURES.length * PANEL_PX}" height="138" font-family="sans-serif" font-size="13" fill="#1f2328">`,
  "<title>Whole tasks, beside two peers</title>",
  '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
  ...TOOLS.map((tool, row) => text(14, row + 1, tool, !row)),
  ...MEASURES.flatMap(panel),
  "</svg>\n",
];
writeFileSync(join(DOCS, "images/tasks.svg"), svg.join("\n"));
