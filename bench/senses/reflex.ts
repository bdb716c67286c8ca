import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import sharp from "sharp";
import { findBrowser } from "../../src/browser/find-browser.ts";
import type { Bus } from "../../src/runtime/bus.ts";
import type { Session } from "../../test/desktop/support/session.ts";
import type { Site } from "../../test/support/web-site.ts";
import { converse } from "../desktop/stage.ts";
import { race, type Timing } from "../support/measure.ts";
import { figure, printTable } from "../support/report.ts";

const REFLEX = "@reflex: r 0 { wf px 200 200 200 4 dark 0; k space }";
const PLACE = "position:fixed;left:100px;top:100px;width:400px;height:200px";
/** Each page's markup, and how it paints in a `colour`. */
const PAGES: Record<string, [html: string, paint: string]> = {
  canvas: [
    `<canvas id=it style="${PLACE}"></canvas>`,
    "const pen = it.getContext('2d'); pen.fillStyle = colour; pen.fillRect(0, 0, 300, 150)",
  ],
  "plain box": [`<div id=it style="${PLACE}"></div>`, "it.style.background = colour"],
  "gradient, by screenshots": [
    `<div id=it style="${PLACE}"></div>`,
    "it.style.background = 'linear-gradient(' + colour + ',' + colour + ')'",
  ],
};

/** `flash()` gives the time from the start of the frame that turns black to the key. */
function flashing([html, paint]: [string, string]): string {
  return `${html}<script>const paint = (colour) => { ${paint} }; paint("#fff");
  const flash = () => new Promise((resolve) => requestAnimationFrame(() => {
    const start = performance.now();
    paint("#000");
    onkeydown = () => { resolve(performance.now() - start); paint("#fff"); };
  }));</script>`;
}

/** The app gives no figure until it has had the key. The pause lets the reflex re-arm, and varies its phase. */
async function timed(name: string, flash: () => Promise<unknown>, rounds: number): Promise<Timing> {
  const before = (): Promise<void> => sleep(250 + Math.random() * 20);
  return (await race([{ name, selfTimed: true, before, run: flash }], { rounds }))[0] as Timing;
}

async function withPlaywright(site: Site): Promise<Timing> {
  const browser = await chromium.launch({ executablePath: findBrowser() });
  const page = await browser.newPage();
  const path = site.add(flashing(PAGES.canvas as [string, string]));
  await page.goto(site.origin + path);
  let watching = true;
  const watched = (async (): Promise<void> => {
    while (watching) {
      const shot = await page.screenshot({ clip: { x: 200, y: 200, width: 200, height: 4 } });
      if ((await sharp(shot).raw().toBuffer())[0] === 0) await page.keyboard.press("Space");
    }
  })();
  try {
    return await timed("Playwright, a screenshot loop: canvas", () => site.evaluate(path, "flash()"), 12);
  } finally {
    watching = false;
    await watched;
    await browser.close();
  }
}

export async function benchReflex(site: Site, browser: Bus, session: Session, desktop: Bus): Promise<void> {
  const app = converse<number>(session, "/usr/bin/python3", [join(import.meta.dirname, "flash.py")]);
  await app.ask("ready");
  await desktop.run(`m 300 300 c; ${REFLEX}`);
  const timings = [await timed("CLX, X11", () => app.ask("flash"), 30)];
  await desktop.stop();
  await session.end(app.child);
  for (const [name, page] of Object.entries(PAGES)) {
    const path = site.add(flashing(page));
    await browser.run(`navigate ${site.origin}${path}; ${REFLEX}`);
    timings.push(await timed(`CLX, browser: ${name}`, () => site.evaluate(path, "flash()"), 20));
    await browser.stop();
  }
  timings.push(await withPlaywright(site));
  printTable(
    "A reflex: from the app's painting to its getting the key",
    ["", "Median ms", "p90", "Rounds"],
    timings.map(({ name, median, p90, rounds }) => [name, figure(median), figure(p90), rounds]),
  );
}
