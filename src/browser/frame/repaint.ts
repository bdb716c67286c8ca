/**
 * A screenshot takes several frames. Where a region shows only canvases and plain colours, as in most games, it is
 * painted again here, within the frame that changes it. Whatever else is in it leaves transparent pixels, and the driver
 * then takes a screenshot.
 */
import type { DomTree } from "../../dom/dom-tree.ts";
import { closest, IGNORED, is } from "../../dom/nodes.ts";
import { styleOf } from "../../dom/styles.ts";
import { type Box, grown, overlap, pointIn } from "../../elements/geometry.ts";
import { lineage } from "../../elements/tree.ts";

type Paper = OffscreenCanvasRenderingContext2D;

interface Layer {
  element: HTMLElement;
  /** What it has of the region. */
  part: Box;
  paint: ((paper: Paper) => void)[];
}

const MOST_ELEMENTS = 3000;
const MOST_PIXELS = 640 * 360;
/** A page that is not being drawn has no next frame. */
const FRAME_LIMIT_MS = 100;
const CLEAR = "rgba(0, 0, 0, 0)";
const OWN_LOOK = /^(img|video|iframe|frame|embed|object|input|button|select|textarea|progress|meter|hr|li|summary)$/;
const EFFECTS = ["filter", "backdropFilter", "clipPath", "maskImage", "rotate"] as const;
const flatCanvases = new WeakSet<HTMLCanvasElement>();

function newPaper(width: number, height: number): Paper {
  return new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true }) as Paper;
}

function holds(outer: Box, inner: Box): boolean {
  const shared = overlap(outer, inner);
  return !!shared && shared.width > inner.width - 0.01 && shared.height > inner.height - 0.01;
}

function lengths(css: string): number[] {
  return (css.match(/[\d.]+(?=px)/g) ?? []).map(Number);
}

/** WebGL shows a frame and then forgets it, so a blank canvas is believed only if it is known to be a 2D one. */
function isReadable(canvas: HTMLCanvasElement): boolean {
  if (flatCanvases.has(canvas)) return true;
  const thumbnail = newPaper(16, 16);
  thumbnail.drawImage(canvas, 0, 0, 16, 16);
  const { data } = thumbnail.getImageData(0, 0, 16, 16);
  try {
    // Asking an untouched canvas for a context would decide which kind the page gets.
    if (data.some(Boolean) && canvas.getContext("2d")) flatCanvases.add(canvas);
  } catch {
    // A worker draws it.
  }
  return flatCanvases.has(canvas) || data.some((byte, at) => byte && at % 4 < 3);
}

/** Whether something on it or around it changes or cuts how this part of it looks. */
function isAltered(tree: DomTree, element: HTMLElement, part: Box): boolean {
  return (lineage(tree, element) as HTMLElement[]).some((outer) => {
    const style = styleOf(outer);
    const { b, c, a, d, is2D } = new DOMMatrix(style.transform);
    const cuts = outer !== element && tree.layout(outer)?.clips && !holds(outer.getBoundingClientRect(), part);
    const blends = style.opacity !== "1" || style.mixBlendMode !== "normal";
    return cuts || blends || b || c || a < 0 || d < 0 || !is2D || EFFECTS.some((name) => style[name] !== "none");
  });
}

/** What an element paints in the region, bottom first. */
function paintOf(tree: DomTree, element: HTMLElement, box: Box, part: Box, region: Box): Layer["paint"] {
  const style = styleOf(element);
  const unknown = (paper: Paper): void => paper.clearRect(region.x, region.y, region.width, region.height);
  const rounded = style.borderRadius.includes("%") ? Infinity : Math.max(0, ...lengths(style.borderRadius));
  const border = Math.max(0, ...lengths(style.borderWidth));
  const inks = style.backgroundColor !== CLEAR || is(element, "canvas");
  const edge = Math.max(border, inks ? rounded : 0);
  const range = new Range();
  const written = [...element.childNodes].some((node) => {
    range.selectNode(node);
    return node.nodeType === 3 && node.nodeValue?.trim() && overlap(range.getBoundingClientRect(), region);
  });
  const odd =
    written ||
    OWN_LOOK.test(element.localName) ||
    element.namespaceURI !== document.documentElement.namespaceURI ||
    style.backgroundImage !== "none" ||
    style.boxShadow.includes("inset") ||
    (edge && !holds(grown(box, -edge), part)) ||
    ["::before", "::after"].some((pseudo) => getComputedStyle(element, pseudo).content !== "none");
  if (odd || (inks && isAltered(tree, element, part))) return [unknown];
  if (!inks) return [];
  const fill = (paper: Paper): void => {
    paper.fillStyle = style.backgroundColor;
    paper.fillRect(part.x, part.y, part.width, part.height);
  };
  if (!is(element, "canvas")) return [fill];
  const plain = style.padding === "0px" && style.objectFit === "fill" && lengths(style.borderWidth).length === 1;
  const { x, y, width, height } = grown(box, (-border * box.width) / element.offsetWidth);
  return plain && isReadable(element)
    ? [fill, (paper: Paper): void => paper.drawImage(element, x, y, width, height)]
    : [unknown];
}

/** The elements that paint in the region, bottom first. Nothing if their order, or a shadow's part, cannot be known. */
function layersOf(tree: DomTree, region: Box): Layer[] | undefined {
  const elements = tree.roots.flatMap((root) => [...root.querySelectorAll<HTMLElement>("*")]);
  if (elements.length > MOST_ELEMENTS || tree.all(":modal,:popover-open").length) return undefined;
  const root = document.documentElement;
  const { backgroundColor, backgroundImage } = styleOf(root);
  // The root's background, or else the body's, fills the whole page.
  const backing = backgroundColor === CLEAR && backgroundImage === "none" ? document.body : root;
  const layers: Layer[] = [];
  for (const element of elements) {
    const box = element === backing ? tree.viewport() : element.getBoundingClientRect();
    if (!overlap(grown(box, 100), region) || !element.checkVisibility({ visibilityProperty: true })) continue;
    if (closest(element, IGNORED)) continue;
    const { boxShadow, outlineStyle, outlineWidth } = styleOf(element);
    const halo = lengths(`${boxShadow} ${outlineStyle === "none" ? "" : outlineWidth}`).reduce((a, b) => a + b, 0);
    if (halo && overlap(grown(box, halo), region) && !holds(box, region)) return undefined;
    const part = overlap(box, region);
    const paint = paintOf(tree, element, box, part ?? region, region).filter(() => part || overflows(element));
    if (paint.length) layers.push({ element, part: part ?? region, paint });
  }
  const depth = (layer: Layer, at: Box): number => {
    const { x, y } = pointIn(at);
    const stack = (layer.element.getRootNode() as Document).elementsFromPoint(x, y);
    return layer.element === backing ? Infinity : stack.indexOf(layer.element);
  };
  const ordered: Layer[] = [];
  for (const layer of layers) {
    if (depth(layer, layer.part) < 0) return undefined;
    const above = ordered.findIndex((other) => {
      const shared = overlap(layer.part, other.part);
      return shared && depth(other, shared) < depth(layer, shared);
    });
    ordered.splice(above < 0 ? ordered.length : above, 0, layer);
  }
  return ordered;
}

/** Whether its own text runs out of its box. */
function overflows(element: HTMLElement): boolean {
  const spills = element.scrollWidth > element.clientWidth || element.scrollHeight > element.clientHeight;
  return spills && [...element.childNodes].some((node) => node.nodeType === 3 && node.nodeValue?.trim());
}

function repaint(tree: DomTree, region: Box): string | undefined {
  const layers = layersOf(tree, region);
  if (!layers) return undefined;
  const paper = newPaper(region.width, region.height);
  paper.translate(-region.x, -region.y);
  if (
    styleOf(document.documentElement).colorScheme === "normal" &&
    !document.querySelector("meta[name=color-scheme]")
  ) {
    paper.fillStyle = "white";
    paper.fillRect(region.x, region.y, region.width, region.height);
  }
  for (const paint of layers.flatMap((layer) => layer.paint)) paint(paper);
  const { data } = paper.getImageData(0, 0, region.width, region.height);
  let rgb = "";
  for (let at = 0; at < data.length; at += 4) {
    if (data[at + 3] !== 255) return undefined;
    rgb += String.fromCharCode(data[at] as number, data[at + 1] as number, data[at + 2] as number);
  }
  return btoa(rgb);
}

/** A region's RGB bytes in base64, as the next frame shows it. Nothing where that cannot be worked out here. */
export function nextPixels(tree: DomTree, region: Box): Promise<string | undefined> | undefined {
  if (region.width * region.height > MOST_PIXELS || !holds(tree.viewport(), region)) return undefined;
  return new Promise((resolve) => {
    // Resize observers run after all of a frame's animation callbacks, and before WebGL gives up its drawing.
    const observer = new ResizeObserver(() => {
      observer.disconnect();
      clearTimeout(timer);
      try {
        resolve(repaint(tree, region));
      } catch {
        // A canvas that holds another origin's image cannot be read.
        resolve(undefined);
      }
    });
    const timer = setTimeout(() => {
      observer.disconnect();
      resolve(undefined);
    }, FRAME_LIMIT_MS);
    observer.observe(document.documentElement);
  });
}
