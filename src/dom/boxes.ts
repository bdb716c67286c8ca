import type { Box, Point } from "../elements/geometry.ts";
import { faceOf, isEditor } from "./faces.ts";
import { childrenOf, closest, elementOf, IGNORED, is, isElement, labelsOf } from "./nodes.ts";
import { styleOf } from "./styles.ts";

/** A native checkbox that is smaller than this has been styled away, and its label is what people click. */
const MIN_CONTROL_PX = 3;

function rectOf(node: Node): DOMRect {
  if (isElement(node)) return node.getBoundingClientRect();
  const range = (node.ownerDocument as Document).createRange();
  range.selectNode(node);
  return range.getBoundingClientRect();
}

/** The part of a frame that shows its document: inside its border and padding. */
function contentBox(frame: HTMLElement, { x, y, width, height }: DOMRect): Box {
  const style = styleOf(frame);
  const scale = width / (frame.offsetWidth || width);
  const [left = 0, top = 0, right = 0, bottom = 0] = ["left", "top", "right", "bottom"].map(
    (side) =>
      (Number.parseFloat(style.getPropertyValue(`padding-${side}`)) +
        Number.parseFloat(style.getPropertyValue(`border-${side}-width`))) *
      scale,
  );
  return { x: x + left, y: y + top, width: width - left - right, height: height - top - bottom };
}

/** Where a node is, if it is visible. Whether it is ignored is for the caller to say. */
export function boxOf(node: Node): Box | undefined {
  const element = elementOf(node);
  if (!element) return undefined;
  const rendered = element.checkVisibility({ visibilityProperty: true, checkVisibilityCSS: true });
  if (!rendered && styleOf(element).display === "contents") {
    if (element === node) return childrenOf(node).map(boxOf).find(Boolean);
  } else if (!rendered && !is(node, "input")) return undefined;
  let rect = rectOf(node);
  const sliver = is(node, "input") && !(rect.width && rect.height) && element.role === "combobox";
  if (element === node && (sliver || isEditor(element))) rect = rectOf(faceOf(element));
  if (
    is(node, "input") &&
    /^(checkbox|radio)$/.test(node.type) &&
    (!rendered || rect.width < MIN_CONTROL_PX || rect.right < 0)
  ) {
    const label = labelsOf(node).map(boxOf).find(Boolean);
    const wrapper = node.parentElement as HTMLElement;
    // What is drawn in its place is surer to work than a label elsewhere.
    const drawn =
      wrapper.childElementCount > 1 &&
      !node.closest("label") &&
      /^(\s|on|off|yes|no)*$/i.test(wrapper.textContent ?? "") &&
      !wrapper.querySelector("label,input~input");
    const stand = (drawn && boxOf(wrapper)) || label;
    if (stand) return stand;
  }
  if (!rect.width || !rect.height || (is(node, "input") && !rendered)) return undefined;
  return is(node, "iframe") ? contentBox(node, rect) : { x: rect.x, y: rect.y, width: rect.width, height: rect.height };
}

/** The innermost element at a point. With `seeThrough`, what the host hides from us is not there at all. */
export function elementAt(document: Document, { x, y }: Point, seeThrough?: boolean): HTMLElement | undefined {
  let hit: Element | undefined;
  for (let root: Document | ShadowRoot | null | undefined = document; root; root = hit?.shadowRoot) {
    let inner: Element | null | undefined = root.elementFromPoint(x, y);
    if (seeThrough && inner && closest(inner, IGNORED))
      inner = root.elementsFromPoint(x, y).find((each) => !closest(each, IGNORED));
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit as HTMLElement | undefined;
}

/** Whether an animation that will end is moving or resizing a node, or something around it. */
export function isMoving(node: Node): boolean {
  for (let at: Element | undefined = elementOf(node), root = node.getRootNode(); at; root = at?.getRootNode() as Node) {
    const inside = at;
    const moving = (root as Document).getAnimations?.().some(({ playState, effect }) => {
      const keyframes = effect as KeyframeEffect | null;
      if (playState !== "running" || !keyframes?.target?.contains(inside) || keyframes.pseudoElement) return false;
      const moves = keyframes
        .getKeyframes()
        .some((frame) =>
          Object.keys(frame).some((name) =>
            /^(transform|translate|scale|left|right|top|bottom|inset|margin)/.test(name),
          ),
        );
      // One that repeats draws the eye, and is not on its way anywhere.
      return moves && keyframes.getComputedTiming().iterations === 1;
    });
    if (moving) return true;
    at = (root as ShadowRoot).host;
  }
  return false;
}
