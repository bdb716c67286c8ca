import type { DomTree } from "../../dom/dom-tree.ts";
import { closest, IGNORED, is, matches } from "../../dom/nodes.ts";
import { styleOf } from "../../dom/styles.ts";
import { type Box, overlap, type Point } from "../../elements/geometry.ts";
import { describeNode } from "../../elements/readiness.ts";
import { CONTROLS } from "../../elements/roles.ts";
import { lineage } from "../../elements/tree.ts";

const DRAWN = "canvas,embed,object,img,video";
const LEAST_SIDE_PX = 12;
/** An image with no description counts from this share of the screen: a scan, a map or a remote screen. */
const LARGE_IMAGE = 0.25;

/** A backdrop, or a canvas whose text the page also gives to screen readers. */
function isDecoration(element: HTMLElement): boolean {
  const { zIndex, position, pointerEvents } = styleOf(element);
  return (
    Number(zIndex) < 0 || (position === "fixed" && pointerEvents === "none") || !!closest(element, "[aria-hidden=true]")
  );
}

/** The parts of a document on screen whose content the DOM does not have. */
export function drawnParts(tree: DomTree): Box[] {
  const screen = tree.viewport();
  return tree.all("canvas,embed,object,img:not([alt])").flatMap((element) => {
    const whole = tree.box(element);
    const box = whole && overlap(whole, screen);
    if (!box || Math.min(box.width, box.height) < LEAST_SIDE_PX || isDecoration(element)) return [];
    return is(element, "img") && box.width * box.height < screen.width * screen.height * LARGE_IMAGE ? [] : [box];
  });
}

/** The element that gets input at a point, or else what lies over the drawing there. */
export function reachAt(tree: DomTree, at: Point): HTMLElement | string {
  const hit = tree.hit(at) as HTMLElement | undefined;
  if (!hit) return "is off screen";
  if (closest(hit, IGNORED)) return "is covered by a part of the page that is off limits";
  if (tree.facts(hit).disabled) return "is disabled";
  const under = (hit.getRootNode() as Document).elementsFromPoint(at.x, at.y).find((each) => matches(each, DRAWN));
  if (!under || under === hit || is(hit, "iframe")) return hit;
  // Apps often take a canvas's input on a clear layer beside it.
  const around = lineage(tree, under).slice(1, 3);
  const layers = lineage(tree, hit).filter((layer) => !layer.contains(under));
  const clear = (layer: Node): boolean =>
    !CONTROLS.has(tree.role(layer)) &&
    !is(layer, "dialog") &&
    styleOf(layer as Element).backgroundColor === "rgba(0, 0, 0, 0)";
  const beside = around.some((outer) => !is(outer, "body") && outer !== tree.root() && outer.contains(hit));
  return beside && layers.every(clear) ? hit : `is covered by ${describeNode(tree, layers.at(-1) ?? hit)}`;
}
