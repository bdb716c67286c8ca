import { type Frame, toSurface } from "./frames.ts";
import { overlap } from "./geometry.ts";
import type { Line, Listing, ListQuery } from "./queries.ts";
import type { Refs } from "./refs.ts";
import { CONTROLS } from "./roles.ts";

function controls(count: number): string {
  return `${count} control${count > 1 ? "s" : ""}`;
}

function leftOut({ above, below, behind, over }: Listing["left"]): Line[] {
  const parts = [
    above && `${controls(above)} above`,
    below && `${controls(below)} below`,
    behind && `${controls(behind)} behind the dialog`,
    over && `${over} more lines; narrow it with look "words"`,
  ].filter(Boolean);
  return parts.length ? [{ role: "note", name: `not listed: ${parts.join(", ")}` }] : [];
}

/** Lists one frame with the frames inside it, each in its place, and gives every control its handle. */
export async function lookThrough(frames: Frame[], start: Frame, query: ListQuery, refs: Refs): Promise<Line[]> {
  const left = { above: 0, below: 0, behind: 0, over: 0 };
  const ids = new Map<string, number>();
  const rows: { line: Line; frame: Frame }[] = [];

  const listFrame = async (frame: Frame, own: ListQuery): Promise<Listing> => {
    const listing = await frame.view.list(own);
    for (const id of listing.ids) ids.set(id, (ids.get(id) ?? 0) + 1);
    for (const key of ["above", "below", "behind", "over"] as const) left[key] += listing.left[key];
    for (const line of listing.lines) {
      rows.push({ line, frame });
      if (line.role !== "frame" || !line.box) continue;
      const inner = frames.find(({ view: { owner } }) => owner?.view === frame.view.id && owner.key === line.key);
      const seen = own.clip && overlap(own.clip, line.box);
      const clip = seen && { ...seen, x: seen.x - line.box.x, y: seen.y - line.box.y };
      const budget = Math.max(200, (query.budget - rows.length * 8) / 2);
      if (inner) await listFrame(inner, { words: own.words, all: own.all || !!own.pin, clip, budget });
      else rows.push({ line: { role: "note", name: "its content is out of reach" }, frame });
    }
    return listing;
  };

  const clip = frames.length > 1 ? (await start.view.ask({})).viewport : undefined;
  const { title, url } = await listFrame(start, { ...query, clip });
  const uses = new Map<string, number>();
  for (const { line } of rows) uses.set(`${line.role} ${line.name}`, (uses.get(`${line.role} ${line.name}`) ?? 0) + 1);
  const avoid = new Set([...ids.keys(), ...rows.map(({ line }) => line.name.toLowerCase())]);
  const lines = rows.map(({ line, frame }): Line => {
    const { key, id, role, name, group } = line;
    const shared = uses.get(`${role} ${name}`) !== 1;
    const sole = id && ids.get(id) === 1 ? id : undefined;
    const needsRef = key && (CONTROLS.has(role) || role === "canvas");
    const handle =
      sole ?? (needsRef ? refs.refFor({ view: frame.view.id, key, role, name, group, shared }, avoid) : undefined);
    const facts = frame.danger && key ? { ...line.facts, danger: true } : line.facts;
    return { ...line, handle, facts, box: line.box && toSurface(frame, line.box) };
  });
  const blank: Line[] = lines.length || query.words || query.pin ? [] : [{ role: "note", name: "nothing is shown" }];
  const none: Line[] =
    query.words && !lines.some((line) => line.role !== "frame") ? [{ role: "note", name: "nothing matches" }] : [];
  return [{ role: "page", name: title, facts: { value: url } }, ...lines, ...none, ...blank, ...leftOut(left)];
}
