import { resultText } from "../../runtime/echo.ts";
import { isPicture } from "../../runtime/surface.ts";
import { STYLE } from "./style.ts";
import type { Entry, Traced, TracedStatement, TracedTurn } from "./trace.ts";

/** Makes any text safe to stand in the page: masked, cut to length and escaped. */
type Show = (text: string) => string;

const MAX_CHARS = 50_000;
const MAX_CHANNEL_LANES = 4;
const SLOTS = 1000;

function time(ms: number): string {
  return ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(2)} s`;
}

function image(picture: { mediaType: string; data: string } | undefined, what: string): string {
  const source = picture && `data:${picture.mediaType};base64,${picture.data}`.replace(/[^\w:;,/+=]/g, "");
  return source ? `<img tabindex="0" loading="lazy" alt="${what}" title="${what}" src="${source}">` : "";
}

function folded(summary: string, html: string): string {
  return html && `<details><summary>${summary}</summary><pre>${html}</pre></details>`;
}

function turnItem({ atMs, endMs, saw, reply, reasoning, arrivals, tokens, error }: TracedTurn, show: Show): string {
  const facts = [
    arrivals[0] !== undefined && `first token after ${time(arrivals[0] - atMs)}`,
    `${time(endMs - atMs)} in all`,
    tokens?.inputTokens && `${tokens.inputTokens} tokens in, ${tokens.outputTokens ?? 0} out`,
  ];
  return `<div><b class="model">Model</b> <span class="dim">${facts.filter(Boolean).join(" · ")}</span>
${folded("What it saw", show(saw?.content ?? ""))}${folded("Reasoning", show(reasoning))}
${reply && `<pre>${show(reply.trim())}</pre>`}${error ? `<p class="bad">${show(error)}</p>` : ""}</div>
<div>${saw?.images?.map((each) => image(each, "An image that the model was sent")).join("") ?? ""}</div>`;
}

function statementItem(result: TracedStatement, show: Show): string {
  const { ok, tried, source, depth, tookMs, error, notes = [], value, picture } = result;
  const text = resultText(result);
  return `<div style="padding-left:${Math.min(depth, 8) * 16}px"><b class="${ok ? "ok" : tried ? "dim" : "bad"}">${ok ? "✓" : "✗"}</b>
<code>${show(source)}</code> <span class="dim">${time(tookMs)}</span>
${error ? `<p class="${tried ? "dim" : "bad"}">${show(error)}</p>` : ""}${text ? `<pre>${show(text)}</pre>` : ""}
${notes.map((note) => `<p class="dim">${show(note)}</p>`).join("")}</div>
${isPicture(value) ? image(value, "The picture that it took") : image(picture, "The screen before this statement")}`;
}

function item(entry: Entry, show: Show): string {
  if (entry.kind === "turn") return turnItem(entry, show);
  return entry.kind === "statement" ? statementItem(entry, show) : `<div class="dim">${show(entry.event.text)}</div>`;
}

/** A lane for the model's tokens and one for each queue, on one time scale. Each mark links to its item. */
function timeline({ entries, fromMs, toMs }: Traced, show: Show): string {
  const span = Math.max(1, toMs - fromMs);
  const share = (ms: number): string => `${((ms / span) * 100).toFixed(2)}%`;
  const bar = (atMs: number, ms: number, kind: string): string =>
    `<rect class="${kind}" x="${share(atMs - fromMs)}" width="${share(Math.max(ms, span / SLOTS))}" y="4" height="18"/>`;
  const lanes = new Map<string, string>(entries.some(({ kind }) => kind === "turn") ? [["Tokens", ""]] : []);
  entries.forEach((entry, index) => {
    const mark = (lane: string, kind: string, title: string, shapes: string): unknown =>
      lanes.set(
        lane,
        `${lanes.get(lane) ?? ""}<a href="#e${index}" class="${kind}"><title>${title}</title>${shapes}</a>`,
      );
    if (entry.kind === "turn") {
      const slots = new Set(
        entry.arrivals.map((at) => share(Math.floor(((at - fromMs) / span) * SLOTS) * (span / SLOTS))),
      );
      const ticks = [...slots].map((x) => `<line x1="${x}" x2="${x}" y1="4" y2="22"/>`).join("");
      mark("Tokens", "model", "A reply", bar(entry.atMs, entry.endMs - entry.atMs, "waiting") + ticks);
    } else if (entry.kind === "statement") {
      const lane = entry.channel ? `@${entry.channel}` : "Statements";
      const kind = entry.ok ? "ok" : entry.tried || entry.code === "stopped" ? "dim" : "bad";
      if (!entry.channel || lanes.has(lane) || lanes.size < MAX_CHANNEL_LANES + 2)
        mark(lane, kind, show(entry.source), bar(entry.atMs, entry.tookMs, ""));
    }
  });
  const scale = ["start", "middle", "middle", "middle", "end"].map(
    (anchor, step) =>
      `<text x="${step * 25}%" y="14" text-anchor="${anchor}">${step ? time((span * step) / 4) : 0}</text>`,
  );
  lanes.set("", scale.join(""));
  return [...lanes]
    .map(([name, marks]) => `<div class="lane"><span>${show(name)}</span><svg>${marks}</svg></div>`)
    .join("\n");
}

/** One page with no script, which loads nothing. */
export function renderTrace(traced: Traced, mask: (text: string) => string): string {
  const { title, outcome, ok, entries, fromMs, toMs, system, leftOut, last } = traced;
  const show: Show = (text) => {
    const masked = mask(text);
    const cut = masked.length > MAX_CHARS ? `${masked.slice(0, MAX_CHARS)}…` : masked;
    return cut.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);
  };
  const items = entries.map(
    (entry, index) => `<li id="e${index}"><time>${time(entry.atMs - fromMs)}</time>${item(entry, show)}</li>`,
  );
  const omitted = leftOut ? ` ${leftOut} more statements and events are left out.` : "";
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="content-security-policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${show(title)}</title><style>${STYLE}</style>
<h1>${show(title)}</h1><p class="${ok ? "ok" : "bad"}">${show(outcome)}</p>${folded("System prompt", show(system ?? ""))}
<nav aria-label="Timeline">${timeline(traced, show)}</nav>
<ol>${items.join("\n")}
<li><time>${time(toMs - fromMs)}</time><div class="dim">The end.${omitted}</div>${image(last, "The screen at the end")}</li></ol>
</html>
`;
}
