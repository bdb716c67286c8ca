import { type Box, extentOf, overlap } from "./geometry.ts";
import type { Tree } from "./tree.ts";

/** Something with a name, and where it is. */
export interface Mark {
  name: string;
  box: Box;
  /** It is a password field that holds something. */
  secret?: boolean;
}

/** The text that a tree shows on screen: each paragraph, and each control's name and value. */
export function textMarks<N extends object>(tree: Tree<N>): Mark[] {
  const marks: Mark[] = [];
  const screen = tree.viewport();
  let run: Mark | undefined;
  const visit = (node: N): void => {
    const layout = tree.layout(node);
    if (!layout) return;
    const role = tree.role(node);
    const children = [...tree.children(node)];
    const box = role && (!children.length || /^(field|combobox|window)$/.test(role)) && tree.box(node);
    if (layout.flow !== "inline") run = undefined;
    if (box && role !== "canvas" && overlap(box, screen)) {
      const { value = "", secret } = tree.facts(node);
      const name = tree.name(node);
      if (role !== "txt") marks.push({ name: `${name} ${value}`, box, secret: secret && !!value });
      else if (run) Object.assign(run, { name: run.name + name, box: extentOf([run.box, box]) });
      else {
        run = { name, box };
        marks.push(run);
      }
    }
    children.forEach(visit);
    if (layout.flow !== "inline") run = undefined;
  };
  visit(tree.root());
  return marks;
}
