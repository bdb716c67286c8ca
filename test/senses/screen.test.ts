import sharp from "sharp";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { ToolCalls } from "../../src/agent/tool-calls.ts";
import { openBrowser } from "../../src/entries/browser.ts";
import type { Bus } from "../../src/runtime/bus.ts";
import type { Picture } from "../../src/runtime/surface.ts";
import { useDetectors } from "../recognisers/tiny-detector.ts";
import { type Site, startSite } from "../support/web-site.ts";

const detector = useDetectors();
const SECRET = "Tr0ub4dor-kiwi";
const NEVER = new AbortController().signal;
let site: Site;
let bus: Bus;
let confirms = false;

/** `draw` takes `[text, x, y]`s. Clicks on the canvas are logged by the text that they hit. */
const CANVAS = (texts: unknown[][], attributes = "") => `<body style="margin:0">
<div><canvas id=c width=320 height=128 style="display:block" ${attributes}></canvas></div><script>
const pen = c.getContext("2d");
function draw(...all) {
  window.texts = all;
  pen.fillStyle = "#123"; pen.fillRect(0, 0, 320, 128);
  pen.fillStyle = "#fff"; pen.font = "20px DejaVu Sans";
  for (const [text, x, y] of all) pen.fillText(text, x, y);
}
draw(...${JSON.stringify(texts)});
c.onclick = ({ offsetX: X, offsetY: Y }) => log.push(texts.filter(([text, x, y]) =>
  X > x && X < x + pen.measureText(text).width && Y < y && Y > y - 20).map((hit) => hit.join(" ")).join());
</script>`;
const MENU = [
  ["Start game", 20, 30],
  ["Quit", 20, 70],
  ["Quit", 200, 70],
];

async function visit(html: string) {
  const path = site.add(html);
  await bus.run(`S all off; navigate ${site.origin}${path}; S all low`);
  return (code: string) => site.evaluate(path, code);
}

const value = async (text: string) => (await bus.run(text)).results.at(-1)?.value as string & Picture;

/** The darkest and the lightest level in a part of a picture. */
async function levels({ data }: Picture, left: number, top: number, width: number, height: number) {
  const grey = await sharp(Buffer.from(data, "base64"))
    .extract({ left, top, width, height })
    .greyscale()
    .raw()
    .toBuffer();
  return [Math.min(...grey), Math.max(...grey)];
}

function listen(options = {}) {
  const readings = bus.senses.listen({ observes: true, ...options });
  onTestFinished(() => readings.close());
  return readings;
}

beforeAll(async () => {
  site = await startSite();
  const url = site.origin + site.add("");
  const viewport = { width: 512, height: 256 };
  bus = await openBrowser({ url, viewport, yolo: detector(), secrets: { PW: SECRET }, confirm: () => confirms });
});
afterAll(async () => {
  await bus?.close();
  site.close();
});

describe("the screen sensor", () => {
  test("tells a canvas's text once, then its changes, and leaves the DOM's text to the listing", async () => {
    const page = await visit(
      `${CANVAS([MENU[0], ["Score 1", 20, 70]])}<p style="position:fixed;left:150px;top:80px;color:#fff">In the DOM`,
    );
    const readings = listen();
    const take = async () => (await readings.take()).lines.map((line) => line.replace(/ @.*/, ""));
    expect(await take()).toEqual(['[screen] + "Start game"', '[screen] + "Score 1"']);
    expect(await take()).toEqual([]);
    await page(`draw(["Score 25", 20, 70])`);
    expect(await take()).toEqual(['[screen] - "Start game"', '[screen] ~ "Score 25"']);
    await bus.run("S screen off");
    await page(`draw(["Over", 20, 70])`);
    expect(await take()).toEqual([]);
    await bus.run("S screen on");
    expect(await take()).toEqual(['[screen] + "Over"']);
  });

  test("takes no screenshot of a page with nothing drawn, and gives its listing to a producer that has none", async () => {
    const page = await visit(`<p>Top</p><p id=p style="margin-top:150px">Before</p>`);
    const frame = vi.spyOn(bus.surface.drawing, "frame");
    onTestFinished(() => frame.mockRestore());
    const readings = listen({ observes: false });
    expect((await readings.take()).lines.slice(1)).toEqual(['[screen] "Top"', '[screen] "Before"']);
    await page("p.textContent = 'After'");
    expect((await readings.take()).lines).toEqual(['[screen] - "Before"', '[screen] + "After"']);
    expect(await readings.take()).toEqual({ lines: [] });
    await bus.run("try wf Nothing 400ms; wf !Nothing");
    expect(frame).not.toHaveBeenCalled();
    await bus.run("S screen region 0 100 300 150");
    expect((await readings.take()).lines).toEqual(['[screen] "After"']);
  });

  test("sends an image at its size, of its region, only when that has changed", async () => {
    const page = await visit(CANVAS(MENU));
    const readings = listen();
    await bus.run("S screen mode image");
    expect(await readings.take()).toMatchObject({ lines: [], picture: { width: 256, height: 128 } });
    expect(await readings.take()).toEqual({ lines: [] });
    await bus.run("S screen res 100 region 0 0 200 40");
    const { picture } = await readings.take();
    expect(await sharp(Buffer.from(picture.data, "base64")).metadata()).toMatchObject({ width: 100, height: 20 });
    await page(`draw(texts[0])`);
    expect(await readings.take()).toEqual({ lines: [] });
    await page(`draw()`);
    expect((await readings.take()).picture).toBeDefined();
    await expect(bus.run("S screen region 900 0 10 10")).rejects.toThrow("outside the 512x256 page");
  });

  test("gives objects in yolo mode, and all three in full mode, as ? does", async () => {
    await visit(
      `${CANVAS([MENU[0]])}<p style="position:fixed;margin:0;left:352px;top:96px;padding:64px;background:red">`,
    );
    const readings = listen();
    const apple = 'img "apple" @416,160 128x128';
    await bus.run("S screen mode yolo");
    expect(await readings.take()).toEqual({ lines: [`[screen] + ${apple}`] });
    await bus.run("S screen mode full");
    expect(await readings.take()).toMatchObject({
      lines: [`[screen] + ${apple}`, expect.stringContaining('"Start game"')],
      picture: { width: 256 },
    });
    expect(await value("? screen yolo")).toBe(`${apple} 1.00`);
    expect(await value("? screen ocr")).toMatch(/^"Start game" @7\d,2\d$/);
    expect(await value("? screen")).toMatchObject({ width: 512, height: 256 });
    expect(await value("? screen full")).toMatchObject({
      width: 512,
      caption: expect.stringMatching(/apple.*\n"Start/),
    });
  });

  test("keeps ignored parts, password fields and secrets out of pictures and OCR", async () => {
    await visit(`${CANVAS([[`pw ${SECRET.replace("0", "O")}`, 20, 30], MENU[1]])}
      <style>p,input{position:fixed;margin:0;left:0;font:20px DejaVu Sans}</style>
      <p style="top:135px" data-action-ignore>Private notes</p>
      <p style="top:170px">${SECRET.slice(0, 5)}<b>${SECRET.slice(5)}</b></p>
      <input style="top:205px" data-action-secret value="opensesame">`);
    const text = await value("? screen ocr");
    expect(text.replace(/ @.*|"•••".*\n?/g, "").trim()).toBe('"Quit"');
    const readings = listen();
    await bus.run("S screen mode image res 512");
    for (const picture of [await value("? screen"), (await readings.take()).picture, await bus.senses.picture(512)]) {
      expect((await levels(picture, 24, 16, 180, 14))[1]).toBeLessThan(60);
      expect((await levels(picture, 20, 54, 40, 16))[1]).toBeGreaterThan(200);
      expect((await levels(picture, 0, 138, 140, 20))[0]).toBeGreaterThan(200);
      expect((await levels(picture, 2, 174, 140, 16))[1]).toBeLessThan(60);
    }
  });

  test("reaches a model with a call's results", async () => {
    await visit(CANVAS([MENU[0]]));
    const calls = new ToolCalls(bus);
    const call = async (text: string) => calls.answer(await calls.run(text, {}), NEVER);
    expect((await call("look")).text).toMatch(/^\[screen\] \+ "Start game" @/m);
    expect((await call("? screen ocr")).text).toMatch(
      /^All ran.\n\? screen ocr → "Start game" @\d+,\d+\nNothing changed/,
    );
    const { text, images } = await call("S screen mode image");
    expect([text, images.length]).toEqual(["All ran.\n[screen] image 256x128", 1]);
  });
});

describe("targets in pixels", () => {
  test("a click lands on a canvas's text, by its whole name, and never on the first of several", async () => {
    const page = await visit(CANVAS(MENU));
    await expect(bus.run("click Quit")).rejects.toThrow(/"Quit" matches 2: "Quit" @.*Use nth/);
    await expect(bus.run("click Start 1ms")).rejects.toThrow('"Start" not found; the pixels show "Start game"');
    await expect(bus.run('click btn "Start game" 1ms')).rejects.toThrow("not found");
    await bus.run('click "start GAME"; click Quit nth 2; wf game; m @last c; expect Quit to_have_count 2');
    expect(await page("log")).toEqual(["Start game 20 30", "Quit 200 70", "Start game 20 30"]);
    await expect(bus.run("wf art 1ms")).rejects.toThrow("not found");
  });

  test("a wait sees drawn text come, and does not call it gone while it is there", async () => {
    const page = await visit(CANVAS([["Loading", 20, 30]]));
    await expect(bus.run("wf !Loading 1ms")).rejects.toThrow("is still there");
    await expect(bus.run("expect Loading to_have_count 0 1ms")).rejects.toThrow("has 1 matches");
    const waited = value('wf !Loading 50s; wf Score to_contain "7" 50s');
    await page(`draw(["Score 70", 20, 70])`);
    expect(await waited).toMatch(/^\[OK wf\] matched: txt "Score 70" @/);
    expect(await value('if Score { set seen yes }; read "Score 70"')).toBe("Score 70");
    expect(bus.vars.seen).toBe("yes");
  });

  test("the DOM's element comes first, even while it cannot be clicked", async () => {
    const page = await visit(`${CANVAS(MENU)}<button disabled>Start game</button>`);
    await expect(bus.run('click "Start game" 1s')).rejects.toThrow('btn "Start game" is disabled');
    expect(await page("log")).toEqual([]);
  });

  test("text that shows through a layer, or keeps moving, is not clicked", async () => {
    const page = await visit(`${CANVAS([MENU[0]])}<div id=veil style="position:fixed;inset:0;background:#0002"></div>`);
    await expect(bus.run('click "Start game" 1ms')).rejects.toThrow("is covered by");
    await page("veil.remove()");
    const { drawing } = bus.surface;
    const { frame } = drawing;
    let x = 20;
    onTestFinished(() => void Object.assign(drawing, { frame }));
    drawing.frame = async () => {
      x += 30;
      await page(`draw(["Run", ${x}, 30])`);
      return frame();
    };
    await expect(bus.run("click Run 1ms")).rejects.toThrow('txt "Run" is still moving');
    expect(await page("log")).toEqual([]);
  });

  test("a dangerous canvas in another site's frame needs confirmation", async () => {
    const inner = site.add(CANVAS([MENU[0]], "data-action-danger"));
    await visit(`<iframe src="${site.other}${inner}" style="margin:40px;width:340px;height:140px"></iframe>`);
    await expect(bus.run('click "Start game" 50s')).rejects.toThrow("the user declined");
    confirms = true;
    await bus.run('click "Start game"');
    await expect.poll(() => site.evaluate(inner, "log")).toEqual(["Start game 20 30"]);
  });

  test("an object is a target by its class", async () => {
    const page = await visit(
      `<p onclick="log.push('apple')" style="position:fixed;margin:0;left:64px;top:96px;padding:64px;background:red">`,
    );
    expect(await value("wf apple 50s")).toBe('[OK wf] matched: img "apple" @128,160');
    await bus.run(`click img apple; wf !"men's hat"`);
    await expect(bus.run("wf !apple 1ms")).rejects.toThrow("is still there");
    expect(await page("log")).toEqual(["apple"]);
  });
});

describe("wf px in a page's own frame", () => {
  const BOX = "position:absolute;left:10px;top:10px;width:30px;height:30px";
  const PAINTED = `<canvas id=c width=15 height=15 style="${BOX}"></canvas><script>`;
  const GL = `${PAINTED}const gl = c.getContext("webgl", { alpha: false }); const clear = () => { gl?.clearColor(0, 1, 0, 1); gl?.clear(16384) };`;

  test.each([
    ["a plain page", true, "<p style='margin-top:99px'>Text elsewhere"],
    ["the body's colour", true, "<body style='background:#246;height:0'>"],
    ["boxes", true, `<i style="${BOX};z-index:2;background:#f008"></i><i style="${BOX};top:20px;background:blue"></i>`],
    ["a canvas", true, `<body bgcolor=red>${PAINTED}c.getContext("2d").fillRect(0, 0, 15, 20)</script>`],
    ["an ignored box", true, `<i data-action-ignore style="${BOX};background:#000"></i>`],
    ["WebGL that has stopped", false, `${GL} clear()</script><i style="${BOX};background:#0001;filter:blur(0)"></i>`],
    ["text", false, "<h1 style='margin:0'>Wide</h1>"],
    ["text that runs out of its box", false, "<h1 style='margin:0;height:0'>Wide</h1>"],
    ["a filter", false, `<div style="filter:invert(1)"><i style="${BOX};background:#000"></i></div>`],
    ["a layer that takes no input", false, `<i style="${BOX};background:#000;pointer-events:none"></i>`],
    ["a shadow", false, `<i style="${BOX};left:50px;box-shadow:0 0 0 30px #000"></i>`],
    ["a gradient", false, "<body style='background:linear-gradient(#000,#111)'>"],
  ])("sees %s as a screenshot does", async (_, repainted, html) => {
    await visit(html);
    const region = { x: 15, y: 15, width: 20, height: 20 };
    const { rgb } = await bus.surface.drawing.frame(region);
    const decodes = vi.spyOn(sharp.prototype, "removeAlpha");
    onTestFinished(() => decodes.mockRestore());
    const seen = await bus.surface.pixels(region);
    expect(seen.length).toBe(rgb.length);
    expect(Math.max(...seen.map((byte, at) => Math.abs(byte - rgb[at])))).toBeLessThan(3);
    // On a busy machine a frame may come too late, and a screenshot stands in.
    const screenshots = async () => {
      decodes.mockClear();
      await bus.surface.pixels(region);
      return decodes.mock.calls.length;
    };
    await expect.poll(screenshots, { timeout: 30_000 }).toBe(repainted ? 0 : 1);
  });

  test("a reflex outlives its turn, fires once for each change, and ends at stop", async () => {
    const page = await visit(
      `<i id=i style="${BOX}"></i><script>onkeyup = () => { log.push(1); i.style.background = "" }</script>`,
    );
    await bus.run("@jump: r 0 { wf px 15 15 20 4 dark 0; k space }");
    for (const count of [1, 2]) {
      await bus.run("wf px 15 15 20 4 light 50s; wf px 15 15 20 4 light 50s");
      await page("i.style.background = '#000'");
      await expect.poll(() => page("log.length"), { timeout: 30_000 }).toBe(count);
    }
    await bus.run("stop jump");
    expect(bus.active).toEqual({ channels: [], held: [] });
  });
});
