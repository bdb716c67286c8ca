import { setTimeout as sleep } from "node:timers/promises";
import type { Box } from "../elements/geometry.ts";
import { show } from "../language/strings.ts";
import type { Accessibility, AppWindow, Widget } from "./accessibility.ts";
import { fromOrigin } from "./screens.ts";
import type { SystemWindow, WindowSystem } from "./window-system.ts";

/** Displays are scaled in quarters. */
const SCALE_STEPS = 4;
/** Where the window system does not list windows, apps are asked for theirs again after this long. */
const RELIST_MS = 1000;

/** A window as both its app and the window system know it. At least one of them does. */
export interface DeskWindow {
  /** Its node in the tree, which lasts as long as it does. */
  node: Widget;
  title: string;
  app: string;
  pid?: number;
  active: boolean;
  system?: SystemWindow;
  own?: AppWindow;
  /** Its app's open menus and tooltips. */
  popups: AppWindow[];
}

export type Placing = (box: Box) => Box;

/** Why none of a window's elements can be given, if that is so. */
export function troubleWith({ own, app, title }: DeskWindow): string | undefined {
  const name = show(app || title);
  if (own) return own.hung ? `${name} is not responding` : undefined;
  if (process.platform !== "linux") return `${name} exposes no accessibility tree; use ? screen, m and k`;
  return `${name} exposes no accessibility tree, or is not responding; use ? screen, m and k, or restart it by launch or with ACCESSIBILITY_ENABLED=1`;
}

/**
 * What takes an app's coordinates to the surface's, or nothing if that cannot be known. They differ on a scaled display,
 * and on Wayland, where each window believes itself at 0,0. The window's own box is the measure.
 */
export function placing(
  own: Box | undefined,
  window: DeskWindow,
  system: WindowSystem,
  screens: Box[],
): Placing | undefined {
  const { box, frame } = window.system ?? {};
  if (!own || (!box && system.appsKnowPositions)) return (part) => fromOrigin(part, system.origin ?? { x: 0, y: 0 });
  const onto = (target: Box, scale: number): Placing => {
    const x = target.x + (target.width - own.width * scale) / 2;
    const y = target.y + (target.height - own.height * scale) / 2;
    return (part) => ({
      x: x + (part.x - own.x) * scale,
      y: y + (part.y - own.y) * scale,
      width: part.width * scale,
      height: part.height * scale,
    });
  };
  if (!box) {
    const [filled, other] = screens.filter(({ width, height }) => width === own.width && height === own.height);
    return filled && !other ? onto(filled, 1) : undefined;
  }
  for (const target of [frame ?? box, box]) {
    const scale = Math.round((target.width / own.width) * SCALE_STEPS) / SCALE_STEPS;
    const fits = (size: "width" | "height"): boolean => Math.abs(target[size] - own[size] * scale) <= 2 * scale;
    if (scale >= 1 && fits("width") && fits("height")) return onto(target, scale);
  }
  // One of the two counts a shadow, which lies evenly around the window.
  return system.appsKnowPositions && (own.x || own.y) ? (same): Box => same : onto(box, 1);
}

function likeness(window: SystemWindow, own: AppWindow): number {
  const gap = (box: Box | undefined): number =>
    box && own.box
      ? (["x", "y", "width", "height"] as const).reduce(
          (sum, key) => sum + Math.abs(box[key] - (own.box as Box)[key]),
          0,
        )
      : 1e6;
  const near = 1 / (1 + Math.min(gap(window.box), gap(window.frame)));
  const titled = !!window.title && own.title.startsWith(window.title);
  // A sandbox gives the two different process ids.
  const kin = window.pid === own.pid || titled;
  const managed = own.kind !== "popup" || titled || near === 1;
  return kin && managed
    ? Number(window.pid === own.pid) * 4 + Number(titled) * 2 + near + Number(window.active === own.active) / 4
    : 0;
}

/** The windows of a desktop, the top one first. */
export class Desk {
  readonly #system: WindowSystem;
  readonly #accessibility: Accessibility | undefined;
  #nodes = new Map<unknown, Widget>();
  #listedAt = -Infinity;

  constructor(system: WindowSystem, accessibility: Accessibility | undefined) {
    this.#system = system;
    this.#accessibility = accessibility;
  }

  async windows(): Promise<DeskWindow[]> {
    const due = performance.now() - this.#listedAt > RELIST_MS;
    if (due) this.#listedAt = performance.now();
    const [listed, owns = []] = await Promise.all([this.#system.windows?.(), this.#accessibility?.windows(due)]);
    const pairs = listed ? this.#pair(listed, owns) : this.#unpaired(owns);
    const nodes = new Map<unknown, Widget>();
    const windows = pairs.map(({ system, own }): DeskWindow => {
      const key = system?.id ?? own;
      const title = system?.title || own?.title || "";
      // A new window is on screen before it is in its app's tree.
      const kin = own ?? owns.find(({ pid }) => pid && pid === system?.pid);
      const app = kin?.app || system?.app || "";
      const node = this.#nodes.get(key) ?? {
        role: "",
        name: "",
        facts: {},
        layout: { flow: "block", clips: true },
        children: [],
      };
      const active = system?.active ?? !!own?.active;
      Object.assign(node, { role: own?.kind === "dialog" ? "dialog" : "window", name: title || app });
      nodes.set(key, node);
      return { node, title, app, pid: own?.pid ?? system?.pid, active, system, own, popups: [] };
    });
    const opened = [...nodes.keys()].some((key) => !this.#nodes.has(key));
    this.#nodes = nodes;
    if (opened && this.#system.openingMs) await sleep(this.#system.openingMs);
    for (const popup of owns.filter((own) => own.kind === "popup" && !pairs.some((pair) => pair.own === own))) {
      const siblings = windows.filter(({ pid }) => pid === popup.pid);
      (siblings.find(({ active }) => active) ?? siblings[0])?.popups.push(popup);
    }
    return windows;
  }

  /** A window that its app lists but the window system does not is not on screen yet. */
  #pair(listed: SystemWindow[], owns: AppWindow[]): { system?: SystemWindow; own?: AppWindow }[] {
    const ranked = listed
      .flatMap((system) => owns.map((own) => ({ system, own, score: likeness(system, own) })))
      .filter(({ score }) => score)
      .sort((a, b) => b.score - a.score);
    const paired = new Map<SystemWindow, AppWindow>();
    for (const { system, own } of ranked)
      if (!paired.has(system) && ![...paired.values()].includes(own)) paired.set(system, own);
    return listed.map((system) => ({ system, own: paired.get(system) }));
  }

  #unpaired(owns: AppWindow[]): { system?: SystemWindow; own?: AppWindow }[] {
    const rank = (own: AppWindow): number => Number(own.active) * 2 + Number(own.kind === "dialog");
    return owns
      .filter(({ kind }) => kind !== "popup")
      .sort((a, b) => rank(b) - rank(a))
      .map((own) => ({ own }));
  }
}
