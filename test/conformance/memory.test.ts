import { MemorySurface } from "../support/memory-surface.ts";
import { type MemoryNode, MemoryTree } from "../support/memory-tree.ts";
import { localBus } from "./local-bus.ts";
import type { Change, Widget } from "./scene.ts";
import { conformance } from "./suite.ts";

const ROLES = {
  button: "btn",
  field: "field",
  password: "field",
  checkbox: "checkbox",
  select: "combobox",
  text: "txt",
  row: "row",
};

conformance("memory", {
  async open(scene, options) {
    const nodes = new Map<string, MemoryNode>();
    const clicks: string[] = [];
    let banner: MemoryNode;
    const apply = ({ key, name, cells, hidden, disabled, remove, cover }: Change) => {
      const node = nodes.get(key) as MemoryNode;
      if (name !== undefined) tree.update(node, { name });
      for (const [index, cell] of (cells ?? []).entries())
        tree.update(tree.children(node)[index] as MemoryNode, { children: [cell] });
      if (hidden !== undefined) tree.update(node, { hidden });
      if (disabled !== undefined) tree.update(node, { facts: { disabled } });
      if (remove) tree.remove(node);
      if (cover === "") tree.remove(banner);
      if (!cover) return;
      banner = { children: [cover], box: { x: 0, y: 0, width: 1280, height: 300 } };
      tree.append(banner);
    };
    const change = async (...changes: Change[]) => {
      for (const each of changes) each.afterMs ? setTimeout(apply, each.afterMs, each) : apply(each);
    };
    const build = (widget: Widget): MemoryNode => {
      const { key, kind, name, id, testId, hidden, disabled, readonly, danger, options: choices } = widget;
      const value = widget.value ?? choices?.[0];
      const facts = {
        value,
        disabled,
        readonly,
        danger,
        options: choices,
        secret: kind === "password",
        checked: kind === "checkbox" ? false : undefined,
      };
      const node: MemoryNode = { role: ROLES[kind], name, id, testId, hidden, facts };
      if (kind === "row")
        node.children = [...(widget.cells ?? []), ...(widget.children ?? []).map(build)].map((content) => ({
          role: "cell",
          children: [content],
        }));
      if (kind === "button") node.onClick = () => clicks.push(key) && change(...(widget.onClick ?? []));
      if (widget.digits)
        node.onInput = () => tree.update(node, { facts: { value: node.facts?.value?.replace(/\D/g, "") } });
      nodes.set(key, node);
      return node;
    };
    const built = scene.map(build);
    const tree = new MemoryTree(scene[0]?.kind === "row" ? [{ role: "table", children: built }] : built);
    return {
      ...localBus(new MemorySurface(tree), options),
      change,
      clicks: async () => clicks,
      async value(key) {
        const { value = "", checked } = nodes.get(key)?.facts ?? {};
        return checked === undefined ? value : checked ? "on" : "off";
      },
    };
  },
});
