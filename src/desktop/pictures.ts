import { type Box, overlap, wholePixels } from "../elements/geometry.ts";
import type { Frame } from "../runtime/drawing.ts";
import { CommandError } from "../runtime/errors.ts";
import type { CaptureOptions, Picture } from "../runtime/surface.ts";
import { extentOf, showScreens } from "./screens.ts";
import type { Raster, WindowSystem } from "./window-system.ts";

const JPEG_QUALITY = 80;

/** Four pixels at a time, as three words: a screen has millions. */
function toRgb({ data, width, height, order }: Raster): Uint8Array {
  const count = width * height;
  const aligned = data.byteOffset % 4 ? new Uint8Array(data) : data;
  const from = new Uint32Array(aligned.buffer, aligned.byteOffset, count);
  const to = new Uint32Array(Math.ceil(count / 4) * 3);
  const rgb =
    order === "rgbx"
      ? (pixel: number): number => pixel & 0xffffff
      : (pixel: number): number => ((pixel >> 16) & 0xff) | (pixel & 0xff00) | ((pixel & 0xff) << 16);
  for (let at = 0, out = 0; at < count; at += 4, out += 3) {
    const second = rgb(from[at + 1] ?? 0);
    const third = rgb(from[at + 2] ?? 0);
    to[out] = rgb(from[at] ?? 0) | (second << 24);
    to[out + 1] = (second >> 8) | (third << 16);
    to[out + 2] = (third >> 16) | (rgb(from[at + 3] ?? 0) << 8);
  }
  return new Uint8Array(to.buffer, 0, count * 3);
}

/** Takes screenshots one at a time, since a window system reuses the memory that it gives them in. */
export class Camera {
  readonly #system: WindowSystem;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(system: WindowSystem) {
    this.#system = system;
  }

  async capture({ size, region: wanted }: CaptureOptions): Promise<Picture> {
    const [{ default: sharp }, { region, rgb, raw }] = await Promise.all([import("sharp"), this.#shoot(wanted)]);
    const scale = Math.min(1, size / Math.max(raw.width, raw.height));
    const width = Math.max(1, Math.round(raw.width * scale));
    const height = Math.max(1, Math.round(raw.height * scale));
    const jpeg = await sharp(rgb, { raw })
      .resize(width, height, { fit: "fill", kernel: "cubic" })
      .jpeg({ quality: JPEG_QUALITY, optimiseCoding: false })
      .toBuffer();
    return { mediaType: "image/jpeg", data: jpeg.toString("base64"), width, height, region };
  }

  async frame(wanted?: Box): Promise<Frame> {
    const { region, rgb, raw } = await this.#shoot(wanted);
    return { rgb, width: raw.width, height: raw.height, region };
  }

  /** One pixel for each of the surface's, whatever the display's scale. */
  async pixels(wanted: Box): Promise<Uint8Array> {
    const { region, rgb, raw } = await this.#shoot(wanted);
    if (raw.width === region.width && raw.height === region.height) return rgb;
    const { default: sharp } = await import("sharp");
    return sharp(rgb, { raw }).resize(region.width, region.height, { fit: "fill" }).raw().toBuffer();
  }

  #shoot(wanted?: Box): Promise<{ region: Box; rgb: Uint8Array; raw: { width: number; height: number; channels: 3 } }> {
    const shot = this.#turn.then(async () => {
      const screens = await this.#system.screens();
      const all = extentOf(screens);
      const region = overlap(wholePixels(wanted ?? all), all);
      if (!region) throw new CommandError("failed", `the region is off every screen (${showScreens(screens)})`);
      const raster = await this.#system.grab(region);
      return { region, rgb: toRgb(raster), raw: { width: raster.width, height: raster.height, channels: 3 as const } };
    });
    this.#turn = shot.catch(() => {});
    return shot;
  }
}
