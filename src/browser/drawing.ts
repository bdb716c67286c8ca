import { type Frame as Placed, placeViews, toSurface } from "../elements/frames.ts";
import { type Box, overlap, type Point } from "../elements/geometry.ts";
import type { Reach, Sketch } from "../runtime/drawing.ts";
import type { Reached } from "./frame/browser-agent.ts";
import type { RemoteFrame } from "./remote-frame.ts";
import type { Tab } from "./tab.ts";

/** The part of a frame's box that shows through the frames around it, in the surface's pixels. */
function shown(frame: Placed, box: Box): Box | undefined {
  const { outer } = frame;
  if (!outer) return box;
  const clipped = overlap({ ...box, x: box.x + outer.box.x, y: box.y + outer.box.y }, outer.box);
  return clipped && shown(outer.frame, clipped);
}

/** The sketches of all of a tab's documents, as one. */
export async function sketch(tab: Tab, texts: boolean): Promise<Sketch> {
  const all: Sketch = { drawn: [], texts: [] };
  const add = async (frame: Placed): Promise<void> => {
    const own = await (frame.view as RemoteFrame).call<Sketch>("sketch", [texts]);
    for (const box of own.drawn.flatMap((each) => shown(frame, each) ?? [])) all.drawn.push(box);
    for (const mark of own.texts) all.texts.push({ ...mark, box: toSurface(frame, mark.box) });
  };
  await Promise.all((await placeViews(await tab.frames())).map(add));
  return all;
}

/** Follows a point in through the frames at it. */
export async function reach(tab: Tab, at: Point): Promise<Reach> {
  const frames = await placeViews(await tab.frames());
  for (let frame = frames[0] as Placed; ; ) {
    const { id } = frame.view;
    const corner = toSurface(frame, { x: 0, y: 0, width: 0, height: 0 });
    const local = { x: at.x - corner.x, y: at.y - corner.y };
    const { key = 0, blocker, danger } = await (frame.view as RemoteFrame).call<Reached>("reach", [local]);
    const inner = frames.find(({ view: { owner } }) => owner?.view === id && owner.key === key);
    if (!inner) return { blocker, danger: danger || frame.danger ? { view: id, key } : undefined };
    frame = inner;
  }
}
