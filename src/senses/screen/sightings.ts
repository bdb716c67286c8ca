import { overlap, pointIn, showPoint } from "../../elements/geometry.ts";
import { show } from "../../language/strings.ts";
import type { Reading } from "../source.ts";
import type { Sighting } from "./vision.ts";

/** Boxes waver by a few pixels from frame to frame. */
const WAVER_PX = 6;

/** As a target names it, with its middle, and for an object its size. */
export function showSighting({ role, name, box }: Sighting): string {
  const named = `${show(name, 300)} ${showPoint(pointIn(box))}`;
  return role === "txt" ? named : `img ${named} ${Math.round(box.width)}x${Math.round(box.height)}`;
}

function apart(a: Sighting, b: Sighting): number {
  const [from, to] = [pointIn(a.box), pointIn(b.box)];
  return Math.hypot(to.x - from.x, to.y - from.y);
}

export function isSame(a: Sighting, b: Sighting): boolean {
  return a.role === b.role && a.name === b.name && apart(a, b) <= WAVER_PX;
}

/** Follows what is on screen from frame to frame. Each thing is a state, so a score that ticks is one reading. */
export class Tracker {
  #known = new Map<Sighting, string>();
  #count = 0;

  /** The readings of what has come, gone, moved or changed. */
  follow(sightings: Sighting[]): Reading[] {
    const left = this.#known;
    const now = new Map<Sighting, string>();
    const take = (test: (old: Sighting) => unknown): [Sighting, string] | undefined => {
      const entry = [...left].find(([old]) => test(old));
      if (entry) left.delete(entry[0]);
      return entry;
    };
    const fresh = sightings.filter((sighting) => {
      const same = take((old) => isSame(old, sighting));
      if (same) now.set(...same);
      return !same;
    });
    const readings = fresh.flatMap((sighting): Reading[] => {
      const { role, name, box } = sighting;
      const moved = take((old) => old.role === role && old.name === name);
      const before = moved ?? take((old) => role === "txt" && old.role === role && overlap(old.box, box));
      const state = before?.[1] ?? `${++this.#count}`;
      now.set(sighting, state);
      return [{ state, text: `${before ? "~" : "+"} ${showSighting(sighting)}` }];
    });
    this.#known = now;
    const gone = [...left].map(([old, state]) => ({ state, text: `- ${showSighting(old)}`, gone: true }));
    return [...gone, ...readings];
  }
}
