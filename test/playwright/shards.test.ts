import { expect, it } from "vitest";
import { orders } from "../replay/orders.ts";
import { playwright, project } from "./project.ts";

const specsOf = (suite) => [...(suite.specs ?? []), ...(suite.suites ?? []).flatMap(specsOf)];
const outline = (steps = []) => steps.map(({ title, steps }) => (steps ? [title, outline(steps)] : title));

it("runs a folder of scripts in two shards, whose reports merge with a step for each statement", async () => {
  const app = await orders();
  const ship = (name) => `click Ship in row "${name}"\nexpect Shipped\n`;
  const cwd = project({
    "playwright.config.js": `export default { workers: 1, timeout: 90000, use: { baseURL: "${app.url}",
      clxOptions: { secrets: { PW: "tiger-lily-9" } }, launchOptions: { executablePath: process.env.CLX_BROWSER } } };`,
    "all.spec.js": `import { testScripts } from "clx-agent/playwright"; testScripts(new URL("flows", import.meta.url));`,
    "flows/_sign-in.script": "fill Password $PW",
    "flows/acme.script": `run _sign-in\n${ship("Acme")}`,
    "flows/bolt.script": ship("Bolt"),
    "flows/more/crux.script": `try click Nothing 50ms\n${ship("Crux")}`,
    "flows/wrong.script": "# It never says so\nfill Note a\nexpect Refunded 100ms\n",
  });
  const codes = [];
  for (const shard of [1, 2]) {
    const env = { PLAYWRIGHT_BLOB_OUTPUT_FILE: `blobs/${shard}.zip` };
    codes.push((await playwright(["test", `--shard=${shard}/2`, "--reporter=blob"], cwd, env)).code);
    expect(app.log).toHaveLength(shard + 1);
  }
  expect(codes).toEqual([0, 1]);
  expect(app.log).toEqual(["Acme,,tiger-lily-9,Slow,false", "Bolt,,,Slow,false", "Crux,,,Slow,false"]);

  const { stdout } = await playwright(["merge-reports", "--reporter=json", "blobs"], cwd);
  const report = JSON.parse(stdout);
  const results = Object.fromEntries(specsOf(report).map(({ title, tests }) => [title, tests[0].results[0]]));
  expect(report.stats).toMatchObject({ expected: 3, unexpected: 1 });
  expect(Object.keys(results)).toEqual(["acme.script", "bolt.script", "more/crux.script", "wrong.script"]);
  expect(outline(results["acme.script"].steps)).toEqual([
    ["run _sign-in", ["fill Password $PW"]],
    'click Ship in row "Acme"',
    "expect Shipped",
  ]);
  const { error, steps, attachments } = results["wrong.script"];
  expect(error.message).toMatch(/flows\/wrong.script:3: expect Refunded/);
  expect(error.location).toMatchObject({ file: expect.stringMatching(/wrong.script$/), line: 3 });
  expect(steps.map((step) => !!step.error)).toEqual([false, true]);
  expect(attachments.map(({ name }) => name)).toContain("look");
  expect(stdout).not.toContain("tiger");
}, 180_000);
