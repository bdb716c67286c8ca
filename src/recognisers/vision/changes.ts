import { type Box, merged } from "../../elements/geometry.ts";
import type { Frame } from "../../runtime/drawing.ts";

const TILE = 8;

/** Boxes around the pixels that differ between two frames of one size. */
export function changedParts(before: Frame, after: Frame): Box[] {
  const { width, height } = after;
  const [old, now] = [before, after].map(({ rgb }) => Buffer.from(rgb.buffer, rgb.byteOffset)) as [Buffer, Buffer];
  const differs = (from: number, to: number): boolean => old.compare(now, from * 3, to * 3, from * 3, to * 3) !== 0;
  const runs: Box[] = [];
  for (let top = 0; top < height; top += TILE) {
    const bottom = Math.min(height, top + TILE);
    if (!differs(top * width, bottom * width)) continue;
    const changed = new Uint8Array(Math.ceil(width / TILE));
    for (let at = top * width * 3; at < bottom * width * 3; at++)
      if (old[at] !== now[at]) changed[Math.floor(((at / 3) % width) / TILE)] = 1;
    for (let from = changed.indexOf(1); from >= 0; ) {
      const gap = changed.indexOf(0, from);
      const to = gap < 0 ? changed.length : gap;
      runs.push({ x: from * TILE, y: top, width: (to - from) * TILE, height: bottom - top });
      from = changed.indexOf(1, to);
    }
  }
  return merged(runs, TILE);
}
