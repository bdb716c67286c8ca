import { type Box, overlap } from "../elements/geometry.ts";
import { CommandError } from "../runtime/errors.ts";
import type { CaptureOptions, Picture } from "../runtime/surface.ts";
import { ignore } from "./cdp.ts";
import type { Tab } from "./tab.ts";

const JPEG_QUALITY = 80;

/** A picture of a tab, without what the host hides from us. */
export async function capture(
  tab: Tab,
  { size, region: wanted }: CaptureOptions,
  format: "jpeg" | "png" = "jpeg",
): Promise<Picture> {
  const frames = await tab.frames();
  const conceal = (on: boolean): Promise<unknown> => Promise.all(frames.map((frame) => frame.call("conceal", [on])));
  try {
    const [{ cssVisualViewport: view, visualViewport }] = await Promise.all([
      tab.session.send("Page.getLayoutMetrics"),
      conceal(true),
    ]);
    const screen = { x: 0, y: 0, width: view.clientWidth, height: view.clientHeight };
    const region = wanted ? overlap(wanted, screen) : screen;
    if (!region) throw new CommandError("failed", `the region is outside the ${screen.width}x${screen.height} page`);
    const scale = Math.min(1, size / Math.max(region.width, region.height));
    const density = visualViewport.clientWidth / view.clientWidth;
    const clip = { ...region, x: view.pageX + region.x, y: view.pageY + region.y, scale: scale / density };
    const shot = tab.session.send("Page.captureScreenshot", {
      format,
      quality: JPEG_QUALITY,
      clip,
      optimizeForSpeed: true,
    });
    const { data } = await tab.interruptions.race(shot);
    return {
      mediaType: `image/${format}`,
      data,
      width: Math.round(region.width * scale),
      height: Math.round(region.height * scale),
      region,
    };
  } finally {
    await conceal(false).catch(ignore);
  }
}

/** A region's pixels as RGB bytes. */
export async function pixels(tab: Tab, region: Box): Promise<Uint8Array> {
  const [{ default: sharp }, { data }] = await Promise.all([
    import("sharp"),
    capture(tab, { size: Infinity, region }, "png"),
  ]);
  return sharp(Buffer.from(data, "base64")).removeAlpha().raw().toBuffer();
}
