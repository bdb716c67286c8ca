import type { Bus } from "../../src/runtime/bus.ts";
import type { Site } from "../../test/support/web-site.ts";
import { type Contender, race } from "../support/measure.ts";
import { printTimings } from "../support/report.ts";

const LINES = 24;
/** `write(row, number)` replaces one line. */
const LEDGER = `<body style="margin:0"><canvas id=it width=1280 height=720 style="display:block"></canvas>
<script>const pen = it.getContext("2d");
function write(row, number) {
  pen.fillStyle = "#fff"; pen.fillRect(0, row * 30, 1280, 30);
  pen.fillStyle = "#222"; pen.font = "16px DejaVu Sans";
  pen.fillText("Order " + number + " was sent to the depot", 40 + (row % 3) * 400, row * 30 + 21);
}
const fill = (first, rows) => { for (let row = 0; row < rows; row++) write(row, first + row) };
fill(100, ${LINES});</script>`;

/** No line is ever shown twice, so none is remembered. */
export async function benchOcr(site: Site, bus: Bus): Promise<void> {
  const path = site.add(LEDGER);
  await bus.run(`navigate ${site.origin}${path}`);
  let first = 1000;
  let text = "";
  const changing = (name: string, rows: number): Contender => ({
    name,
    before(): Promise<unknown> {
      first += 100;
      return site.evaluate(path, `fill(${first}, ${rows})`);
    },
    async run(): Promise<void> {
      text = `${await bus.dispatch({ type: "?", sensor: "screen", mode: "ocr" })}`;
    },
    check(): void {
      const unread = Array.from({ length: rows }, (_, row) => first + row).filter((each) => !text.includes(`${each}`));
      if (unread.length || text.split("\n").length !== LINES) throw new Error(`OCR missed ${unread}:\n${text}`);
    },
  });
  printTimings(
    `? screen ocr, on a 1280×720 canvas with ${LINES} lines`,
    await race([changing("One line has changed", 1), changing("Every line has changed", LINES)], {
      rounds: 4,
      warmUp: 1,
    }),
  );
}
