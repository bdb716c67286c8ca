import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { openBrowser } from "../../src/entries/browser.ts";
import { openBus } from "../../src/entries/node/open-bus.ts";
import type { Bus } from "../../src/runtime/bus.ts";
import { Policy } from "../../src/runtime/policy.ts";
import { folder, until } from "../cli/clx.ts";
import { fenced, form } from "../runtime/rig.ts";
import { FakeClock } from "../support/fake-clock.ts";
import { MemorySurface } from "../support/memory-surface.ts";
import { type Site, startSite } from "../support/web-site.ts";
import { startChromium } from "./rig.ts";

/** A bus with this machine's files, shell and sensors, over a screen in memory. */
async function open(options = {}) {
  const bus = await openBus(new MemorySurface(form(), new FakeClock()), options);
  onTestFinished(() => bus.close());
  return (statements) => bus.stream([fenced(statements)], { script: true });
}

describe("a permission", () => {
  const GUARDED = {
    shell: ['! "true"', "r 1 { @c: ! true\n}", 'set c true; ! "$c"'],
    apps: ["launch editor"],
    eval: ['eval "1"'],
    files: ["upload name a.txt"],
    keys: ["S key mode raw", "S key on mode cooked"],
    clip: ["? clip", "S clip on"],
    mic: ["? voice", "S voice on", "S voice mode audio", "S voice mode level"],
    audio: ["? audio", "S audio on", "S audio mode fft"],
  };
  /** Everything that a permission guards, as mocks that note their use. */
  function mocks() {
    const used = [];
    const source = (name) => ({ start: ({ mode }) => void used.push(`${name} ${mode}`), query: () => used.push(name) });
    const sources = Object.fromEntries(["key", "clip", "voice", "audio"].map((name) => [name, source(name)]));
    const handlers = Object.fromEntries(["!", "launch", "eval", "upload"].map((verb) => [verb, () => used.push(verb)]));
    return { used, sources, handlers };
  }

  test.each(Object.entries(GUARDED).flatMap(([need, routes]) => routes.map((route) => [need, route])))(
    "%s is needed for %s, and no other will do",
    async (need, statements) => {
      const { used, ...options } = mocks();
      const others = [...Object.keys(GUARDED), "danger"].filter((each) => each !== need);
      for (const allow of [undefined, others])
        expect((await (await open({ ...options, allow }))(statements)).error?.message).toContain(`--allow ${need}`);
      expect(used).toEqual([]);
      await (await open({ ...options, allow: [need] }))(statements);
      expect(used).toHaveLength(1);
    },
  );

  test.each(["S all on", "S all high", "S all low", "S key on", "S clip off; S all on"])(
    "is not gained by %s",
    async (statements) => {
      const { used, ...options } = mocks();
      expect((await (await open(options))(statements)).ok).toBe(true);
      expect(used.filter((each) => each !== "key event")).toEqual([]);
    },
  );
});

test("the shell does not inherit a secret", async () => {
  process.env.CLX_TEST_SECRET = "Zq9x-77";
  onTestFinished(() => void delete process.env.CLX_TEST_SECRET);
  const run = await open({ allow: ["shell"], secrets: { PW: "Zq9x-77" } });
  const { results } = await run(`! "env | tr a-y b-z"\n! 'echo $CLX_TEST_SECRET | wc -c'`);
  expect([results[0].value.includes("Zr9y"), Number(results[1].value)]).toEqual([false, 1]);
});

describe("files", () => {
  function tree() {
    const root = folder({
      "outside.script": "set reached yes; read total",
      "in-too/near.script": "read total",
      "in/hop.script": "run $next",
      "in/up.script": "run ../outside",
      "in/sub/fine.script": "run ../last",
      "in/last.script": "read total",
    });
    symlinkSync(root, join(root, "in/link"));
    symlinkSync(join(root, "outside.script"), join(root, "in/alias.script"));
    symlinkSync(join(root, "new.txt"), join(root, "in/dangling"));
    return { root, inside: join(root, "in") };
  }

  test.each([
    "run ../outside",
    "run sub/../../outside.script",
    "run ROOT/outside",
    "run ../in-too/near",
    "run link/outside",
    "run alias",
    "set s ../outside; run $s",
    "set next ../outside; run hop",
    "run up",
    'read name >> made.script; fill name "run ../outside"; read name >> made.script; set s made; run $s',
  ])("a reply does not leave the script folder by %s", async (statements) => {
    const { root, inside } = tree();
    const { error } = await (await open({ scripts: inside, out: inside }))(statements.replace("ROOT", root));
    expect(error?.message).toContain("outside the script folder");
  });

  test("it can move within the folder, and a script file can leave it", async () => {
    const { inside } = tree();
    const bus = await openBus(new MemorySurface(form(), new FakeClock()), { scripts: inside });
    onTestFinished(() => bus.close());
    await bus.run("run sub/fine");
    await bus.run("run up", { file: join(inside, "main.script") });
    expect(bus.vars.reached).toBe("yes");
  });

  test.each([
    "../new.txt",
    "sub/../../new.txt",
    "ROOT/new.txt",
    "../in-too/new.txt",
    "link/new.txt",
    "link/deep/new.txt",
    "dangling",
    "alias.script",
    "$up",
  ])(">> does not leave the output folder by %s", async (file) => {
    const { root, inside } = tree();
    const run = await open({ out: inside, vars: { up: "../new.txt" } });
    expect((await run(`read total >> ${file.replace("ROOT", root)}`)).error?.code).toBe("refused");
    expect([...readdirSync(root), ...readdirSync(join(root, "in-too"))]).toEqual([
      "in",
      "in-too",
      "outside.script",
      "near.script",
    ]);
  });
});

test.each([
  ["https://*.example.test", "https://a.b.example.test/", true],
  ["https://*.example.test", "https://badexample.test/", false],
  ["https://*.example.test", "https://a.example.test.other.test/", false],
  ["https://*.example.test", "https://a.example.test:8443/", false],
  ["https://*.example.test", "http://a.example.test/", false],
  ["example.test", "https://example.test@other.test/", false],
  ["EXAMPLE.test/path", "https://example.test:443/other", true],
])("--origins %s takes %s: %s", (origin, url, takes) => {
  expect(!new Policy({ origins: [origin] }).urlRefusal(new URL(url))).toBe(takes);
});

test.each(["*example.test", "https://*", "https://a.*.test"])(
  "--origins %s is refused, since it would not mean what it seems to",
  (origin) => {
    expect(() => new Policy({ origins: [origin] })).toThrow("*.example.com");
  },
);

describe("in the browser", () => {
  let site: Site;
  let bus: Bus;
  let home: string;
  const refusals = [];
  const run = (statements) => bus.stream([fenced(statements)]);
  beforeAll(async () => {
    site = await startSite();
    home = site.origin + site.add("<p>Home</p>");
    bus = await openBrowser({ url: home, origins: [site.origin] });
    bus.on(({ text, error }) => /outside the allowed origins/.test(text ?? error) && refusals.push(text ?? error));
  });
  afterAll(async () => {
    await bus?.close();
    site.close();
  });

  const link = (attributes = "", to = "OUT") => `<a href="${to}" ${attributes}>Go</a>`;
  const button = (code) => `<button onclick="${code}">Go</button>`;

  /** `OUT` is a page of another origin, and `HOP` one of ours that redirects to it. */
  test.each([
    ["navigate", "", "navigate OUT"],
    ["an address with no scheme", "", "navigate BARE"],
    ["an address relative to the scheme", "", "navigate //BARE"],
    ["a redirect", "", "navigate HOP"],
    ["tab new", "", "tab new OUT"],
    ["tab new and a redirect", "", "tab new HOP"],
    ["a link", link()],
    ["a link and a redirect", link("", "HOP")],
    ["a link that downloads", link("download")],
    ["a link to a new tab", link("target=_blank")],
    ["a link to a new tab with an opener", link("target=_blank rel=opener")],
    ["a link to a new tab and a redirect", link("target=_blank", "HOP")],
    ["a middle click", link(), "click Go middle"],
    ["a click with Ctrl", link(), "k d:ctrl; click Go; k u:ctrl"],
    ["a click with Shift", link(), "k d:shift; click Go; k u:shift"],
    ["a form", "<form action=OUT method=post><button>Go</button></form>"],
    ["a form to a new tab", "<form action=OUT target=_blank><button>Go</button></form>"],
    ["a script", button("location = 'OUT'")],
    ["a refresh", button("document.head.innerHTML = `<meta http-equiv=refresh content='0;OUT'>`")],
    ["a popup", button("window.open('OUT', '', 'popup')")],
    ["a popup with no opener", button("window.open('OUT', '', 'noopener')")],
    ["a blank popup that is then sent there", button("window.open().location = 'OUT'")],
    ["a link in a frame", `<iframe srcdoc="<a href=OUT target=_top>Go</a>"></iframe>`],
  ])("--origins holds through %s", async (_name, html, statements = "click Go") => {
    const path = site.add("<p>Outside</p>");
    const out = site.other + path;
    const hop = site.origin + site.add((_request, response) => response.writeHead(302, { location: out }).end());
    const placed = (text) => text.replaceAll("OUT", out).replaceAll("HOP", hop).replaceAll("BARE", out.slice(7));
    const asked = () => site.requests.some((request) => request.split(/[ ?]/)[1] === path);
    refusals.length = 0;
    await run(`navigate ${site.origin}${site.add(placed(html))}\n${placed(statements)}`);
    await until(() => refusals.length || asked());
    await run("try tab close 2; tab 1");
    expect(asked()).toBe(false);
  });

  test("an address that only the browser can parse is judged like any other", async () => {
    const odd = site.other.replace("localhost", "xn--a.localhost");
    expect(URL.canParse(odd)).toBe(false);
    const path = site.add("<p>Odd</p>");
    const start = site.origin + site.add(`${link("", odd + path)}<iframe src="${odd}/frame"></iframe>`);
    await run(`navigate ${start}\nclick Go`);
    await until(() => refusals.some((text) => text.includes(`${odd} is outside`)));
    expect(site.requests).not.toContain(`GET ${path}`);
    for (const origins of [undefined, [site.origin, site.other.replace("localhost", "*.localhost")]]) {
      const own = await openBrowser({ url: start, origins });
      onTestFinished(() => own.close());
      await own.run(`click Go; expect Odd; navigate ${home}; expect Home`);
    }
  });

  test("a page that is no web page is refused", async () => {
    const file = pathToFileURL(join(folder({ "a.html": "<p>Private</p>" }), "a.html")).href;
    const urls = [
      file,
      file.toUpperCase(),
      ` ${file}`,
      `view-source:${file}`,
      `view-source:${home}`,
      "chrome://version",
      "about:version",
      "data:text/html,a",
      "javascript:log.push(1)",
      `blob:${home}`,
    ];
    for (const url of urls)
      for (const verb of ["navigate", "tab new"])
        expect((await run(`${verb} "${url}"`)).error?.code, `${verb} ${url}`).toBe("refused");
  });

  test("a download stays in the output folder, whatever it is named", async () => {
    const root = folder();
    const out = join(root, "a/out");
    mkdirSync(out, { recursive: true });
    const names = ["../up.txt", "..%2F..%2Fup.txt", join(root, "up.txt"), ".bashrc", ".."];
    const links = names.map((name) =>
      site.add((_request, response) =>
        response.writeHead(200, { "content-disposition": `attachment; filename="${name}"` }).end("x"),
      ),
    );
    const own = await openBrowser({ url: home, out });
    onTestFinished(() => own.close());
    await own.run(links.map((path) => `navigate ${path}; wf download 30s`).join("\n"));
    expect(readdirSync(out).filter((name) => !name.startsWith("."))).toHaveLength(names.length);
    expect([readdirSync(root), readdirSync(join(root, "a")), existsSync(join(out, ".bashrc"))]).toEqual([
      ["a"],
      ["out"],
      false,
    ]);
  });

  test("in a person's browser, their tabs outside the policy are not listed, read or operated, and they can go where they like", async () => {
    const theirs = await startChromium();
    onTestFinished(theirs.close);
    const html = "<title>Private</title><p>Private</p><script>onkeydown = () => log.push(1)</script>";
    const path = site.add(html);
    await theirs.page.goto(site.other + path);
    await (await theirs.context.newPage()).goto(pathToFileURL(join(folder({ "a.html": html }), "a.html")).href);
    const own = await openBrowser({ cdp: theirs.cdp, origins: [site.origin] });
    onTestFinished(() => own.close());
    const tries = "try look; try read; try read title; try k a; try ? screen; try reload";
    const { results } = await own.run(
      `${tries}; tab new ${home}; tab; try tab 1; ${tries}; try tab 2; ${tries}; try tab close 1; try tab close 2`,
    );
    expect(JSON.stringify(results)).not.toMatch(/Private|a\.html/);
    expect([theirs.context.pages().length, await site.evaluate(path, "log")]).toEqual([3, []]);
    await (await theirs.context.newPage()).goto(site.other + path);
  });
});
