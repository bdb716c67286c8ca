import { isDeepStrictEqual } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { useBrowserSurface, usePageSurface } from "../support/web-surfaces.ts";
import { serveApps } from "./serve-apps.ts";
import { TASKS } from "./tasks.ts";

describe.each([
  ["browser", useBrowserSurface],
  ["page", usePageSurface],
])("third-party apps on the %s surface", (surface, use) => {
  const web = use();
  const tally = { tasks: 0, done: 0, refusedRightly: 0, beyondSurface: 0, falseSuccesses: 0 };
  let pages: Record<string, string>;
  beforeAll(async () => {
    pages = await serveApps(web.site);
    web.site.add((_request, response) => response.end("{}"), "/api");
  });
  afterAll(() => void process.stdout.write(`Site suite, ${surface} surface: ${JSON.stringify(tally)}\n`));

  describe.each(Object.entries(TASKS))("%s", (app, tasks) => {
    test.each(tasks.map((task) => [task.script, task] as const))("%s", async (_script, task) => {
      const path = web.site.add(web.head + pages[app]);
      const bus = await web.visit(path);
      const results = await bus.run((surface === "page" && task.pageScript) || task.script);
      const error = results.find((result) => !result.ok)?.error;
      const state = async () => {
        const all = (await web.site.evaluate(path, "state")) as Record<string, unknown>;
        return Object.fromEntries(Object.keys(task.state).map((key) => [key, all[key]]));
      };
      tally.tasks++;
      if (surface === "page" && task.beyondPage) {
        if (!error && !isDeepStrictEqual(await state(), task.state)) tally.falseSuccesses++;
        expect(error).toMatch(task.beyondPage);
        tally.beyondSurface++;
        return;
      }
      // A script that says ok counts as a false success until the app agrees.
      if (!error) tally.falseSuccesses++;
      if (task.refused) expect(error).toMatch(task.refused);
      else expect(error).toBeUndefined();
      await expect.poll(state, { timeout: 5000, interval: 20 }).toEqual(task.state);
      if (task.result) expect(results.at(-1)?.value).toEqual(task.result);
      if (!error) tally.falseSuccesses--;
      tally[error ? "refusedRightly" : "done"]++;
    });
  });
});
