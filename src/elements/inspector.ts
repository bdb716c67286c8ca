import { show } from "../language/strings.ts";
import { ROLES } from "../language/targets.ts";
import { type Frame, outward, placeViews, toSurface } from "./frames.ts";
import { lookThrough } from "./look.ts";
import { TIER } from "./matching.ts";
import { Probe } from "./probe.ts";
import type {
  Answer,
  Expectation,
  Found,
  Inspector,
  Line,
  LookOptions,
  Match,
  Met,
  Need,
  Problem,
  Query,
  Selector,
  View,
} from "./queries.ts";
import { Refs } from "./refs.ts";
import { fold } from "./text.ts";
import type { Tree } from "./tree.ts";
import { judge, merge, missing, showSelector } from "./verdicts.ts";

const SCREEN_TOKENS = 1500;
const WIDE_TOKENS = 4000;

/** One round of questions: each frame that can be seen, and its answer. */
interface Round {
  frames: Frame[];
  answers: Answer[];
}

/** Finds, waits and lists across all the trees of a surface: the page, its frames, or a desktop's apps. */
export class ViewInspector implements Inspector {
  readonly #views: () => Promise<View[]>;
  readonly #refs = new Refs();

  /** `views` gives the top tree first, and each embedded one after its owner's. */
  constructor(views: () => Promise<View[]>) {
    this.#views = views;
  }

  async find(given: Selector, need: Need, signal: AbortSignal, extras: Query = {}): Promise<Found | Problem> {
    const selector = this.#withPins(given);
    const query = { ...extras, selector, need };
    for (;;) {
      const last = signal.aborted;
      const round = await this.#askAll({ ...query, explain: last && extras.explain !== false });
      const { count, matches } = merge(round.answers, selector);
      const [first] = matches;
      if (count > 1) return this.#ambiguous(selector, round);
      const found = first && (await this.#locate(round, first.from, first.match, need));
      if (found && !found.blocker) return found;
      const stale = !found && this.#stale(selector, round);
      if (stale) return stale;
      if (last)
        return found
          ? { code: "blocked", problem: `${found.role} ${show(found.name)} ${found.blocker}` }
          : missing(round.answers, selector);
      await this.#nextChange(round, {}, signal);
    }
  }

  async until(given: Expectation | "change", signal: AbortSignal): Promise<Found | Met | Problem> {
    const expectation = given === "change" ? undefined : { ...given, selector: this.#withPins(given.selector) };
    const query: Query = { selector: expectation?.selector, op: expectation?.op, value: expectation?.value };
    const waits = !signal.aborted;
    for (let round = await this.#askAll(query); ; ) {
      const { answers } = round;
      if (!expectation && answers.some((answer) => answer.changed)) return { met: true };
      const problem = expectation
        ? judge(expectation, answers)
        : { code: "unmet" as const, problem: "nothing changed" };
      if (expectation && !problem) {
        const first = expectation.not
          ? undefined
          : merge(answers, expectation.selector).matches.find(({ match }) => match.holds);
        return first ? this.#locate(round, first.from, first.match, "show") : { met: true };
      }
      if (problem && signal.aborted) {
        if (!waits || problem.code !== "missing" || !expectation) return problem;
        round = await this.#askAll({ ...query, explain: true });
        return this.#stale(expectation.selector, round) ?? missing(round.answers, expectation.selector);
      }
      // With one tree, the answer comes back with the news of the change, which saves a round trip.
      const alone = round.frames.length === 1;
      const answer = await this.#nextChange(round, alone ? query : {}, signal);
      const same = alone && answer?.count && answer.version >= (answers[0]?.version ?? 0);
      round = same ? { frames: round.frames, answers: [answer] } : await this.#askAll(query);
    }
  }

  async list({ selector: given, all, budget }: LookOptions): Promise<Line[] | Problem> {
    const query = { all, budget: budget ?? (all || given ? WIDE_TOKENS : SCREEN_TOKENS) };
    if (!given) {
      const frames = await placeViews(await this.#views());
      return lookThrough(frames, frames[0] as Frame, query, this.#refs);
    }
    const selector = this.#withPins(given);
    const round = await this.#askAll({ selector, need: "show", explain: !!selector.role });
    const { frames, answers } = round;
    const { count, matches } = merge(answers, selector);
    const bare = selector.name && !selector.role && !selector.in && !selector.nth && !selector.pin;
    const named =
      answers.some(({ tier }) => tier <= TIER.testId || tier === TIER.role) ||
      (count === 1 && ROLES.has(selector.name ?? ""));
    if (bare && !named)
      return lookThrough(frames, frames[0] as Frame, { ...query, words: fold(selector.name as string) }, this.#refs);
    if (count > 1) return this.#ambiguous(selector, round);
    if (!matches[0]) return this.#stale(selector, round) ?? missing(answers, selector);
    const frame = frames[matches[0].from] as Frame;
    return lookThrough(
      frames,
      frame,
      { ...query, pin: { view: frame.view.id, key: matches[0].match.key } },
      this.#refs,
    );
  }

  isRef(word: string): boolean {
    return !!this.#refs.pinOf(word);
  }

  #withPins(selector: Selector): Selector {
    const { role, name, in: scope } = selector;
    return {
      ...selector,
      pin: selector.pin ?? (name && !role ? this.#refs.pinOf(name) : undefined),
      in: scope && this.#withPins(scope),
    };
  }

  async #askAll(query: Query): Promise<Round> {
    const views = await this.#views();
    const wholePage = query.selector && Object.values(query.selector).every((part) => part === undefined);
    const frames = await placeViews(wholePage ? views.slice(0, 1) : views);
    const asked = views.length > 1 ? { ...query, acting: false } : query;
    if (!query.selector?.nth) return { frames, answers: await Promise.all(frames.map(({ view }) => view.ask(asked))) };
    const answers: Answer[] = [];
    for (const { view } of frames) {
      answers.push(await view.ask({ ...asked, skip: answers.reduce((sum, answer) => sum + answer.count, 0) }));
    }
    return { frames, answers };
  }

  #nextChange({ frames, answers }: Round, query: Query, signal: AbortSignal): Promise<Answer | undefined> {
    return new Promise((resolve, reject) => {
      const end = (answer?: Answer): void => {
        signal.removeEventListener("abort", giveUp);
        resolve(answer);
      };
      const giveUp = (): void => end();
      if (signal.aborted) return giveUp();
      signal.addEventListener("abort", giveUp);
      frames.forEach(
        ({ view }, index) => void view.ask({ ...query, after: answers[index]?.version }).then(end, reject),
      );
    });
  }

  /** Carries a match out through the frames around it, any of which may have something lying over it. */
  async #locate({ frames, answers }: Round, from: number, match: Match, need: Need): Promise<Found> {
    const frame = frames[from] as Frame;
    const { key, role, name, group } = match;
    let { origin, viewport } = answers[from] as Answer;
    const found: Found = { ...match, origin, pin: { view: frame.view.id, key, role, name, group, shared: true } };
    if (frame.danger) found.facts = { ...found.facts, danger: true };
    for (let inner = frame; inner.outer && found.point; inner = inner.outer.frame) {
      const { view } = inner.outer.frame;
      const selector = { pin: inner.view.owner };
      // Finding the element may have scrolled the frames around it.
      const around = await view.ask({ selector, need: "show" });
      inner.outer.box = around.matches[0]?.box ?? inner.outer.box;
      const at = outward(found.point, inner.outer.box, viewport.width);
      found.point = at;
      viewport = around.viewport;
      if (need === "show" || need === "upload") continue;
      const [owner] = (await view.ask({ selector, need: "hover", at })).matches;
      if (owner?.blocker === "is off screen") await view.ask({ selector, need: "hover" });
      found.blocker ??= owner ? owner.blocker : "is hidden";
    }
    return { ...found, box: found.box && toSurface(frame, found.box) };
  }

  #stale(selector: Selector, { frames, answers }: Round): Problem | undefined {
    const pinned = [selector, selector.in].find((part) => part?.pin);
    if (!pinned?.pin) return undefined;
    const { view, role, name = "" } = pinned.pin;
    const index = frames.findIndex((frame) => frame.view.id === view);
    const stale = index < 0 ? "is gone" : answers[index]?.stale;
    const was = role ? `${role} ${show(name)}` : "";
    return stale
      ? { code: "stale", problem: `${pinned.name && was ? `${pinned.name} (${was})` : (pinned.name ?? was)} ${stale}` }
      : undefined;
  }

  #ambiguous(selector: Selector, { frames, answers }: Round): Problem {
    const { count, matches } = merge(answers, selector);
    const listed = matches.slice(0, 8).map(({ match: { key, role, name, group }, from }) => {
      const ref = this.#refs.refFor(
        { view: frames[from]?.view.id ?? "", key, role, name, group, shared: true },
        new Set(),
      );
      return `${ref} ${role} ${show(name, 40)}${group ? ` in ${show(group, 60)}` : ""}`;
    });
    const more = count > listed.length ? `, and ${count - listed.length} more` : "";
    return {
      code: "ambiguous",
      problem: `${showSelector(selector)} matches ${count}: ${listed.join(", ")}${more}. Use a ref, in, or nth`,
    };
  }
}

/** The inspector of one tree in this process, with the probe that turns its keys back into nodes. */
export function createInspector<N extends object>(tree: Tree<N>): Inspector & { probe: Probe<N> } {
  const probe = new Probe(tree, "top");
  probe.changes.mark();
  return Object.assign(new ViewInspector(async () => [probe]), { probe });
}
