import type { Box, Point } from "./geometry.ts";
import type { View } from "./queries.ts";

/** A tree that can be seen, and where it is. */
export interface Frame {
  view: View;
  /** The frame around it, and its box in that one's pixels. */
  outer?: { frame: Frame; box: Box };
  /** It lies inside an element that needs confirmation. */
  danger?: boolean;
}

/** Leaves out the trees whose owners are hidden or ignored. Each view must come after the one that embeds it. */
export async function placeViews(views: View[]): Promise<Frame[]> {
  if (views.length === 1) return [{ view: views[0] as View }];
  const placed = new Map<string, Promise<Frame | undefined>>();
  const place = async (view: View): Promise<Frame | undefined> => {
    if (!view.owner) return { view };
    const frame = await placed.get(view.owner.view);
    const owner = (await frame?.view.ask({ selector: { pin: view.owner }, need: "show" }))?.matches[0];
    return (
      frame && owner?.box && { view, outer: { frame, box: owner.box }, danger: frame.danger || owner.facts.danger }
    );
  };
  for (const view of views) placed.set(view.id, place(view));
  return (await Promise.all(placed.values())).filter((frame) => !!frame);
}

/** A point of a frame whose own width is `width`, in the pixels of the frame around it. */
export function outward({ x, y }: Point, box: Box, width: number): Point {
  const scale = Math.abs(box.width - width) < 1 ? 1 : box.width / width;
  return { x: box.x + x * scale, y: box.y + y * scale };
}

/** A box of a frame, moved into the surface's pixels. */
export function toSurface(frame: Frame, box: Box): Box {
  const { outer } = frame;
  return outer ? toSurface(outer.frame, { ...box, x: box.x + outer.box.x, y: box.y + outer.box.y }) : box;
}
