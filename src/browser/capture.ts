import { type Box, overlap, wholePixels } from "../elements/geometry.ts";
import { cropFrame, type Frame } from "../runtime/drawing.ts";
import { CommandError } from "../runtime/errors.ts";
import { type InTurn, takingTurns } from "../runtime/in-turn.ts";
import type { CaptureOptions, Picture } from "../runtime/surface.ts";
import { ignore } from "./cdp.ts";
import type { Tab } from "./tab.ts";

const JPEG_QUALITY = 80;
const turns = new WeakMap<Tab, InTurn>();

/** Hides what the host hides from us during a screenshot. One that ended would uncover another, so they take turns. */
function concealed<T>(tab: Tab, shoot: (pageWidth: number) => Promise<T>): Promise<T> {
  const inTurn = turns.get(tab) ?? takingTurns();
  turns.set(tab, inTurn);
  return inTurn(async () => {
    const frames = await tab.frames();
    const conceal = (on: boolean): Promise<number[]> =>
      Promise.all(frames.map((frame) => frame.call<number>("conceal", [on])));
    try {
      return await tab.interruptions.race(shoot((await conceal(true))[0] as number));
    } finally {
      await conceal(false).catch(ignore);
    }
  });
}

function onPage(wanted: Box | undefined, page: Box): Box {
  const region = wanted ? overlap(wanted, page) : page;
  if (!region) throw new CommandError("failed", `the region is outside the ${page.width}x${page.height} page`);
  return region;
}

/** A picture of a tab, without what the host hides from us. */
export function capture(tab: Tab, { size, region: wanted }: CaptureOptions): Promise<Picture> {
  return concealed(tab, async () => {
    const { cssVisualViewport: view, visualViewport } = await tab.session.send("Page.getLayoutMetrics");
    const region = onPage(wanted, { x: 0, y: 0, width: view.clientWidth, height: view.clientHeight });
    const scale = Math.min(1, size / Math.max(region.width, region.height));
    const density = visualViewport.clientWidth / view.clientWidth;
    const { data } = await tab.session.send("Page.captureScreenshot", {
      format: "jpeg",
      quality: JPEG_QUALITY,
      clip: { ...region, x: view.pageX + region.x, y: view.pageY + region.y, scale: scale / density },
      optimizeForSpeed: true,
    });
    const [width = 0, height = 0] = [region.width, region.height].map((side) => Math.round(side * scale));
    return { mediaType: "image/jpeg", data, width, height, region };
  });
}

/** The browser is not asked to crop: it moves its viewport to do that, under any input that is on its way. */
export async function frame(tab: Tab, wanted?: Box): Promise<Frame> {
  const [{ default: sharp }, { png, pageWidth }] = await Promise.all([
    import("sharp"),
    concealed(tab, async (pageWidth) => {
      const { data } = await tab.session.send("Page.captureScreenshot", { format: "png", optimizeForSpeed: true });
      return { png: Buffer.from(data, "base64"), pageWidth };
    }),
  ]);
  const { data: rgb, info } = await sharp(png).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  const region = { x: 0, y: 0, width: pageWidth, height: (height * pageWidth) / width };
  return cropFrame({ rgb, width, height, region }, onPage(wanted, region));
}

/** A region's pixels as RGB bytes, one for each of the page's. */
export async function pixels(tab: Tab, wanted: Box): Promise<Uint8Array> {
  const region = wholePixels(wanted);
  const painted = await (await tab.frames())[0]?.call<string | undefined>("nextPixels", [region]);
  if (painted) return Buffer.from(painted, "base64");
  const { rgb, width, height, region: shown } = await frame(tab, region);
  if (width === shown.width) return rgb;
  const { default: sharp } = await import("sharp");
  const { width: across, height: down } = wholePixels(overlap(region, shown) as Box);
  return sharp(rgb, { raw: { width, height, channels: 3 } })
    .resize(across, down, { fit: "fill" })
    .raw()
    .toBuffer();
}
