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

export function contains(box: Box | undefined, { x, y }: Point): boolean {
  return !!box && x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;
}

/** The box around all of these. */
export function extentOf(boxes: Box[]): Box {
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  const width = Math.max(...boxes.map((box) => box.x + box.width)) - x;
  const height = Math.max(...boxes.map((box) => box.y + box.height)) - y;
  return { x, y, width, height };
}

/** A box with a margin on every side. */
export function grown({ x, y, width, height }: Box, margin: number): Box {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

/** The boxes, with those that are less than `gap` apart made one. */
export function merged(boxes: Box[], gap: number): Box[] {
  let apart: Box[] = [];
  for (let box of boxes) {
    for (let count = -1; count !== apart.length; ) {
      count = apart.length;
      const near = apart.filter((other) => overlap(grown(box, gap), other));
      apart = apart.filter((other) => !near.includes(other));
      box = extentOf([box, ...near]);
    }
    apart.push(box);
  }
  return apart;
}

export function wholePixels({ x, y, width, height }: Box): Box {
  return { x: Math.floor(x), y: Math.floor(y), width: Math.ceil(width), height: Math.ceil(height) };
}

export function showPoint({ x, y }: Point): string {
  return `@${Math.round(x)},${Math.round(y)}`;
}

/** Whether a box lies below, above or far beyond another, as a list does that a control has opened. */
export function hangsFrom(box: Box | undefined, control: Box | undefined): boolean {
  // Text for screen readers alone is a speck.
  if (!box || !control || box.width < 2) return false;
  // One that is still unfolding is a sliver on the control's edge.
  const offset = Math.abs(box.y + box.height / 2 - control.y - control.height / 2);
  return offset > control.height / 2 - 3 || box.height > control.height * 2;
}
