import type { Box, Point } from "../elements/geometry.ts";
import type { Mark } from "../elements/marks.ts";
import type { Pin } from "../elements/queries.ts";

/** The pixels of a region, as RGB bytes. A scaled display has more of them than the region's size. */
export interface Frame {
  rgb: Uint8Array;
  width: number;
  height: number;
  region: Box;
}

export interface Sketch {
  /** The parts of the screen whose content no tree has: canvases, and windows with no accessibility. */
  drawn: Box[];
  /** The text that the trees do have. */
  texts: Mark[];
}

/** What input at a point of a drawn part would reach. */
export interface Reach {
  /** What lies over it, as `is covered by …`. */
  blocker?: string;
  /** The element that would get the input, if that needs the host's confirmation. */
  danger?: Pin;
}

/** A surface as pixels, for the recognisers. What the host hides from us is in none of it. */
export interface Drawing {
  frame(region?: Box): Promise<Frame>;
  /** Without `texts`, those are left out, and it is cheap. */
  sketch(texts?: boolean): Promise<Sketch>;
  reach(at: Point): Promise<Reach>;
}

/** The part of a frame in a box of the surface, which must overlap it. */
export function cropFrame(frame: Frame, box: Box): Frame {
  const { region } = frame;
  const scale = frame.width / region.width;
  const span = (from: number, size: number, most: number): [number, number] => {
    const start = Math.max(0, Math.min(most - 1, Math.floor(from * scale)));
    return [start, Math.max(1, Math.min(most, Math.ceil((from + size) * scale)) - start)];
  };
  const [left, width] = span(box.x - region.x, box.width, frame.width);
  const [top, height] = span(box.y - region.y, box.height, frame.height);
  if (width === frame.width && height === frame.height) return frame;
  const rgb = new Uint8Array(width * height * 3);
  for (let row = 0; row < height; row++) {
    const start = ((top + row) * frame.width + left) * 3;
    rgb.set(frame.rgb.subarray(start, start + width * 3), row * width * 3);
  }
  return { rgb, width, height, region: onSurface(frame, { x: left, y: top, width, height }) };
}

/** A box in a frame's pixels, in the surface's. */
export function onSurface({ region, width }: Frame, box: Box): Box {
  const scale = region.width / width;
  return {
    x: region.x + box.x * scale,
    y: region.y + box.y * scale,
    width: box.width * scale,
    height: box.height * scale,
  };
}

export function sameFrame(a: Frame, b: Frame | undefined): boolean {
  if (a.width !== b?.width || a.height !== b.height || a.region.x !== b.region.x || a.region.y !== b.region.y)
    return false;
  const [one, other] = [a.rgb, b.rgb].map((rgb) => new DataView(rgb.buffer, rgb.byteOffset)) as [DataView, DataView];
  let at = 0;
  for (const end = a.rgb.length - 4; at <= end; at += 4)
    if (one.getInt32(at, true) !== other.getInt32(at, true)) return false;
  return a.rgb.subarray(at).every((byte, index) => byte === b.rgb[at + index]);
}
