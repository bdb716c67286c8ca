import { type Box, overlap, pointIn } from "./geometry.ts";
import type { Described, Line, Listing, ListQuery } from "./queries.ts";
import { CONTROLS, NOTICES } from "./roles.ts";
import { bareLabel, cellsOf, holdsRows, squeeze } from "./text.ts";
import { isPopup, lineage, type Tree } from "./tree.ts";
import { WordSearch } from "./word-search.ts";

export const CHARS_PER_TOKEN: number = 3;
/** What a line costs besides its name: its handle, role, quotes and line end. */
const LINE_CHARS = 12;
const MAX_ROW_CHARS = 300;
const SAYS_SOMETHING = /[\p{L}\p{N}\p{So}]/u;
/** How many lines before its control a label may be. */
const LABEL_LINES = 3;
const LANDMARKS = /^(heading|dialog|window|alert|status|menu|listbox|radiogroup)$/;
const PICTURES = /^(frame|canvas|img|progressbar|meter)$/;

export interface Describer<N> {
  describe(node: N): Described;
  /** The id that picks a node alone. */
  soleId(node: N): string | undefined;
}

/** What a node inherits from those around it. */
interface Place<N> {
  /** Nothing where all of it is clipped away. */
  clip: Box | undefined;
  shown: boolean;
  /** Outside the modal dialog. */
  behind: boolean;
  /** In an alert or status, which is listed wherever it is. */
  notice?: boolean;
  /** Its text has been listed with its row or control. */
  told?: boolean;
  /** In a closed panel. */
  folded?: boolean;
  /** The control around it, of whose insides only further controls and an open list are listed. */
  control?: N;
}

/** Lists what a person sees, in reading order. */
export function listTree<N extends object>(
  tree: Tree<N>,
  from: N,
  query: ListQuery,
  describer: Describer<N>,
): Pick<Listing, "lines" | "left"> {
  const lines: Line[] = [];
  const left = { above: 0, below: 0, behind: 0, over: 0 };
  const screen = query.clip ?? tree.viewport();
  const everywhere = query.all || !!query.pin || !!query.words;
  const modal = query.pin ? undefined : tree.modal();
  const aroundModal = new Set(modal && lineage(tree, modal));
  let room = query.budget * CHARS_PER_TOKEN;
  let text = "";
  let textIsNotice = false;
  const search = query.words ? new WordSearch(query.words) : undefined;

  const keep = (line: Line, always?: boolean): void => {
    if (room <= 0 && !always) left.over++;
    else {
      // A label says nothing that its control's line does not.
      const recent = lines.splice(-LABEL_LINES);
      const repeats = (words: Line, control: Line): unknown =>
        words.role === "txt" &&
        !words.key &&
        control.key &&
        [bareLabel(control.name), control.role === "combobox" && control.facts?.value].includes(bareLabel(words.name));
      lines.push(...recent.filter((earlier) => !repeats(earlier, line)));
      if (recent.slice(-2).some((earlier) => repeats(line, earlier))) return;
      const space = Math.max(room, MAX_ROW_CHARS);
      room -= line.name.length + (line.facts?.value?.slice(0, 80).length ?? 0) + LINE_CHARS;
      lines.push(line.name.length > space ? { ...line, name: `${line.name.slice(0, space)}…` } : line);
    }
  };

  const add = (line: Line, always?: boolean): void => {
    for (const kept of search?.take(line) ?? [line]) keep(kept, always);
  };

  const endText = (): void => {
    const name = text && squeeze(text);
    text = "";
    if (SAYS_SOMETHING.test(name)) add({ role: "txt", name }, textIsNotice && room > -2000);
  };

  const leaveOut = (box: Box, place: Place<N>, count: number = 1): void => {
    left[place.behind ? "behind" : box.y + box.height <= (place.clip ?? screen).y ? "above" : "below"] += count;
  };

  const isFar = ({ y, height }: Box): boolean =>
    !everywhere && (y > screen.y + screen.height * 2 || y + height < screen.y - screen.height);

  /** A list that a dialog's control opens is often outside the dialog, but over it. */
  const isOnTop = (node: N, box: Box): boolean => {
    const hit = tree.hit(pointIn(box));
    return !!hit && lineage(tree, hit).includes(node);
  };

  /** A custom list's own field, and a button that fills its link, are no further controls. */
  const isPartOf = (control: N, node: N, role: string): boolean =>
    tree.role(control) === "combobox" ? !/^(btn|link)$/.test(role) : tree.name(node) === tree.name(control);

  const visitChildren = (node: N, place: Place<N>): void => {
    for (const child of tree.children(node)) visit(child, place);
  };

  /** A landmark or a tagged element gets a line, which takes in the text if that is all it holds. */
  const visitHolder = (node: N, role: string, id: string | undefined, place: Place<N>): void => {
    const name = role && role !== "heading" ? tree.name(node) : "";
    const line: Line = id ? { ...describer.describe(node), role: role || "group", name } : { role, name };
    if (name && lines.at(-1)?.role === "txt" && !lines.at(-1)?.key && lines.at(-1)?.name === name) lines.pop();
    const start = lines.length;
    if (query.words || room <= 0 ? place.notice : true) lines.push(line);
    visitChildren(node, place);
    endText();
    const first = lines[start + 1];
    if (lines[start] !== line) return;
    if (first?.role === "txt" && (name ? first.name === name : lines.length === start + 2 || role === "heading")) {
      lines.splice(start, 2, { ...line, role: role || "txt", name: first.name });
    } else if (!id && !name && (!first || role === "heading")) lines.splice(start, 1);
    else room -= LINE_CHARS + name.length;
  };

  const visit = (node: N, outer: Place<N>): void => {
    const layout = tree.layout(node);
    if (!layout) return;
    const role = tree.role(node);
    const control = CONTROLS.has(role);
    if (outer.control && layout.floats && isPopup(tree, node, outer.control)) {
      visit(node, { ...outer, control: undefined, told: false });
      return;
    }
    if (outer.control && (!control || isPartOf(outer.control, node, role))) {
      visitChildren(node, outer);
      return;
    }
    const id = describer.soleId(node);
    const inline = layout.flow === "inline";
    if (inline && role === "txt") {
      if (outer.shown && !outer.told) text += tree.name(node);
      textIsNotice = !!outer.notice;
      return;
    }
    if (inline && !role && !id) {
      visitChildren(node, outer);
      return;
    }

    const box = tree.box(node);
    const clip = layout.floats ? screen : outer.clip;
    const onScreen = box && clip && overlap(box, clip);
    const notice = outer.notice || NOTICES.has(role);
    const behind =
      outer.behind &&
      node !== modal &&
      !(layout.floats && onScreen && !aroundModal.has(node) && isOnTop(node, onScreen));
    // A node with no box of its own may still hold some that have one.
    const folded = (layout.clips && !box) || (outer.folded && !layout.floats);
    const shown = notice || (!behind && !folded && (everywhere || (box ? !!onScreen : outer.shown || node === modal)));
    const place: Place<N> = {
      clip: layout.clips && !aroundModal.has(node) ? onScreen : clip,
      shown,
      behind,
      notice,
      folded,
      told: outer.told,
    };
    if (!inline || control || id || PICTURES.test(role) || NOTICES.has(role)) endText();
    if (!inline) search?.endParagraph();

    const skimmed = box && !shown && !folded && !inline && !control && isFar(box) ? tree.skim?.(node) : undefined;
    if (control || PICTURES.test(role)) {
      if (box && !shown && control && !folded) leaveOut(box, { ...place, clip });
      else if (box && shown && room <= 0 && !notice) left.over++;
      else if (box && shown && (role !== "img" || id || (!outer.told && tree.name(node)))) {
        add({ ...describer.describe(node), box }, notice);
      }
      // These hold further controls: a tree's branches, a submenu, a tab's close button.
      if (/item|^tab$/.test(role)) visitChildren(node, { ...place, told: true });
      else if (shown && /^(btn|link|option|combobox)$/.test(role))
        visitChildren(node, { ...place, told: true, control: node });
    } else if (skimmed !== undefined) leaveOut(box as Box, { ...place, clip }, skimmed);
    else if (role === "txt") {
      if (shown && !outer.told) text = tree.name(node);
    } else if (shown && role === "row" && room > 0 && !holdsRows(tree, node)) {
      const name = cellsOf(tree, node)
        .join(" | ")
        .replace(/( \| )+$/, "");
      const fits = name.length < MAX_ROW_CHARS && !outer.told;
      if (fits && SAYS_SOMETHING.test(name)) add({ ...(id && describer.describe(node)), role, name }, notice);
      visitChildren(node, { ...place, told: fits || outer.told });
    } else if (shown && box && (id || LANDMARKS.test(role))) visitHolder(node, role, id, place);
    else visitChildren(node, place);
    if (inline) return;
    endText();
    search?.endParagraph();
    if (shown && layout.clips && tree.virtual?.(node))
      keep({ role: "note", name: "this list has more rows, drawn as it scrolls" });
  };

  visit(from, { clip: screen, shown: !modal, behind: !!modal });
  endText();
  return { lines, left };
}
