import sharp from "sharp";
import { expect, test } from "vitest";
import { run, useChromium } from "./chromium.ts";

const web = useChromium();
const MOVING = { reducedMotion: "no-preference" };
/** Records each animation, and holds the cursor's fading back so that it can be looked at. */
const SPY = `<script>window.animations = []; const { animate } = Element.prototype;
  Element.prototype.animate = function (frames, timing) {
    if (!timing.delay) animations.push([Object.keys(frames)[0], timing.duration]);
    return animate.call(this, frames, timing.delay ? { delay: 1e6 } : timing);
  }</script>`;
const BUTTON = `<button data-action="go" style="position:fixed;left:20px;top:20px;width:100px;height:100px" onclick="log.push('go')">Go</button>`;

test("it glides to the target and ripples, slower under # speed:, and is hidden from readers and hit tests", async () => {
  const durations = [];
  for (const header of ["", "# speed: 0.5\n"]) {
    const page = await web.open(SPY + BUTTON, MOVING);
    expect(await run(page, `${header}click go`)).toBe("ok");
    const animations = await page.evaluate("animations");
    expect(animations.map(([name]) => name)).toEqual(["translate", "scale"]);
    durations.push(animations[0][1]);
    expect(await page.locator("[data-clx-cursor]").boundingBox()).toMatchObject({ x: 70, y: 70 });
    expect(await page.evaluate("[document.elementFromPoint(75, 76).dataset.action, log]")).toEqual(["go", ["go"]]);
    expect(await page.locator("body").ariaSnapshot()).toBe('- button "Go"');
  }
  expect(durations[1]).toBeCloseTo(durations[0] * 2);
});

test("it is still for a person who prefers that, and absent from a silent run", async () => {
  const page = await web.open(SPY + BUTTON);
  await page.evaluate(`commandBus.dispatch({ type: "click", target: "go" }, { silent: true })`);
  expect(await page.locator("[data-clx-cursor]").count()).toBe(0);
  await run(page, "click go");
  expect(await page.locator("[data-clx-cursor]").boundingBox()).toMatchObject({ x: 70, y: 70 });
  expect(await page.evaluate("[animations, log]")).toEqual([[], ["go", "go"]]);
});

test("it is drawn above a modal dialog that its own click opened", async () => {
  const page = await web.open(`${SPY}${BUTTON.replace("log.push('go')", "modal.showModal()")}
    <dialog id="modal" style="margin:0;width:300px;height:300px;background:#fff"></dialog>`);
  await run(page, "click go");
  const pixel = await sharp(await page.screenshot({ clip: { x: 76, y: 76, width: 1, height: 1 } }))
    .raw()
    .toBuffer();
  expect([...pixel.subarray(0, 3)]).toEqual([0x1a, 0x1b, 0x25]);
});

test("a target that becomes another thing while the cursor travels is not clicked", async () => {
  const page = await web.open(
    `${BUTTON}<script>new MutationObserver(() => { document.querySelector("button").firstChild.data = "Delete" })
    .observe(document.body, { childList: true })</script>`,
    MOVING,
  );
  expect(await run(page, "click Go")).toMatch(/^stale: .* is now btn "Delete"/);
  expect(await page.evaluate("log")).toEqual([]);
});

test("the script tag and its cursor work under a strict Content Security Policy", async () => {
  const path = web.site.add((_request, response) => {
    response.setHeader("content-security-policy", "default-src 'self'; require-trusted-types-for 'script'");
    response.end('<!doctype html><script src="/clx.global.js"></script><label><input type="checkbox">Agree</label>');
  });
  const page = await web.visit(path, MOVING);
  expect(await run(page, "fill Agree on")).toBe("ok");
  expect(await page.isChecked("input")).toBe(true);
});
