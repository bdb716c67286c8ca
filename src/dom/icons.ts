import { childrenOf, isElement } from "./nodes.ts";

/** Ends a name that was guessed from markup, which sets it apart from a label with the same word. */
export const ICON = " icon";

const MEANINGS = new Set(
  `add back bell calendar cancel cart check clear close copy delete destroy down download edit expand filter heart help
  home left menu minus more next pause pencil play plus prev previous print refresh remove right save search send
  settings share sort star toggle trash undo up upload user`.split(/\s+/),
);

const LOOKS = /^(solid|regular|light|thin|brands|fw|sm|lg|xs|xl|spin|white|default|icon.*|(rotate|flip|size)-.*)$/;

/** The picture's name in a set of icons, which mark an element with the set's name and again with both: `xy xy-trash`. */
function glyphOf(element: Element): string | undefined {
  const classes = [...element.classList];
  if (element.localName.endsWith("-icon"))
    return element.getAttribute("name") ?? element.getAttribute("icon") ?? undefined;
  for (const name of /^(i|span|svg)$/.test(element.localName) && !element.textContent?.trim() ? classes : []) {
    const [, set, glyph = ""] = /^([a-z]+)-([a-z][a-z-]*?)(-(alt|o|outline|fill|\d))?$/.exec(name) ?? [];
    const ofSet = new RegExp(`^${set}(.?|-solid|-regular|-brands)$`);
    if (set && !LOOKS.test(glyph) && classes.some((other) => ofSet.test(other))) return glyph;
  }
  return undefined;
}

function partsOf(node: Node): HTMLElement[] {
  return isElement(node) ? [node, ...childrenOf(node).slice(0, 9).flatMap(partsOf)] : [];
}

function wordsOf(markup: string): string {
  return markup.replace(/([a-z])([A-Z])/g, "$1-$2").toLowerCase();
}

/** A name for a control that shows only a picture: a tooltip inside it, or what its markup calls the picture. */
export function iconName(control: HTMLElement): string {
  const parts = partsOf(control);
  const tip = parts.slice(1).find((part) => part.title)?.title;
  if (tip) return tip;
  const glyph = parts.map(glyphOf).find(Boolean);
  if (glyph) return glyph.replaceAll("-", " ").slice(0, 40) + ICON;
  const markup = wordsOf(
    parts
      .flatMap((element) => [...element.attributes])
      .map(({ name, value }) => (/class|id$|name|icon|href|src/.test(name) && value.length < 200 ? value : ""))
      .join(" "),
  );
  // A word with a number after it, such as right-0, is about layout.
  const words = new Set(markup.match(/[a-z]+(-\d)?/g)?.filter((word) => MEANINGS.has(word)));
  const name = [...words].slice(0, 2).join(" ") || /\bicon[-_]([a-z]{3,})/.exec(markup)?.[1];
  return name ? name + ICON : "";
}

/** The last resort: words that its style draws, or the end of its file's name, its id or its one class. */
export function markupName(control: HTMLElement): string {
  const drawn = /^"(.*\p{L}{2}.*)"$/u.exec(getComputedStyle(control, "::before").content)?.[1];
  const file = control.getAttribute("src")?.match(/^[^,]*?([\w-]+)\.\w+$/)?.[1];
  const words = wordsOf(file || control.id || (control.classList[1] ? "" : (control.classList[0] ?? ""))).match(
    /(?<![a-z\d])[a-z]{2,}(?![a-z\d])/g,
  );
  const name = drawn ?? words?.slice(-2).join(" ");
  return name ? name + ICON : "";
}
