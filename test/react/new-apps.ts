/**
 * `npm run check:frameworks`: a new Vite app and a new Next.js app get the packed library and the files of
 * docs/react.md, are built, and have their assistants driven. It downloads both frameworks, so `npm test` leaves it out.
 */
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { block } from "../agent/scripted.ts";
import { folder, launch, until } from "../cli/clx.ts";
import { pathOf, reply, say } from "../console/console.ts";
import { MARK, modelServer } from "../models/model-server.ts";
import { useChromium } from "../page/chromium.ts";
import { filesOf } from "../support/samples.ts";
import { localModel } from "./endpoint.ts";

const web = useChromium();
const FILES = filesOf("react.md");
/** The test runner's own NODE_ENV would reach the builds. */
const ENV = { NODE_ENV: undefined, NEXT_TELEMETRY_DISABLED: "1", npm_config_audit: "false", npm_config_fund: "false" };

async function sh(cwd, command) {
  const run = launch(["sh", "-c", command], { cwd, env: ENV });
  run.child.stdin.end();
  const { code, stdout, stderr } = await run.ended;
  expect(code, `${command}\n${stdout}\n${stderr}`).toBe(0);
  console.log(`$ ${command}\n${stdout}${stderr}`);
}

/** Makes an app with its framework's own command, adds the library and these files, and builds it. */
async function newApp(create, files) {
  const parent = folder();
  const app = join(parent, "app");
  await sh(join(import.meta.dirname, "../.."), `npm pack --ignore-scripts --silent --pack-destination "${parent}"`);
  await sh(parent, create);
  await sh(app, "npm install ../clx-agent-*.tgz");
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(app, path)), { recursive: true });
    writeFileSync(join(app, path), text);
  }
  await sh(app, "npm run build");
  return app;
}

/** Starts one of the app's programs, and gives the origin that it prints. */
async function serveApp(cwd, [program, ...args], env = {}) {
  const server = launch([join(cwd, "node_modules/.bin", program), ...args], { cwd, env: { ...ENV, ...env } });
  return until(() => /http:\/\/127\.0\.0\.1:\d+/.exec(stripVTControlCharacters(server.stdout))?.[0]);
}

test("Vite, built and in development", async () => {
  const hello = block('fill greeting Hello\ndone "Said it."');
  const model = await localModel([hello, hello]);
  const app = await newApp("npm create --yes vite@latest app -- --template react-ts --no-interactive", {
    "src/App.tsx": FILES["src/App.tsx"].replace("http://localhost:11434", model.origin),
  });
  for (const mode of ["preview", "dev"]) {
    const page = await web.visit(await serveApp(app, ["vite", mode, "--host", "127.0.0.1"]));
    await say(page, "Say hello");
    expect(await reply(page)).toMatch(/Ran 1 action.*Said it/s);
    expect(await page.getByLabel("Greeting").inputValue()).toBe("Hello");
  }
});

test("Next.js, with cookie auth, after next build", async () => {
  const flags =
    "--ts --app --empty --no-src-dir --no-tailwind --no-linter --use-npm --skip-install --disable-git --yes";
  const app = await newApp(`npx --yes create-next-app@latest app ${flags}`, {
    ...Object.fromEntries(Object.entries(FILES).filter(([path]) => path.startsWith("app/"))),
    "lib/session.ts": 'export const isSignedIn = async (token?: string) => token === "ada";',
    "app/orders/page.tsx": `"use client";
      import { useState } from "react";
      export default function Orders() {
        const [paid, setPaid] = useState(0);
        return <main><button data-action="pay" onClick={() => setPaid(paid + 1)}>Pay</button><p>Paid {paid}</p></main>;
      }`,
  });
  // The rest of the reply is held back until the click has happened.
  const content = `On it.\n${block(`navigate /orders\nclick pay\n# ${MARK}\ndone "Paid it."`)}`;
  const model = await modelServer([{ content, atMark: () => page.getByText("Paid 1").waitFor() }]);
  const env = { ANTHROPIC_API_KEY: "sk-only-on-the-server", ANTHROPIC_BASE_URL: `${model.origin}/v1` };
  const origin = await serveApp(app, ["next", "start", "--hostname", "127.0.0.1", "--port", "0"], env);
  const page = await web.visit(origin);
  await page.waitForFunction("window.commandBus");

  await say(page, "Pay the order");
  expect(await reply(page)).toContain("Sign in again");
  expect(model.requests).toEqual([]);
  await page.context().addCookies([{ name: "session", value: "ada", url: origin, httpOnly: true }]);
  await say(page, "Pay the order");
  await page.getByText("Paid it.").waitFor();
  expect(await reply(page)).toContain("Ran 2 actions");
  expect([pathOf(page), await page.innerText("main p")]).toEqual(["/orders", "Paid 1"]);
  expect(model.requests.map(({ headers }) => headers["x-api-key"])).toEqual([env.ANTHROPIC_API_KEY]);
});
