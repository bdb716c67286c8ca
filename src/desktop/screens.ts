import type { Box, Point } from "../elements/geometry.ts";

export function contains(box: Box | undefined, { x, y }: Point): boolean {
  return !!box && x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;
}

/** The box around all of these. */
export function extentOf(screens: Box[]): Box {
  const x = Math.min(...screens.map((screen) => screen.x));
  const y = Math.min(...screens.map((screen) => screen.y));
  const width = Math.max(...screens.map((screen) => screen.x + screen.width)) - x;
  const height = Math.max(...screens.map((screen) => screen.y + screen.height)) - y;
  return { x, y, width, height };
}

export function showScreens(screens: Box[]): string {
  return screens.map(({ x, y, width, height }) => `${width}x${height} at ${x},${y}`).join(", ");
}

/** Monitors may lie left of or above the main one. The surface's 0,0 is the top left of them all. */
export function fromOrigin(box: Box, origin: Point): Box {
  return { x: box.x - origin.x, y: box.y - origin.y, width: box.width, height: box.height };
}
