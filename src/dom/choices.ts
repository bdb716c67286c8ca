import { overlap } from "../elements/geometry.ts";
import { match } from "../elements/matching.ts";
import type { Probe } from "../elements/probe.ts";
import { labelOf } from "../elements/readiness.ts";
import { fold } from "../elements/text.ts";
import { everyNode, isFoldedAway, isPopup, lineage } from "../elements/tree.ts";
import { show } from "../language/strings.ts";
import type { DomTree } from "./dom-tree.ts";
import { faceOf } from "./faces.ts";
import { activeElement, takesText } from "./nodes.ts";

/** A custom list and its control, as they are now, with regard to one label. */
export interface Survey {
  version: number;
  /** The key of the option with that label. */
  option?: number;
  /** That option is checked, or is selected in a list where this does not just mean highlighted. */
  chosen?: boolean;
  /** The control shows the label as (part of) its value. */
  shows: boolean;
  value?: string;
  open?: boolean;
  /** The key of the field that filters the list. */
  filter?: number;
  offered: string[];
}

/** A list opens no further than this from its control. */
const NEAR_PX = 40;
const MAX_OFFERED = 12;

export function survey(probe: Probe<Node> & { tree: DomTree }, control: HTMLElement, label: string): Survey {
  const { tree } = probe;
  const face = control.parentElement?.closest<HTMLElement>("[role=combobox]") ?? faceOf(control);
  const popup = !/^(listbox|radiogroup)$/.test(tree.role(control));
  const id = control.getAttribute("aria-controls") ?? control.getAttribute("aria-owns") ?? "";
  const list = popup ? (control.getRootNode() as Document).getElementById(id) : control;
  const { x, y, width, height } = face.getBoundingClientRect();
  const near = { x, y: y - NEAR_PX, width, height: height + 2 * NEAR_PX };
  const around = lineage(tree, control);
  const floatsNear = (node: Node): unknown => {
    if (face.contains(node)) return isPopup(tree, node, face);
    const box = !around.includes(node) && tree.layout(node)?.floats && tree.box(node);
    return box && overlap(box, near);
  };
  const inList = (node: Node): boolean =>
    lineage(tree, node).some((outer) => (list && tree.box(list) ? outer === list : floatsNear(outer)));
  // Many lists give their options no role.
  const [option, other] =
    ["option", "radio", "txt"]
      .map((role) => match({ tree, need: "show", pinned: () => undefined }, { role, name: label }).nodes.filter(inList))
      .find((nodes) => nodes.length) ?? [];
  if (other) throw new Error(`several options are ${show(label)}; click one by its ref`);
  const { value, expanded: open = tree.facts(face).expanded } = tree.facts(control);
  const { checked, selected } = option ? tree.facts(option) : {};
  const typed = (control as HTMLInputElement).value;
  const parts = everyNode(tree, face).flatMap((node) =>
    node.nodeType === 3 && tree.box(node) && !inList(node) ? [tree.name(node)] : [],
  );
  const active = activeElement(tree.document);
  const filter = [control, active].find(
    (field) =>
      field &&
      takesText(field) &&
      !field.matches("[readonly]") &&
      (face.contains(field) || floatsNear(field) || lineage(tree, field).some(floatsNear)),
  );
  return {
    ...{ version: probe.changes.version, value, open },
    option: option && probe.keyOf(option),
    chosen: checked === true || (selected && (!popup || list?.getAttribute("aria-multiselectable") === "true")),
    shows: popup && [...parts, open ? "" : `${typed ?? ""}`].some((part) => fold(part) === fold(label)),
    filter: popup && filter ? probe.keyOf(filter) : undefined,
    offered: tree
      .all("[role=option],[role=treeitem],[role=radio],[type=radio]")
      .filter((node) => tree.box(node) && inList(node) && !isFoldedAway(tree, node))
      .slice(0, MAX_OFFERED)
      .map((node) => show(labelOf(tree, node), 40)),
  };
}
