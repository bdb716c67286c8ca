import { checkHolds } from "../../elements/checks.ts";
import { pointIn } from "../../elements/geometry.ts";
import type { Answer, Expectation, Found, Problem, Selector } from "../../elements/queries.ts";
import { fold, hasPart } from "../../elements/text.ts";
import { showSelector } from "../../elements/verdicts.ts";
import { blurred, unspaced } from "./likeness.ts";
import { showSighting } from "./sightings.ts";
import type { Sighting } from "./vision.ts";

const MOST_LISTED = 8;
/** The view that a pin of something in the pixels names. */
export const PIXELS = "pixels";

/** Its pin holds its box, which tells it from others of the name. */
export function asFound({ role, name, box }: Sighting): Found {
  const pin = { view: PIXELS, key: 1, role, name, group: JSON.stringify(box) };
  return { key: 1, role, name, box, point: pointIn(box), facts: {}, content: name, origin: "", pin };
}

/** A whole name, a part from the start of a word, or such a part as OCR may have misread it. */
export type Comparison = "whole" | "part" | "blurred";

export const COMPARE: Record<Comparison, (line: string, name: string) => boolean> = {
  whole: (line: string, name: string): boolean => unspaced(line) === unspaced(name),
  part: (line: string, name: string): boolean =>
    fold(line)
      .split(/(?<=[^\p{L}\p{N}])/u)
      .some((_, from, words) => unspaced(words.slice(from).join("")).startsWith(unspaced(name))) ||
    hasPart(fold(line), fold(name)),
  blurred: (line: string, name: string): boolean =>
    COMPARE.part(line, name) || COMPARE.part(line.split(" ").map(blurred).join(" "), blurred(name)),
};

export function hinted({ code, problem }: Problem, hint: string): Problem {
  return { code, problem: hint ? `${problem}; ${hint}` : problem };
}

export function ambiguous(selector: Selector, matches: Sighting[]): Problem {
  const listed = matches.slice(0, MOST_LISTED).map(showSighting).join(", ");
  return { code: "ambiguous", problem: `${showSelector(selector)} matches ${matches.length}: ${listed}. Use nth` };
}

/** The matches as a tree would answer for them. */
export function answerOf(sightings: Sighting[], { op, value = "" }: Expectation): Answer {
  const holds = ({ name }: Sighting): boolean =>
    checkHolds(op, value.replaceAll(" ", ""), {}, () => name.replaceAll(" ", ""));
  const matches = sightings.map((sighting) => ({ ...asFound(sighting), holds: holds(sighting) }));
  const holding = matches.filter((match) => match.holds).length;
  const viewport = { x: 0, y: 0, width: 0, height: 0 };
  return { version: 0, changed: false, tier: 0, count: matches.length, matches, holding, origin: "", viewport };
}
