import { resultText } from "../../runtime/echo.ts";
import { isPicture } from "../../runtime/surface.ts";
import { STYLE } from "./style.ts";
import { type Show, shownBy, stateOf, time } from "./text.ts";
import { timeline } from "./timeline.ts";
import type { Entry, Traced, TracedStatement, TracedTurn } from "./trace.ts";

function count(value: number): string {
  return value.toLocaleString("en-US");
}

/** A click makes it large. */
function figure(picture: { mediaType: string; data: string } | undefined, caption: string): string {
  const source = picture && `data:${picture.mediaType};base64,${picture.data}`.replace(/[^\w:;,/+=]/g, "");
  if (!source) return "";
  return `<figure><img tabindex="0" loading="lazy" alt="${caption}" src="${source}"><figcaption>${caption}</figcaption></figure>`;
}

function folded(summary: string, html: string): string {
  return html && `<details><summary>${summary}</summary><pre>${html}</pre></details>`;
}

function totals({ entries, fromMs, toMs }: Traced): string {
  const turns = entries.filter((entry) => entry.kind === "turn");
  const statements = entries.filter((entry) => entry.kind === "statement").filter(({ depth }) => !depth);
  const early = statements.filter(({ atMs }) => turns.some((turn) => atMs > turn.atMs && atMs < turn.endMs));
  const tokens = (kind: "inputTokens" | "outputTokens"): number =>
    turns.reduce((sum, turn) => sum + (turn.tokens?.[kind] ?? 0), 0);
  const counts = Object.entries({
    Statements: statements.length,
    Failed: statements.filter((each) => stateOf(each) === "bad").length,
    "Model turns": turns.length,
    "Begun while it wrote": early.length,
    "Tokens in": tokens("inputTokens"),
    "Tokens out": tokens("outputTokens"),
  }).flatMap(([name, value]) => (value ? [[name, count(value)]] : []));
  const tiles = [["Time", time(toMs - fromMs)], ...counts].map(([name, value]) => `<div><dt>${name}<dd>${value}</div>`);
  return `<dl>${tiles.join("")}</dl>`;
}

function turnHead(turn: TracedTurn, number: number, id: string, show: Show): string {
  const { atMs, endMs, saw, reply, reasoning, arrivals, tokens, error } = turn;
  const facts = [
    arrivals[0] !== undefined && `first token after ${time(arrivals[0] - atMs)}`,
    `${time(endMs - atMs)} in all`,
    tokens?.inputTokens && `${count(tokens.inputTokens)} tokens in, ${count(tokens.outputTokens ?? 0)} out`,
  ];
  return `<div class="turn" id="${id}"><h2>Turn ${number}</h2><p class="dim">${facts.filter(Boolean).join(" · ")}</p>
${folded("What the model saw", show(saw?.content ?? ""))}${folded("Its reasoning", show(reasoning))}
${saw?.images?.map((each) => figure(each, "Sent to the model")).join("") ?? ""}
${reply && `<pre class="reply">${show(reply.trim())}</pre>`}${error ? `<p class="bad">${show(error)}</p>` : ""}</div>`;
}

function statementItem(result: TracedStatement, show: Show): string {
  const { ok, source, depth, tookMs, error, notes = [], value, picture } = result;
  const state = stateOf(result);
  const text = resultText(result);
  return `<b class="mark ${state}">${ok ? "✓" : "✗"}</b><div style="padding-left:${Math.min(depth, 8) * 16}px">
<code>${show(source)}</code> <span class="took">${time(tookMs)}</span>
${error ? `<p class="${state}">${show(error)}</p>` : ""}${text ? `<pre>${show(text)}</pre>` : ""}
${notes.map((note) => `<p class="dim">${show(note)}</p>`).join("")}</div>
${isPicture(value) ? figure(value, "The picture that it took") : figure(picture, "Just before")}`;
}

/** A card for each turn, with the reply beside what ran from then until the next. */
function cards({ entries, fromMs }: Traced, show: Show): string {
  const groups = [{ head: "", items: "" }];
  const item = (entry: Exclude<Entry, TracedTurn>): string =>
    entry.kind === "statement" ? statementItem(entry, show) : `<b></b><div class="dim">${show(entry.event.text)}</div>`;
  for (const [index, entry] of entries.entries()) {
    const group = groups.at(-1) as (typeof groups)[0];
    if (entry.kind === "turn") groups.push({ head: turnHead(entry, groups.length, `e${index}`, show), items: "" });
    else group.items += `<li id="e${index}"><time>${time(entry.atMs - fromMs)}</time>${item(entry)}</li>\n`;
  }
  return groups
    .filter(({ head, items }) => head || items)
    .map(({ head, items }) => `<section class="card">${head}<ol>${items}</ol></section>`)
    .join("\n");
}

/** One page with no script, which loads nothing. */
export function renderTrace(traced: Traced, mask: (text: string) => string): string {
  const { title, outcome, ok, system, leftOut, last } = traced;
  const show = shownBy(mask);
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="content-security-policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${show(title)}</title><style>${STYLE}</style>
<header><div><span class="badge ${ok ? "ok" : "bad"}">${ok ? "✓ Done" : "✗ Not done"}</span>
<h1>${show(title)}</h1><p>${show(outcome)}</p>${totals(traced)}</div>${figure(last, "The screen at the end")}</header>
${timeline(traced, show)}
<main>${cards(traced, show)}
${leftOut ? `<p class="dim">${count(leftOut)} more statements and events are left out.</p>` : ""}
${folded("System prompt", show(system ?? ""))}</main>
</html>
`;
}
