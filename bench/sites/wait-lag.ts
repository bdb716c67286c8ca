import { chromium } from "playwright-core";
import { openBrowser } from "../../src/entries/browser.ts";
import type { Site } from "../../test/support/web-site.ts";
import { type Contender, race } from "../support/measure.ts";
import { importPeer } from "../support/peers.ts";
import { printTimings } from "../support/report.ts";
import { BROWSER, BROWSER_FLAGS } from "../support/web-peers.ts";

/** The page and this process each count from their own start, so they are compared on the clock of the day. */
const NOW = "performance.timeOrigin + performance.now()";
const PAGE = `<p id="news"></p><script>
  const later = (text, ms) => void setTimeout(() => { news.innerHTML = "<b id=" + text + ">" + text + "</b>"; window.changed = ${NOW} }, ms);
</script>`;

interface Waiter {
  goto(url: string): Promise<unknown>;
  waitForSelector(selector: string): Promise<unknown>;
}
type Driver = { launch(options: object): Promise<{ newPage(): Promise<Waiter>; close(): Promise<void> }> };

/** From the page's change to the end of the wait for it. */
export async function benchWaitLag(site: Site): Promise<void> {
  const closers: (() => Promise<unknown>)[] = [];
  const contender = (name: string, path: string, wait: (text: string) => Promise<unknown>): Contender => ({
    name,
    selfTimed: true,
    async run(round: number): Promise<number> {
      // The delay varies, so that no poll can fall into step with it.
      await site.evaluate(path, `later("n${round}", ${60 + ((round * 37) % 50)})`);
      await wait(`n${round}`);
      const ended = performance.timeOrigin + performance.now();
      const [changed, shown] = (await site.evaluate(path, "[changed, news.textContent]")) as [number, string];
      if (shown !== `n${round}`) throw new Error(`${name} ended before the change`);
      return ended - changed;
    },
  });
  try {
    const path = site.add(PAGE);
    const bus = await openBrowser({ url: site.origin + path });
    closers.push(() => bus.close());
    const contenders = [contender("CLX `wf`, by text", path, (text) => bus.run(`wf "${text}"`))];
    const drivers: Record<string, Driver> = {
      "puppeteer-core, by id": await importPeer<Driver>("puppeteer-core@26.3.0"),
      "playwright-core, by id": chromium,
    };
    for (const [name, driver] of Object.entries(drivers)) {
      const browser = await driver.launch({ executablePath: BROWSER, args: BROWSER_FLAGS });
      closers.push(() => browser.close());
      const [page, own] = [await browser.newPage(), site.add(PAGE)];
      await page.goto(site.origin + own);
      contenders.push(contender(name, own, (text) => page.waitForSelector(`#${text}`)));
    }
    printTimings("From a change to the end of its wait", await race(contenders, { rounds: 25 }));
  } finally {
    await Promise.allSettled(closers.map((close) => close()));
  }
}
