import { type Show, stateOf, time } from "./text.ts";
import type { Traced } from "./trace.ts";

const MAX_CHANNEL_LANES = 4;
/** Tokens that arrive within one of these parts of the width are drawn as one. */
const SLOTS = 1000;
const MAX_TICKS = 6;

const KEYS: Record<string, string> = {
  waiting: "waiting for the model",
  model: "tokens arriving",
  ok: "statement ran",
  bad: "failed",
  dim: "tried or stopped",
  shot: "taking this trace's screenshot",
};

/** The least round step that puts few enough ticks on a span. */
function tickMs(span: number): number {
  const power = 10 ** Math.floor(Math.log10(span / MAX_TICKS));
  return ([1, 2, 5, 10].find((times) => times * power * MAX_TICKS >= span) ?? 10) * power;
}

/** A lane for the model's tokens and one for each queue, on one time scale. Each mark links to its item. */
export function timeline({ entries, fromMs, toMs }: Traced, show: Show): string {
  const span = Math.max(1, toMs - fromMs);
  const slot = span / SLOTS;
  const share = (ms: number): string => `${((ms / span) * 100).toFixed(2)}%`;
  const bar = (atMs: number, ms: number, kind: string = ""): string =>
    `<rect class="${kind}" x="${share(atMs - fromMs)}" width="${share(Math.max(ms, 2 * slot))}" y="5" height="20" rx="2"/>`;
  const lanes = new Map<string, string>(entries.some(({ kind }) => kind === "turn") ? [["Model", ""]] : []);
  const draw = (lane: string, shapes: string): unknown => lanes.set(lane, (lanes.get(lane) ?? "") + shapes);
  entries.forEach((entry, index) => {
    const link = (kind: string, title: string, shapes: string): string =>
      `<a href="#e${index}" class="${kind}"><title>${title}</title>${shapes}</a>`;
    if (entry.kind === "turn") {
      const places = new Set(entry.arrivals.map((at) => share(Math.floor((at - fromMs) / slot) * slot)));
      const ticks = [...places].map((x) => `<line x1="${x}" x2="${x}" y1="5" y2="25"/>`).join("");
      draw("Model", link("model", "A reply", bar(entry.atMs, entry.endMs - entry.atMs, "waiting") + ticks));
    } else if (entry.kind === "statement") {
      const lane = entry.channel ? `@${entry.channel}` : "Statements";
      if (entry.channel && !lanes.has(lane) && lanes.size >= MAX_CHANNEL_LANES + 2) return;
      if (entry.pictureMs) draw(lane, bar(entry.atMs - entry.pictureMs, entry.pictureMs, "shot"));
      draw(lane, link(stateOf(entry), show(entry.source), bar(entry.atMs, entry.tookMs)));
    }
  });
  const step = tickMs(span);
  const ticks = Array.from({ length: Math.floor(span / step) + 1 }, (_, index) => index * step);
  const grid = ticks.map((ms) => `<line class="grid" x1="${share(ms)}" x2="${share(ms)}" y1="0" y2="30"/>`).join("");
  const scale = ticks.map((ms) => `<text x="${share(ms)}" y="14">${ms ? time(ms) : 0}</text>`);
  const drawn = [...lanes.values()].join("");
  const keys = Object.entries(KEYS).filter(([kind]) => drawn.includes(`class="${kind}"`));
  return `<nav class="card" aria-label="Timeline">
${[...lanes].map(([name, marks]) => `<div class="lane"><span>${show(name)}</span><svg>${grid}${marks}</svg></div>`).join("\n")}
<div class="lane"><span></span><svg class="scale">${scale.join("")}</svg></div>
<p class="legend">${keys.map(([kind, words]) => `<span><i class="${kind}"></i>${words}</span>`).join("")}</p></nav>`;
}
