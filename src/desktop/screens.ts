import type { Box, Point } from "../elements/geometry.ts";

export { contains, extentOf } from "../elements/geometry.ts";

export function showScreens(screens: Box[]): string {
  return screens.map(({ x, y, width, height }) => `${width}x${height} at ${x},${y}`).join(", ");
}

/** Monitors may lie left of or above the main one. The surface's 0,0 is the top left of them all. */
export function fromOrigin(box: Box, origin: Point): Box {
  return { x: box.x - origin.x, y: box.y - origin.y, width: box.width, height: box.height };
}
