import { show } from "../language/strings.ts";
import type { Answer, Expectation, Match, Problem, Selector } from "./queries.ts";

/** The matches of all trees, in order, without those that a stronger kind of match hides. */
export interface Merged {
  count: number;
  holding: number;
  matches: { match: Match; from: number }[];
}

export function merge(answers: Answer[], selector: Selector): Merged {
  const tier = Math.min(...answers.map((answer) => answer.tier));
  const merged: Merged = { count: 0, holding: 0, matches: [] };
  answers.forEach((answer, from) => {
    if (answer.tier !== tier) return;
    merged.count += selector.nth ? answer.matches.length : answer.count;
    merged.holding += answer.holding ?? 0;
    merged.matches.push(...answer.matches.map((match) => ({ match, from })));
  });
  return merged;
}

export function showSelector({ role, name, pin, focused, in: scope, nth }: Selector): string {
  const named = name === undefined ? undefined : pin ? name : `${role ? `${role} ` : ""}${show(name)}`;
  const head = named ?? (pin ? `${pin.role} ${show(pin.name ?? "")}` : focused ? "the focused element" : "the page");
  return `${head}${scope ? ` in ${showSelector(scope)}` : ""}${nth ? ` nth ${nth}` : ""}`;
}

export function missing(answers: Answer[], selector: Selector): Problem {
  const total = answers.reduce((sum, answer) => sum + answer.count, 0);
  const hint = total ? `there ${total > 1 ? "are" : "is"} only ${total}` : answers.find((answer) => answer.hint)?.hint;
  return {
    code: "missing",
    problem: `${showSelector(selector)} ${selector.pin ? "is hidden" : "not found"}${hint ? `; ${hint}` : ""}`,
  };
}

/** Nothing if the condition holds. */
export function judge({ selector, not, op, value }: Expectation, answers: Answer[]): Problem | undefined {
  const { count, holding, matches } = merge(answers, selector);
  const unmet = (problem: string): Problem => ({ code: "unmet", problem: `${showSelector(selector)} ${problem}` });
  if (op === "to_have_count") return (count === Number(value)) === !not ? undefined : unmet(`has ${count} matches`);
  if (!op || op === "to_be_visible")
    return !count === !!not ? undefined : count ? unmet("is still there") : missing(answers, selector);
  // Even a negated check needs its element: a mistyped name must not pass for a state.
  if (!count) return missing(answers, selector);
  if (op !== "to_contain" && holding && holding < count) {
    return {
      code: "ambiguous",
      problem: `${showSelector(selector)} matches ${count} elements that differ; add in, or nth`,
    };
  }
  if (!holding === !!not) return undefined;
  if (op === "to_be_checked") return unmet(`is ${not ? "" : "not "}checked`);
  if (op === "to_be_enabled") return unmet(`is ${not ? "enabled" : "disabled"}`);
  return unmet(
    `${op === "to_contain" ? "shows" : "has the value"} ${show(not ? `${value}` : `${matches[0]?.match.content}`, 300)}`,
  );
}
