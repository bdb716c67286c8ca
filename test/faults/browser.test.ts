import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { findBrowser } from "../../src/browser/find-browser.ts";
import { openBrowser } from "../../src/entries/browser.ts";
import { folder, launch, start } from "../cli/clx.ts";
import { site } from "../cli/site.ts";
import { until } from "../desktop/support/session.ts";
import { serve } from "../models/model-server.ts";
import { processesUnder } from "../session/processes.ts";
import { holdWatchdogs, hurried } from "./hurry.ts";

afterEach(() => vi.unstubAllEnvs());

/** The browser that this test started has its profile in `temp`. */
function signal(temp, name) {
  for (const pid of processesUnder(join(temp, "clx-profile"))) {
    try {
      process.kill(pid, name);
    } catch {
      // It ended with its parent.
    }
  }
}

const gone = (temp) => until("the browser to end", () => !processesUnder(temp).length);

async function open(options) {
  const temp = folder();
  vi.stubEnv("TMPDIR", temp);
  const bus = await openBrowser(options);
  onTestFinished(() => bus.close());
  return { bus, temp };
}

test.each(["w 600s", "r 0 { try click Nothing 10ms }"])("a browser that is killed ends %s", async (statement) => {
  const [{ url, log }, temp] = [await site(), folder()];
  const run = start(["run", "-e", `click Save; ${statement}; click Save`, "--url", url], { env: { TMPDIR: temp } });
  await until("the click", () => log.length && run.stderr.includes(`> ${statement[0]} `));
  signal(temp, "SIGKILL");
  const { code, stderr } = await run.ended;
  expect(stderr).toMatch(/error: .*the browser has closed\n(.*\n)*not run: click Save\n$/);
  expect({ code, log, left: readdirSync(temp) }).toEqual({ code: 1, log: ["save "], left: [] });
  await gone(temp);
});

test("a command that is killed leaves no browser", async () => {
  const [{ url, log }, temp] = [await site(), folder()];
  const run = start(["run", "-e", "k d:x; w 600s", "--url", url], { env: { TMPDIR: temp } });
  await until("the key", () => log.length);
  expect(processesUnder(temp)).not.toEqual([]);
  run.child.kill("SIGKILL");
  await gone(temp);
});

test("a browser that hangs fails each kind of statement, is used again once it is back, and can be closed", async () => {
  holdWatchdogs();
  const { url, log } = await site();
  const { bus, temp } = await open({ url });
  await bus.run("k d:x");
  signal(temp, "SIGSTOP");
  for (const statement of ["tab", "tab new", "back", "click Save", "look", "? screen", "wf Nothing 0", "m 5 5"])
    expect(await hurried(bus.run(statement)), statement).toMatch(/the browser is not responding/);
  expect(bus.active.held).toEqual([]);
  signal(temp, "SIGCONT");
  await bus.run("tab 1; click Save");
  await until("the click", () => log.includes("save "));
  expect(log).toEqual(["keydown", "keyup", "save "]);
  signal(temp, "SIGSTOP");
  await hurried(bus.close());
  await gone(temp);
});

test("a slow server is not taken for a hung browser, and one that dies is named", async () => {
  holdWatchdogs();
  const waiting = [];
  const slow = await serve((_request, response) => waiting.push(response));
  const { bus } = await open({ url: (await site()).url });
  const loading = bus.run(`navigate ${slow}/slow`).catch((error) => error.message);
  await until("the request", () => waiting.length);
  const pings = vi.spyOn(JSON, "parse");
  const answers = () => pings.mock.calls.filter(([text]) => `${text}`.includes("protocolVersion")).length;
  for (let count = 1; count <= 15; count++) {
    await until("the browser's sign of life", () => vi.advanceTimersByTime(250) && answers() >= count);
  }
  pings.mockRestore();
  await until("the failure", () => {
    for (const response of waiting.splice(0)) response.destroy();
    return Promise.race([loading, false]);
  });
  expect(await loading).toMatch(/could not open .*ERR_(EMPTY_RESPONSE|CONNECTION)/);
});

test("a page that hangs is named, and reload ends its script, but does not succeed while its server is silent", async () => {
  const asked = [];
  let silent = false;
  const spin = "const r = new XMLHttpRequest(); r.open('GET', '/spin', false); r.send(); for (;;);";
  const url = await serve((request, response) => {
    asked.push(request.url);
    if (!silent) response.setHeader("content-type", "text/html").end(`<button onclick="${spin}">Spin</button>`);
  });
  const { bus } = await open({ url });
  const timedOut = async (statement, path) => {
    asked.length = 0;
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
    vi.advanceTimersByTime(process.uptime() * 1000);
    const work = bus.run(statement).catch((error) => error.message);
    await until("the request", () => asked.includes(path));
    return hurried(work).finally(() => vi.useRealTimers());
  };
  expect(await timedOut("click Spin", "/spin")).toBe("the page has not answered in 15s; wait, or reload it");
  await bus.run("reload; expect Spin");
  silent = true;
  expect(await timedOut("reload", "/")).toMatch(/the page has not loaded/);
});

test("in someone's browser at 150%, a click lands on what a picture showed; a hang does not stop a close", async () => {
  holdWatchdogs();
  const [clicks, temp] = [[], folder()];
  const url = await serve((request, response) => {
    if (request.url === "/clicked") clicks.push(request.url);
    response
      .setHeader("content-type", "text/html")
      .end(
        `<div style="position:fixed;left:400px;top:200px;width:20px;height:20px;background:#000" onclick="fetch('/clicked')"></div>`,
      );
  });
  const flags = "--headless --no-sandbox --no-first-run --disable-background-networking --disable-component-update";
  const own = ["--force-device-scale-factor=1.5", "--remote-debugging-port=0", `--user-data-dir=${temp}/clx-profile`];
  const theirs = launch([findBrowser(), ...flags.split(" "), ...own, "about:blank"], { env: { TMPDIR: temp } });
  onTestFinished(() => signal(temp, "SIGKILL"));
  const [cdp] = await until("the browser", () => /ws:\S+(?=\n)/.exec(theirs.stderr));
  const bus = await openBrowser({ cdp, url });
  const picture = (await bus.run("S screen res 400; ? screen")).results[1].value;
  const { data, info } = await sharp(Buffer.from(picture.data, "base64"))
    .greyscale()
    .raw()
    .toBuffer({ resolveWithObject: true });
  expect([info.width, info.height]).toEqual([picture.width, picture.height]);
  const dark = data.findIndex((value) => value < 60);
  await bus.run(`m @img ${(dark % info.width) + 3} ${Math.floor(dark / info.width) + 3} c`);
  await until("the click", () => clicks.length);
  signal(temp, "SIGSTOP");
  expect(await hurried(bus.close())).toBeUndefined();
});

test("a browser that never answers as it starts is ended", async () => {
  holdWatchdogs();
  const temp = folder({ browser: "#!/bin/sh\nsleep 600\n" });
  const executablePath = join(temp, "browser");
  chmodSync(executablePath, 0o755);
  expect(await hurried(openBrowser({ executablePath }))).toMatch(/did not answer as it started/);
  await gone(temp);
});
