import { startSite } from "../../test/support/web-site.ts";
import { type Contender, race } from "../support/measure.ts";
import { printTimings } from "../support/report.ts";
import { STARTS } from "./drivers.ts";
import { formPage, valuesFor } from "./form-page.ts";

/** A click and a ten-field form, beside the peers. `BENCH_ONLY=clx,floor` picks among the tools. */
export async function benchWeb(): Promise<void> {
  const site = await startSite();
  const closers: (() => Promise<unknown>)[] = [];
  const clicks: Contender[] = [];
  const forms: Contender[] = [];
  try {
    for (const [tool, start] of Object.entries(STARTS)) {
      if (process.env.BENCH_ONLY?.split(",").includes(tool) === false) continue;
      const page = formPage(site);
      const { drivers, close } = await start(page.url);
      closers.push(close);
      for (const [index, { name, rounds, click, fill }] of drivers.entries()) {
        const own = (round: number): number => round * drivers.length + index;
        clicks.push({ name, rounds, run: click, check: page.clicked });
        if (fill)
          forms.push({
            name,
            rounds,
            run: (round) => fill(valuesFor(own(round))),
            check: (round) => page.filled(own(round)),
          });
      }
    }
    printTimings("A click", await race(clicks, { rounds: 60, warmUp: 10, restMs: 40 }));
    printTimings("A form of ten fields", await race(forms, { rounds: 25, restMs: 40 }));
  } finally {
    await Promise.allSettled(closers.map((close) => close()));
    site.close();
  }
}
