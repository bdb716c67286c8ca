import { startSite } from "../../test/support/web-site.ts";
import { benchLargePage } from "./large-page.ts";
import { benchSizes } from "./sizes.ts";
import { benchWaitLag } from "./wait-lag.ts";

/** What pages cost as they grow. `BENCH_ONLY=page,sizes,wait` picks among the three. */
export async function benchSites(): Promise<void> {
  const site = await startSite();
  try {
    for (const [name, run] of Object.entries({ page: benchLargePage, sizes: benchSizes, wait: benchWaitLag }))
      if (process.env.BENCH_ONLY?.split(",").includes(name) !== false) await run(site);
  } finally {
    site.close();
  }
}
