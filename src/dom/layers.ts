import { parentOf } from "./nodes.ts";
import { styleOf } from "./styles.ts";

/** What the middle of the screen shows over a tinted sheet that covers all of it: a modal, whatever its markup says. */
export function veiledModal(document: Document): HTMLElement | undefined {
  const { clientWidth = 0 } = document.documentElement ?? {};
  const height = document.defaultView?.innerHeight ?? 0;
  const fills = (element: HTMLElement): boolean =>
    element.offsetWidth >= clientWidth * 0.97 && element.offsetHeight >= height * 0.97;
  const isVeil = (element: HTMLElement): boolean => {
    const { position, backgroundColor, opacity } = styleOf(element);
    return position === "fixed" && (/[,/] 0\.\d+\)/.test(backgroundColor) || /^0\./.test(opacity)) && fills(element);
  };
  const stack = document.elementsFromPoint(clientWidth / 2, height / 2) as HTMLElement[];
  const veil = stack.find(isVeil);
  let layer: HTMLElement | undefined;
  // Under what does not float, it is only a background.
  for (let at = veil && stack[0]; at && !at.contains(veil?.parentNode as Node); at = parentOf(at))
    if (/^(fixed|absolute)$/.test(styleOf(at).position)) layer = at;
  return layer;
}
