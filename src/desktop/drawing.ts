import { type Box, contains, overlap, type Point } from "../elements/geometry.ts";
import { textMarks } from "../elements/marks.ts";
import { everyNode } from "../elements/tree.ts";
import { show } from "../language/strings.ts";
import type { Reach, Sketch } from "../runtime/drawing.ts";
import type { Mirror } from "./mirror.ts";

/** Of the window in front: all of it if its app tells nothing of it, and otherwise its canvases. */
function drawnParts(mirror: Mirror, listsWindows: boolean): Box[] {
  const { front } = mirror;
  // An app with no tree is then not known to be there at all.
  if (!listsWindows && !front?.window.active) return [mirror.viewport()];
  if (!front) return [];
  const { node, system } = front.window;
  const widgets = everyNode(mirror, node).filter((widget) => widget !== node && widget.role);
  if (!widgets.length) return [system?.box ?? mirror.box(node) ?? mirror.viewport()];
  const canvases = widgets.filter((widget) => widget.role === "canvas" && mirror.inView(widget));
  return canvases.flatMap((canvas) => (front.place ? mirror.box(canvas) : mirror.viewport()) ?? []);
}

export function sketch(mirror: Mirror, listsWindows: boolean, texts: boolean): Sketch {
  const screen = mirror.viewport();
  // Text whose place is not known may be anywhere.
  const placed = !texts || mirror.windows.every(({ place, contents }) => place || !contents.length);
  return {
    drawn: drawnParts(mirror, listsWindows).flatMap((box) => overlap(box, screen) ?? []),
    texts: texts ? textMarks(mirror).map((mark) => (placed ? mark : { ...mark, box: screen })) : [],
  };
}

/** What is seen on a desktop is on top, so only a modal dialog or a disabled widget keeps input from it. */
export function reach(mirror: Mirror, at: Point): Reach {
  const hit = mirror.hit(at);
  if (hit?.role === "window" || hit?.role === "dialog")
    return contains(mirror.box(hit), at) ? {} : { blocker: `is behind the dialog ${show(hit.name)}` };
  return hit?.facts.disabled ? { blocker: "is disabled" } : {};
}
