import { show } from "../language/strings.ts";
import { pointIn, showPoint } from "./geometry.ts";
import type { Line } from "./queries.ts";
import type { Facts } from "./tree.ts";

const FLAGS = ["selected", "disabled", "readonly", "required", "invalid", "focused", "danger"] as const;
const MAX_OPTIONS = 8;

function showFacts(facts: Facts): string[] {
  const { value, checked, expanded, type, options = [] } = facts;
  const choices = options.slice(0, MAX_OPTIONS).map((option) => show(option, 30));
  if (options.length > MAX_OPTIONS) choices.push(`+${options.length - MAX_OPTIONS}`);
  return [
    type,
    value && `=${show(value)}`,
    choices.length ? `of ${choices.join(" ")}` : "",
    checked === "mixed" ? checked : checked && "checked",
    expanded === undefined ? "" : expanded ? "open" : "closed",
    ...FLAGS.filter((flag) => facts[flag]),
  ].filter((word) => !!word) as string[];
}

/** One line of `look`. All that comes from the page is quoted, so that it cannot pose as ours. */
export function showLine(line: Line, positions: boolean = false): string {
  const { handle, role, name, facts = {}, box } = line;
  if (role === "note") return `(${name})`;
  if (role === "page") return `page ${show(name)} ${facts.value?.slice(0, 200).replace(/\s/g, "%20") ?? ""}`.trim();
  const words = [
    handle,
    role === "txt" && !handle ? "" : role,
    name && show(name, handle ? 100 : Infinity),
    ...showFacts(facts),
  ];
  if (box && role === "canvas") words.push(showPoint(box), `${Math.round(box.width)}x${Math.round(box.height)}`);
  else if (box && positions) words.push(showPoint(pointIn(box)));
  return words.filter(Boolean).join(" ");
}
