import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import sharp from "sharp";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openBrowser } from "../../src/entries/browser.ts";
import { type Bus, type BusOptions, createBus } from "../../src/runtime/bus.ts";
import type { Picture } from "../../src/runtime/surface.ts";
import { createSenses } from "../../src/senses/senses.ts";
import { type Site, startSite } from "../support/web-site.ts";

let site: Site;
let first: Bus;
const folder = mkdtempSync(join(tmpdir(), "clx-test-"));

beforeAll(async () => {
  site = await startSite();
  first = await openBrowser({ url: site.origin + site.add("") });
});
afterAll(async () => {
  await first?.close();
  site.close();
  rmSync(folder, { recursive: true });
});

async function open(html: string, options: Partial<BusOptions> = {}) {
  const path = site.add(html);
  const bus = createBus({ surface: first.surface, senses: createSenses(), ...options });
  await bus.dispatch({ type: "navigate", path: site.origin + path });
  const last = async (text: string) => (await bus.run(text)).results.at(-1);
  return {
    bus,
    path,
    last,
    value: async (text: string) => (await last(text))?.value,
    page: (code = "log") => site.evaluate(path, code),
  };
}

function slowPage(html: string): string {
  return site.add((_request, response) => setTimeout(() => response.end(html), 200));
}

test("input is the browser's own, with the codes of a keyboard", async () => {
  const { bus, page } = await open(`<button onclick="log.push(event.isTrusted)">Go</button>
    <script>onkeydown = (e) => log.push([e.key, e.code, e.keyCode, e.shiftKey, e.ctrlKey, e.isTrusted].join())</script>`);
  await bus.run("click Go; k A; k c-;; k ?; k f5");
  expect(await page()).toEqual([
    true,
    "A,KeyA,65,true,false,true",
    "Control,ControlLeft,17,false,true,true",
    ";,Semicolon,186,false,true,true",
    "?,Slash,191,true,false,true",
    "F5,F5,116,false,false,true",
  ]);
});

test("the mouse moves, glides, holds and scrolls, and stop lets go", async () => {
  const { bus, page } = await open(
    `<body style="height:5000px"><script>for (const type of ["mousemove", "mousedown", "mouseup"]) addEventListener(type, (e) => log.push([type, e.clientX, e.clientY].join()))</script>`,
  );
  await bus.run("m 100 100; m ~300 200 100ms; m +10 -5; m d");
  await bus.stop();
  expect(((await page()) as string[]).slice(-4)).toEqual([
    "mousemove,300,200",
    "mousemove,310,195",
    "mousedown,310,195",
    "mouseup,310,195",
  ]);
  await bus.run("m s -3");
  await expect.poll(() => page("scrollY"), { timeout: 10_000 }).toBe(300);
  await expect(bus.run("m 5000 10 c")).rejects.toThrow("outside the 1280x720 page");
});

test("a statement after a link, a form or a redirect acts on the new page", async () => {
  const last = slowPage("<h1>Third</h1>");
  const redirect = site.add((_request, response) => response.writeHead(302, { location: last }).end());
  const second = slowPage(`<h1>Second</h1><form action="${redirect}"><input aria-label=Q></form>`);
  const { value, last: result } = await open(`<h1>First</h1><a href="${second}">Next</a>`);
  expect(await value("click Next; read heading")).toBe("Second");
  expect(await value("fill Q a; k ret; read heading")).toBe("Third");
  expect(await value("back; read heading")).toBe("Second");
  expect(await value("reload; back; read heading")).toBe("First");
  expect((await result("navigate /missing"))?.notes).toEqual(["the server answered 404"]);
});

test("keys that follow a link go to the new page", async () => {
  const { value } = await open(`<a href="${slowPage("<input aria-label=Q id=q><script>q.focus()</script>")}">Next</a>`);
  expect(await value('click Next; k "hi"; read Q')).toBe("hi");
});

test("a page that rewrites itself is still guarded", async () => {
  const button = "<button data-action-danger style='width:200px;height:99px' onclick='log.push(1)'>Wipe</button>";
  const { bus, page } = await open(
    `<script>onload = () => { document.open(); document.write("${button}"); document.close() }</script>`,
  );
  await expect(bus.run("wf Wipe; m 50 50 c")).rejects.toMatchObject({ code: "refused" });
  expect(await page()).toEqual([]);
});

test("a wait lasts through a navigation to another site, and a ref does not", async () => {
  const there = site.other + slowPage("<button>Arrived</button>");
  const { bus, value } = await open(`<button onclick="setTimeout(() => location = '${there}', 150)">Leave</button>`);
  const ref = /^(\w+) btn/m.exec((await value("look")) as string)?.[1];
  expect(await value(`click ${ref}; wf Arrived 20s`)).toContain('btn "Arrived"');
  expect(await value("look")).not.toContain(`${ref} btn`);
  await expect(bus.run(`click ${ref}`)).rejects.toThrow(`${ref} (btn "Leave") is gone`);
});

test("nested frames of other sites are usable, and ambiguity is judged across them", async () => {
  const deep = site.add(
    `<p style="height:40px"></p><button onclick="log.push('deep')">Go</button><input aria-label=Card id=c>`,
  );
  const middle = site.add(`<iframe src="${site.origin}${deep}" style="border:7px solid;padding:9px"></iframe>`);
  const { bus, page } = await open(
    `<button onclick="log.push('top')">Go</button><p style="height:1500px"></p><iframe src="${site.other}${middle}" style="width:500px;height:300px;border:15px solid"></iframe>`,
  );
  await expect(bus.run("wf Card 20s; click Go")).rejects.toThrow("matches 2");
  await bus.run("click Go nth 2; fill Card 4242");
  expect([await page(), await site.evaluate(deep, "[log, c.value]")]).toEqual([[], [["deep"], "4242"]]);
});

test("a secret is not typed into a frame of another origin", async () => {
  const inner = site.add("<input type=password aria-label=Password id=p>");
  const { bus } = await open(`<iframe src="${site.other}${inner}"></iframe>`, { secrets: { PW: "hunter2" } });
  await expect(bus.run("fill Password $PW")).rejects.toThrow(`this field is on ${site.other}`);
  expect(await site.evaluate(inner, "p.value")).toBe("");
});

test("a click that opens a dialog returns and says so, and the dialog is answered", async () => {
  const { bus, last, value, page } = await open(
    `<button onclick="log.push(confirm('Sure?'))">Ask</button><input aria-label=Name onkeydown="event.key == 'Enter' && log.push(prompt('Who?'))">`,
  );
  expect((await last("click Ask"))?.notes?.[0]).toContain('a confirm dialog is open: "Sure?"');
  expect(await value("look")).toContain('"Sure?"');
  await expect(bus.run("click Ask")).rejects.toThrow("dialog accept or dialog dismiss");
  await bus.run('wf "Sure"; dialog dismiss; click Ask; dialog accept; focus Name; k ret; dialog accept "Ada"');
  expect(await page()).toEqual([false, true, "Ada"]);
  await expect(bus.run("dialog accept")).rejects.toThrow("no alert, confirm or prompt is open");
});

test("a click that opens a tab says so, and tabs can be listed, switched and closed", async () => {
  const other = slowPage("<title>Other</title><button onclick='window.close()'>Close</button>");
  const { last, value } = await open(`<title>Main</title><button onclick="window.open('${other}')">Pop</button>`);
  expect((await last("click Pop"))?.notes).toEqual(["a new tab opened; switch to it with tab 2"]);
  expect(await value("tab 2; wf Close 20s; tab")).toMatch(/^tab 1 "Main" \S+\ntab 2 "Other" \S+ current$/);
  expect(await value("click Close; wf Pop 20s; read title")).toBe("Main");
  expect(await value(`tab new ${other}; $title = read title; tab close; $both = "$title"; tab`)).toMatch(
    /^tab 1 "Main" \S+ current$/,
  );
});

test("it works under a strict content security policy, and leaves nothing on the page's window", async () => {
  const strict = site.add((_request, response) =>
    response.setHeader("content-security-policy", "default-src 'none'").end("<input aria-label=A>"),
  );
  const { value, page } = await open("");
  expect(await page("Object.getOwnPropertyNames(window).filter((name) => /clx/i.test(name))")).toEqual([]);
  expect(await value(`navigate ${strict}; fill A ok; read A`)).toBe("ok");
});

test("? screen shows the page without what is ignored, and @img positions land on what was seen", async () => {
  const box = (left: number, more: string) =>
    `<div ${more} style="position:fixed;left:${left}px;top:200px;width:200px;height:200px;background:#000"></div>`;
  const { bus, value, page } = await open(`${box(200, "onclick='log.push(1)'")}${box(600, "data-action-ignore")}`);
  const picture = (await value("S screen res 640; ? screen")) as Picture;
  const { data, info } = await sharp(Buffer.from(picture.data, "base64"))
    .greyscale()
    .raw()
    .toBuffer({ resolveWithObject: true });
  expect([info.width, info.height, picture.width]).toEqual([640, 360, 640]);
  expect([150, 350].map((x) => (data[150 * 640 + x] as number) < 128)).toEqual([true, false]);
  await bus.run("m @img 150 150 c");
  expect(await page("[log, getComputedStyle(document.querySelector('[data-action-ignore]')).opacity]")).toEqual([
    [1],
    "1",
  ]);
});

test("wf px sees a region turn dark", async () => {
  const { bus } = await open(
    `<button onclick="setTimeout(() => document.body.style.background = '#000', 100)">Night</button>`,
  );
  await expect(bus.run("wf px 300 300 20 20 dark 100ms")).rejects.toThrow("[TIMEOUT wf]");
  await bus.run("click Night; wf px 300 300 20 20 dark 20s");
});

test("upload fails, and gives the page nothing, if the browser cannot read the file", async () => {
  writeFileSync(join(folder, "ours.txt"), "hello");
  writeFileSync(join(folder, "empty.txt"), "");
  const { bus, page } = await open('<label>Attach<input type=file onchange="log.push(files[0].name)"></label>', {
    allow: ["files"],
  });
  // This path leads to the file in this process alone.
  const fd = openSync(folder, "r");
  for (const name of ["ours.txt", "empty.txt"])
    await expect(bus.run(`upload Attach "/proc/self/fd/${fd}/${name}"`)).rejects.toThrow("the browser cannot read");
  closeSync(fd);
  await bus.run(`upload Attach "${join(folder, "empty.txt")}"`);
  expect(await page()).toEqual(["empty.txt"]);
});

test("upload and eval are refused until allowed", async () => {
  const file = join(folder, "note.txt");
  writeFileSync(file, "hello");
  const html = "<label>Attach<input type=file id=f hidden></label>";
  const { bus } = await open(html);
  await expect(bus.run(`upload Attach "${file}"`)).rejects.toThrow("--allow files");
  await expect(bus.run('eval "1"')).rejects.toThrow("--allow eval");
  const allowed = await open(html, { allow: ["files", "eval"] });
  await expect(allowed.bus.run("upload Attach nowhere.txt")).rejects.toThrow("there is no file");
  expect(await allowed.value(`upload Attach "${file}"; eval "({ size: f.files[0].size })"`)).toEqual({ size: 5 });
  expect(await allowed.page("f.files[0].text()")).toBe("hello");
  await expect(allowed.bus.run('eval "nope()"')).rejects.toThrow("nope is not defined");
});

test("results can carry targets that last without refs", async () => {
  const rows = ["Acme", "Globex"].map((name) => `<tr><td>${name}<td><button>Delete</button>`).join("");
  const { value, last } = await open(
    `<table>${rows}</table><button data-testid=more>More</button><input aria-label=Name>`,
    { durable: true },
  );
  const [, second, , name] = [...((await value("look")) as string).matchAll(/^(\w+) (btn|field)/gm)].map(
    (match) => match[1],
  );
  expect((await last(`click ${second}`))?.durable).toEqual({
    type: "click",
    target: { role: "btn", name: "Delete", in: { role: "row", name: "Globex" } },
  });
  expect((await last("click More"))?.durable).toEqual({ type: "click", target: "more" });
  expect((await last(`fill ${name} Ada`))?.durable).toEqual({
    type: "fill",
    target: { role: "field", name: "Name" },
    value: "Ada",
  });
});

test("two queues can click at once, and each click lands once", async () => {
  const { bus, page } = await open(
    ["A", "B"].map((name) => `<button onclick="log.push('${name}')">${name}</button>`).join(""),
  );
  await bus.run("@one: r 15 { click A }; r 15 { click B }", { script: true });
  expect(((await page()) as string[]).sort().join("")).toBe("A".repeat(15) + "B".repeat(15));
});

test("navigate takes http and https, and --origins holds through links and redirects", async () => {
  const outside = site.other + site.add("Outside");
  const redirect = site.add((_request, response) => response.writeHead(302, { location: outside }).end());
  const bus = await openBrowser({
    url: site.origin + site.add(`<a href="${outside}">Away</a>`),
    origins: [site.origin],
  });
  try {
    for (const url of [outside, redirect, `file://${folder}`, "javascript:alert(1)", "data:text/html,x"]) {
      await expect(bus.dispatch({ type: "navigate", path: url }), url).rejects.toMatchObject({ code: "refused" });
    }
    await bus.run("try click Away; expect Away");
    expect(site.requests).not.toContain(`GET ${new URL(outside).pathname}`);
  } finally {
    await bus.close();
  }
});

test("a file can be the start page, and leads to no other file", async () => {
  writeFileSync(join(folder, "start.html"), '<a href="other.html">Other</a>');
  writeFileSync(join(folder, "other.html"), "Private");
  const bus = await openBrowser({ url: join(folder, "start.html") });
  try {
    await expect(bus.run("navigate other.html")).rejects.toThrow("--allow files");
    expect((await bus.run("try click Other; read")).results.at(-1)?.value).toBe("Other");
  } finally {
    await bus.close();
  }
  await expect(bus.run("read")).rejects.toThrow("closed");
});

test("a missing browser or server is one line that says what to do", async () => {
  const gone = await startSite();
  gone.close();
  await expect(openBrowser({ executablePath: join(folder, "none") })).rejects.toThrow(
    /^The browser .* cannot be run\. Give the path/,
  );
  await expect(openBrowser({ url: gone.origin })).rejects.toThrow(
    /^could not open .*ERR_CONNECTION_REFUSED.*its server is running$/,
  );
  await expect(openBrowser({ cdp: gone.origin })).rejects.toThrow(
    /^No browser answers at .*--remote-debugging-port .*$/,
  );
});
