import { showLine } from "../elements/lines.ts";
import type { Line } from "../elements/queries.ts";
import { NOTICES } from "../elements/roles.ts";
import type { Command, Condition } from "../language/commands.ts";
import { literal } from "../language/strings.ts";
import { ROLES } from "../language/targets.ts";
import type { Bus } from "../runtime/bus.ts";
import { ONCE } from "../runtime/targeting.ts";

type Expectation = Omit<Condition, "target"> & { target: { role?: string; name: string } };

const MAX_CHARS = 80;
const MAX_TRIES = 12;

/** The screen's lines, or none while it cannot be listed. It waits for nothing. */
export async function listing(bus: Bus): Promise<Line[]> {
  const lines = await bus.surface.list({}).catch(() => []);
  return "problem" in lines ? [] : lines;
}

/** Numbers are apt to differ in the next run: an order's, a time, a count. The words before the first are not. */
function steadyPart(text: string): string {
  const words = text.slice(0, MAX_CHARS + 1).split(/\s+/);
  if (text.length > MAX_CHARS) words.pop();
  const number = words.findIndex((word) => /\d/.test(word));
  return words.slice(0, number < 0 ? undefined : number).join(" ");
}

function pathOf(lines: Line[]): string {
  const url = lines[0]?.facts?.value ?? "";
  return URL.canParse(url) ? new URL(url).pathname + new URL(url).hash : "";
}

/** What is true of `after` and was not of `before`, the most telling first. */
function differences(before: Line[], after: Line[]): Expectation[] {
  const words = (lines: Line[]): string => lines.map(({ name }) => name.toLowerCase()).join("\n");
  const [earlier, later] = [words(before), words(after)];
  const content = (lines: Line[]): Line[] => lines.filter(({ role, name }) => name && !/^(page|note)$/.test(role));
  const fresh = content(after).filter(({ name }) => !earlier.includes(name.toLowerCase()));
  const saying = (lines: Line[], part: (name: string) => string): Expectation[] =>
    lines
      .map(({ name }) => part(name))
      .filter((name) => name.length > 1 && !earlier.includes(name.toLowerCase()))
      .map((name) => ({ target: { name } }));
  const notices = fresh.filter(({ role }) => NOTICES.has(role));
  const path = pathOf(after).replace(/[^/]*\d.*/, "");
  const moved = path && !pathOf(before).includes(path);
  const shown = new Set(before.map((line) => showLine({ ...line, facts: { ...line.facts, focused: undefined } })));
  // An editor's one field often has no name.
  const states = after.flatMap((line): Expectation[] => {
    const { role, name, facts = {} } = line;
    if (!ROLES.has(role) || facts.secret || shown.has(showLine({ ...line, facts: { ...facts, focused: undefined } })))
      return [];
    if (facts.checked !== undefined)
      return [{ target: { role, name }, op: "to_be_checked", ...(!facts.checked && { not: true }) }];
    return facts.value ? [{ target: { role, name }, op: "to_have_value", value: facts.value }] : [];
  });
  const gone = content(before).filter(({ name }) => name.length <= MAX_CHARS && !later.includes(name.toLowerCase()));
  return [
    ...saying(notices, steadyPart),
    ...(moved ? [{ target: { name: "url" }, op: "to_contain" as const, value: path }] : []),
    ...saying(fresh, steadyPart),
    ...states,
    ...saying(fresh, (name) => (name.length <= MAX_CHARS ? name : "")),
    ...gone.map(({ name }): Expectation => ({ target: { name }, not: true })),
  ];
}

/**
 * An `expect` that holds now, and did not of the first of these earlier screens that differs. Nothing if the screen
 * shows no sign of what was done.
 */
export async function closingCheck(bus: Bus, earlier: Line[][]): Promise<Command | undefined> {
  const now = await listing(bus);
  const candidates = earlier.flatMap((before) => (before.length && now.length ? differences(before, now) : []));
  for (const { target, value, ...rest } of candidates.slice(0, MAX_TRIES)) {
    if ([target.name, value ?? ""].some((text) => bus.redact(text) !== text)) continue;
    const seen = await bus.surface.until({ selector: target, value, ...rest }, ONCE).catch(() => undefined);
    if (!seen || "problem" in seen) continue;
    const name = literal(target.name);
    const check = { target: target.role ? { ...target, name } : name, ...(value && { value: literal(value) }) };
    return { type: "expect", ...check, ...rest };
  }
  return undefined;
}
