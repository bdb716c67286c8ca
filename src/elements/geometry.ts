export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** The part that two boxes share, if any. */
export function overlap(a: Box, b: Box): Box | undefined {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** The point at these fractions of a box: by default its centre. */
export function pointIn(box: Box, across: number = 0.5, down: number = 0.5): Point {
  return { x: box.x + box.width * across, y: box.y + box.height * down };
}

export function showPoint({ x, y }: Point): string {
  return `@${Math.round(x)},${Math.round(y)}`;
}
