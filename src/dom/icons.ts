import { closest, IGNORED } from "./nodes.ts";

/** Ends a name that was guessed from markup, which sets it apart from a label with the same word. */
export const ICON = " icon";

const MEANINGS = new Set(
  `add back bell calendar cancel cart check clear close copy delete destroy down download edit expand filter heart help
  home left menu minus more next pause pencil play plus prev previous print refresh remove right save search send
  settings share sort star toggle trash undo up upload user`.split(/\s+/),
);

/** A name for a control that shows only a picture: a tooltip inside it, or what its markup calls the picture. */
export function iconName(control: HTMLElement): string {
  const parts = (selector: string): Element[] =>
    [...control.querySelectorAll(selector)].filter((part) => !closest(part, IGNORED));
  const tip = parts("[title]")[0]?.getAttribute("title");
  if (tip) return tip;
  const markup = [control, ...parts("i,span,svg,use,img")]
    .flatMap((element) => [...element.attributes])
    .map(({ name, value }) => (/class|id$|name|icon|href|src/.test(name) && value.length < 200 ? value : ""))
    .join(" ")
    .replace(/([a-z])([A-Z])/g, "$1-$2")
    .toLowerCase();
  // A word with a number after it, such as right-0, is about layout.
  const words = new Set(markup.match(/[a-z]+(-\d)?/g)?.filter((word) => MEANINGS.has(word)));
  const name = [...words].slice(0, 2).join(" ") || /\bicon[-_]+([a-z]{3,})/.exec(markup)?.[1];
  return name ? name + ICON : "";
}
