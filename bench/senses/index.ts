import { spawnSync } from "node:child_process";
import { openBrowser } from "../../src/entries/browser.ts";
import { openDesktop } from "../../src/entries/desktop.ts";
import { SceneApp } from "../../test/desktop/support/scene-app.ts";
import { Session } from "../../test/desktop/support/session.ts";
import { startSite } from "../../test/support/web-site.ts";
import { installPackages } from "../desktop/index.ts";
import { idleRow, printIdle } from "./idle.ts";
import { benchOcr } from "./ocr.ts";
import { benchReflex } from "./reflex.ts";

const FIELDS = Array.from({ length: 12 }, (_, index) => ({ key: `f${index}`, kind: "field", name: `Field ${index}` }));

/** Reflexes, OCR and the cost of idle sensors, at 1280×720 in a headless browser and under Xvfb. */
export async function benchSenses(): Promise<void> {
  if (spawnSync("apt-get", ["--version"]).error) return console.log("\nThe senses part needs Debian's packages");
  installPackages();
  const site = await startSite();
  const session = await Session.x11({ size: "1280x720" });
  const [browser, desktop] = await Promise.all([
    openBrowser({ url: "about:blank" }),
    openDesktop({ env: session.env }),
  ]);
  try {
    await benchReflex(site, browser, session, desktop);
    await benchOcr(site, browser);
    const rows = [await idleRow("Browser, a canvas of text", browser)];
    const form = FIELDS.map(({ name }) => `<p><label>${name} <input></label>`).join("");
    await browser.run(`navigate ${site.origin}${site.add(form)}`);
    rows.push(await idleRow("Browser, a form", browser));
    await browser.close();
    await new SceneApp(session).open(FIELDS);
    rows.push(await idleRow("X11, a form", desktop));
    printIdle(rows);
  } finally {
    await Promise.all([browser.close(), desktop.close()]);
    await session.close();
    site.close();
  }
}
