import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { findBrowser } from "../../src/browser/find-browser.ts";
import { type OpenBrowserOptions, openBrowser } from "../../src/entries/browser.ts";
import type { Bus } from "../../src/runtime/bus.ts";
import { type Site, startSite } from "../support/web-site.ts";

const PATIENT = { timeout: 20_000 };
let site: Site;
let folder: string;

beforeAll(async () => {
  site = await startSite();
  folder = mkdtempSync(join(tmpdir(), "clx-test-"));
  site.add(
    (_request, response) =>
      response.setHeader("content-disposition", 'attachment; filename="report.csv"').end("a,b\n1,2\n"),
    "/report",
  );
  site.add(
    (_request, response) =>
      response
        .setHeader("set-cookie", "sid=ada; Max-Age=9999; HttpOnly")
        .end("<script>localStorage.token = 't1'</script>In"),
    "/login",
  );
  site.add(
    (request, response) =>
      response.end(
        `<p>cookie ${request.headers.cookie}</p><script>document.write("token " + localStorage.token)</script>`,
      ),
    "/me",
  );
});
afterAll(() => {
  site.close();
  rmSync(folder, { recursive: true, force: true, maxRetries: 20 });
});

async function lastValue(bus: Bus, script: string) {
  return (await bus.run(script)).results.at(-1)?.value;
}

async function runOnce(options: OpenBrowserOptions, script: string) {
  const bus = await openBrowser(options);
  return lastValue(bus, script).finally(() => bus.close());
}

describe("files and logs", () => {
  let bus: Bus;
  let out: string;
  const events: string[] = [];
  const visit = async (html: string) => {
    const path = site.add(html);
    await bus.run(`navigate ${site.origin}${path}; ? console; ? net`);
    events.length = 0;
    return path;
  };
  beforeAll(async () => {
    out = join(folder, "out");
    bus = await openBrowser({ out, allow: ["files"] });
    bus.on((event) => event.type === "surface" && events.push(event.text));
  });
  afterAll(() => bus?.close());

  test("a download lands in the folder, and never over another file", async () => {
    await visit(`<a href="/report">Export</a>`);
    expect(await lastValue(bus, "click Export; wf download 20s")).toBe(join(out, "report.csv"));
    writeFileSync(join(out, "report.csv"), "edited");
    expect(await lastValue(bus, "click Export; wf download 20s")).toBe(join(out, "report-2.csv"));
    expect(readdirSync(out).map((name) => readFileSync(join(out, name), "utf8"))).toEqual(["a,b\n1,2\n", "edited"]);
    expect(events.join()).toContain("downloaded");
  });

  test("a download that breaks off fails, and leaves no file", async () => {
    const broken = site.add((_request, response) => {
      response.writeHead(200, {
        "content-disposition": 'attachment; filename="half.bin"',
        "content-length": 1e6,
        "content-type": "application/zip",
      });
      response.write("x".repeat(5000), () => response.socket?.end());
    });
    await visit(`<a href="${broken}">Export</a>`);
    await expect(bus.run("click Export; wf download 30s")).rejects.toThrow('the download of "half.bin" failed');
    expect(readdirSync(out)).not.toContain("half.bin");
  });

  test("upload goes through a button that opens a chooser", async () => {
    const file = join(folder, "cv.txt");
    writeFileSync(file, "my cv");
    const path = await visit(
      `<button onclick="f = document.createElement('input'); f.type = 'file'; f.click()">Attach</button><button>Other</button>`,
    );
    await bus.dispatch({ type: "upload", target: "Attach", files: [file] });
    expect(await site.evaluate(path, "f.files[0].text()")).toBe("my cv");
    await expect(bus.dispatch({ type: "upload", target: "Attach", files: [file, file] })).rejects.toThrow(
      "takes one file",
    );
    await expect(bus.dispatch({ type: "upload", target: "Other", files: [file] })).rejects.toThrow(
      "did not ask for a file",
    );
  });

  test("page errors and failed requests are events, and the sensors hold the rest", async () => {
    await visit(
      `<button onclick="console.log('%cn=%d', 'color:red', 2, { a: 1 }); fetch('/me'); fetch('/absent', { method: 'POST' }); null.x">Go</button>`,
    );
    await bus.run("click Go");
    await expect.poll(() => events.length, PATIENT).toBe(2);
    expect(events[0]).toMatch(/^page error: uncaught "TypeError: Cannot read/);
    expect(events[1]).toBe(`request failed: POST "${site.origin}/absent" 404`);
    expect(await lastValue(bus, "? console")).toMatch(/^log "n=2 \{a: 1\}"\nuncaught "TypeError/);
    expect(await lastValue(bus, "? net")).toMatch(/GET ".*\/me" 200 \d+ms/);
    expect(await lastValue(bus, "? console")).toBe("(nothing new)");
    await bus.run("S console on; click Go; S console off");
    expect(events).toContain('log "n=2 {a: 1}"');
  });

  test("a flood of errors is a few events", async () => {
    const path = await visit(
      `<button onclick="for (let i = 0; i < 200; i++) reportError(new Error('e' + i))">Go</button>`,
    );
    await bus.run("click Go");
    await site.evaluate(path, "0");
    expect(await lastValue(bus, "? console")).toMatch(/^\(150 earlier lines left out\)/);
    expect(events).toHaveLength(5);
  });

  test("a crashed tab fails, says why, and can be loaded again", async () => {
    const path = await visit("<button>Go</button>");
    Reflect.get(bus.surface, "host")
      .current.session.send("Page.crash")
      .catch(() => {});
    await expect.poll(() => events, PATIENT).toContain("the tab crashed");
    await expect(bus.run("click Go")).rejects.toThrow("the tab has crashed");
    expect((await bus.run(`navigate ${site.origin}${path}; click Go`)).ok).toBe(true);
  });
});

describe("signed-in work", () => {
  test("a profile keeps the sign-in, and is refused while it is open", async () => {
    const profile = join(folder, "profile");
    const first = await openBrowser({ profile, url: `${site.origin}/login` });
    await expect(openBrowser({ profile }))
      .rejects.toThrow("is open in another browser")
      .finally(() => first.close());
    expect(await runOnce({ profile, url: `${site.origin}/me` }, "read")).toBe("cookie sid=ada\ntoken t1");
  });

  test("saved storage signs in a new browser, and one of Playwright's", async () => {
    const file = join(folder, "auth/state.json");
    await expect(runOnce({ saveStorage: file, url: `${site.origin}/login` }, "wf download")).rejects.toThrow("--out");
    expect(statSync(file).mode & 0o077).toBe(0);
    site.requests.length = 0;
    expect(await runOnce({ storageState: file, url: `${site.origin}/me` }, "read")).toBe("cookie sid=ada\ntoken t1");
    expect(site.requests).not.toContain("GET /");
    const peer = await chromium.launch({ executablePath: findBrowser(), args: ["--disable-background-networking"] });
    try {
      const page = await peer.newPage({ storageState: file });
      await page.goto(`${site.origin}/me`);
      expect(await page.innerText("body")).toMatch(/sid=ada\s+token t1/);
    } finally {
      await peer.close();
    }
  });

  test.each([
    ["{ sid=secret", /is not JSON$/],
    ['{"cookies":[{"name":"a"}]}', /not valid at cookies.0.value/],
    ['{"version":2}', /newer release/],
  ])("the storage state %s is refused", async (text, message) => {
    const storageState = join(folder, "bad.json");
    writeFileSync(storageState, text);
    await expect(openBrowser({ storageState })).rejects.toThrow(message);
  });

  test("a browser reached by cdp is left as it was found", async () => {
    const path = site.add(
      `<button onclick="log.push('a')">A</button><button data-action-danger onclick="log.push('b')">B</button>`,
    );
    const flags = [
      "--headless",
      "--remote-debugging-port=0",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
    ];
    if (process.getuid?.() === 0) flags.push("--no-sandbox");
    const child = spawn(
      findBrowser() as string,
      [...flags, `--user-data-dir=${join(folder, "theirs")}`, site.origin + path],
      { detached: true },
    );
    let person: Browser | undefined;
    try {
      let log = "";
      child.stderr.on("data", (text) => (log += text));
      await expect.poll(() => log, PATIENT).toMatch(/ws:\S+\n/);
      const cdp = /ws:\S+/.exec(log)?.[0] as string;
      await site.evaluate(path, "0");
      await runOnce({ cdp }, `click A; tab new ${site.origin}/me; tab new ${site.origin}/me`);
      await runOnce({ cdp }, "click A");
      await runOnce({ cdp, url: `${site.origin}/me` }, "look");
      person = await chromium.connectOverCDP(cdp);
      const pages = () => person?.contexts()[0]?.pages() ?? [];
      await expect.poll(() => pages().map((page) => page.url()), PATIENT).toEqual([site.origin + path]);
      await pages()[0]?.click("text=B");
      expect(await site.evaluate(path, "log")).toEqual(["a", "a", "b"]);
    } finally {
      await person?.close();
      process.kill(-(child.pid as number), "SIGKILL");
      if (child.exitCode === null) await once(child, "exit");
    }
  });
});
