import { type Box, contains, grown, overlap, pointIn } from "../../elements/geometry.ts";
import type { Expectation, Found, Met, Need, Problem, Query, Selector } from "../../elements/queries.ts";
import { fold } from "../../elements/text.ts";
import { judge, showSelector } from "../../elements/verdicts.ts";
import { nearest } from "../../language/nearest.ts";
import { show } from "../../language/strings.ts";
import { abortWith, type Clock, sleepUntil } from "../../runtime/clock.ts";
import type { Finder } from "../../runtime/context.ts";
import { cropFrame, type Frame, sameFrame } from "../../runtime/drawing.ts";
import { CommandError } from "../../runtime/errors.ts";
import { MASK } from "../../runtime/secrets.ts";
import type { Action, Outcome, Permit, Surface } from "../../runtime/surface.ts";
import { ONCE } from "../../runtime/targeting.ts";
import { clicks } from "../../runtime/verbs/mouse.ts";
import { ambiguous, answerOf, asFound, COMPARE, type Comparison, hinted, PIXELS } from "./drawn-matches.ts";
import type { Eyes } from "./eyes.ts";
import { isSame } from "./sightings.ts";
import type { Sighting } from "./vision.ts";

type Seen = Found | Met | Problem;

/** One look at the pixels for a name. */
interface Glimpse {
  sightings: Sighting[];
  frame?: Frame;
  /** Why text that may be there was not read. */
  lack?: string;
}

/** The trees get this long to themselves, so that what they have costs no look at the pixels. */
const HEAD_START_MS = 150;
/** The pause between looks: while there is something drawn to read, and while there is not. */
const POLL_MS = 30;
const IDLE_POLL_MS = 300;
const LONGEST_POLL_MS = 1000;
/** A terminal on screen may show the very statement that waits. */
const OUR_OWN = /\bwf(\b|[A-Z])|\bwait_for|\b(expect|if|while) ?!?(txt ?)?["']|\d ?ms ?\] ?>/;

function isMissing(seen: Seen): seen is Problem {
  return "problem" in seen && seen.code === "missing";
}

/** Pixels have no roles but text and object. */
function mayBeDrawn({ role, name, pin, focused }: Selector): boolean {
  return !!name?.trim() && !pin && !focused && (role ? role === "txt" || role === "img" : !/^(url|title)$/.test(name));
}

/** Finds what no tree has among the lines that OCR reads and the objects that the detector sees. The trees come first. */
export class DrawnTargets implements Finder {
  readonly #surface: Surface;
  readonly #eyes: Eyes;
  readonly #clock: Clock;
  /** The element that needs confirmation, under each dangerous thing that was found. */
  readonly #holders = new WeakMap<Found, Found>();

  constructor(surface: Surface, eyes: Eyes, clock: Clock) {
    this.#surface = surface;
    this.#eyes = eyes;
    this.#clock = clock;
  }

  find(selector: Selector, need: Need, signal: AbortSignal, extras?: Query): Promise<Found | Problem> {
    const inTree = (limit: AbortSignal): Promise<Found | Problem> => this.#surface.find(selector, need, limit, extras);
    const pinned = selector.pin?.view === PIXELS;
    if (need === "fill" || need === "upload" || !(pinned || mayBeDrawn(selector))) return inTree(signal);
    let before: Sighting | undefined;
    const inPixels = async (): Promise<Seen | undefined> => {
      // A look takes long enough for the screen to change, so an action's target is seen twice.
      for (let looks = 1; ; looks++) {
        const { sightings, frame, lack } = await this.#look(selector, "whole");
        const matches = await this.#matching(selector, sightings, "whole");
        const [match] = matches;
        if (!match || !frame) return frame || lack ? this.#missed(selector, sightings, lack) : undefined;
        if (matches.length > 1) return ambiguous(selector, matches);
        const still = need === "show" || (before && isSame(before, match)) || (await this.#stillShows(frame, match));
        before = match;
        if (still) return this.#ready(match, need, extras);
        if (looks > 1) return { code: "blocked", problem: `${match.role} ${show(match.name)} is still moving` };
      }
    };
    return this.#race(selector, need, signal, pinned ? undefined : inTree, inPixels) as Promise<Found | Problem>;
  }

  async until(expectation: Expectation | "change", signal: AbortSignal): Promise<Seen> {
    const inTree = (limit: AbortSignal): Promise<Seen> => this.#surface.until(expectation, limit);
    if (expectation === "change") return inTree(signal);
    const { selector, op } = expectation;
    const pinned = selector.pin?.view === PIXELS;
    if (!(pinned || mayBeDrawn(selector)) || /^to_be_(checked|enabled)$/.test(op ?? "")) return inTree(signal);
    const holdsForNothing = !judge(expectation, [answerOf([], expectation)]);
    const inPixels = async (): Promise<Seen | undefined> => {
      // A slip of OCR's must not pass for the text having gone.
      const how = holdsForNothing ? "blurred" : "part";
      const { sightings, frame, lack } = await this.#look(selector, how);
      const answer = answerOf(await this.#matching(selector, sightings, how), expectation);
      if (!answer.count && !holdsForNothing) return frame || lack ? this.#missed(selector, sightings, lack) : undefined;
      const match = !expectation.not && (answer.matches.find(({ holds }) => holds) as Found | undefined);
      return judge(expectation, [answer]) ?? (match || { met: true });
    };
    // A count that is short because the trees have none is for the pixels to make up.
    const orNone = async (limit: AbortSignal): Promise<Seen> => {
      const told = await inTree(limit);
      const none = op === "to_have_count" && "problem" in told && isMissing(await this.#glance(selector, "show"));
      return none ? { ...told, code: "missing" } : told;
    };
    if (!holdsForNothing) return this.#race(selector, "show", signal, pinned ? undefined : orNone, inPixels);
    for (const began = this.#clock.now(); ; ) {
      const last = signal.aborted;
      const told = pinned ? { met: true as const } : await inTree(signal);
      if (!("met" in told)) return told;
      const seen = (await inPixels()) as Seen;
      if (last || !("problem" in seen)) return seen;
      await this.#pause(this.#gapSince(began), signal);
    }
  }

  async act(on: Found, action: Action, permit: Permit): Promise<Outcome> {
    if (on.pin.view !== PIXELS) return this.#surface.act(on, action, permit);
    if (action.kind !== "click" && action.kind !== "hover")
      throw new CommandError(
        "unsupported",
        `${on.role} ${show(on.name)} is only pixels: it takes click, hover and drag`,
      );
    const danger = permit.danger === "all" ? "all" : permit.danger.map((each) => this.#holders.get(each) ?? each);
    const presses = action.kind === "click" ? clicks(action.button, action.count) : [];
    const { note } = await this.#surface.input([{ kind: "move", ...pointIn(on.box as Box) }, ...presses], {
      ...permit,
      danger,
    });
    return { note: note ?? `${on.role} ${show(on.name)} was found by ${on.role === "txt" ? "OCR" : "the detector"}` };
  }

  /** Waits on the trees, and meanwhile keeps looking at the pixels, which count only while no tree has the name. */
  async #race(
    selector: Selector,
    need: Need,
    signal: AbortSignal,
    inTree: ((limit: AbortSignal) => Promise<Seen>) | undefined,
    inPixels: () => Promise<Seen | undefined>,
  ): Promise<Seen> {
    const over = new AbortController();
    const unlink = abortWith(over, signal);
    const told = inTree?.(over.signal).finally(() => over.abort());
    const began = this.#clock.now();
    const treesLack = async (): Promise<boolean> => !told || isMissing(await this.#glance(selector, need));
    const drawn = (async (): Promise<Seen | undefined> => {
      let seen: Seen | undefined;
      if (told) await this.#pause(HEAD_START_MS, over.signal);
      for (let looked = false; !over.signal.aborted || !looked; looked = true) {
        if (over.signal.aborted && told && !isMissing(await told)) break;
        seen = over.signal.aborted || (await treesLack()) ? await inPixels() : undefined;
        const decides = seen && (!("problem" in seen) || seen.code === "ambiguous");
        if (decides && (await treesLack())) over.abort();
        else if (decides) seen = undefined;
        await this.#pause(Math.max(seen ? 0 : IDLE_POLL_MS, this.#gapSince(began)), over.signal);
      }
      return seen;
    })();
    drawn.catch(() => {});
    try {
      const answer = await told;
      if (answer && !isMissing(answer)) return answer;
      // The trees' own hint stands if the pixels cannot be had, or have none to add.
      const seen = await (answer ? drawn.catch((error) => hinted(answer, error.message)) : drawn);
      if (!seen) return answer ?? { code: "missing", problem: `${showSelector(selector)} is gone` };
      return answer && isMissing(seen) && !seen.problem.includes(";") ? answer : seen;
    } finally {
      unlink();
    }
  }

  #glance(selector: Selector, need: Need): Promise<Seen> {
    return this.#surface.find(selector, need, ONCE, { glance: true, explain: false });
  }

  /** A long wait must not keep a core busy beside an animation, so it looks less and less often. */
  #gapSince(began: number): number {
    return Math.max(POLL_MS, Math.min(LONGEST_POLL_MS, (this.#clock.now() - began) / 10));
  }

  #pause(ms: number, signal: AbortSignal): Promise<void> {
    return sleepUntil(this.#clock, this.#clock.now() + ms, signal).catch(() => {});
  }

  /** Reads the parts that no tree has, and runs the detector if it knows the name. */
  async #look(selector: Selector, how: Comparison): Promise<Glimpse> {
    const eyes = this.#eyes;
    const { drawing, vision } = eyes;
    const { role, name = "" } = selector.pin ?? selector;
    const detects =
      role !== "txt" && !vision.lack("yolo") && (await vision.classes()).some((kind) => fold(kind) === fold(name));
    const asked = eyes.asked.filter((line) => COMPARE[how](line.name, name)).map(({ box }) => grown(box, box.height));
    const parts = role === "img" ? [] : [...(await drawing.sketch()).drawn, ...asked];
    const lack = parts.length ? vision.lack("ocr") : undefined;
    if (!detects && (lack || !parts.length)) return { sightings: [], lack };
    const frame = await drawing.frame();
    const lines = lack ? [] : await eyes.read(frame, parts);
    const objects = detects ? await eyes.detect(frame) : [];
    return {
      sightings: [...lines.filter((line) => line.name !== MASK && !OUR_OWN.test(line.name)), ...objects],
      frame,
      lack,
    };
  }

  async #matching(selector: Selector, sightings: Sighting[], how: Comparison): Promise<Sighting[]> {
    const { pin, nth, in: scope } = selector;
    const name = (pin ?? selector).name as string;
    const named = (role: Sighting["role"], test: Comparison): Sighting[] =>
      sightings.filter((each) => each.role === role && COMPARE[test](each.name, name));
    // Text that says the name comes before a picture of it.
    let matches = named("txt", how);
    if (!matches.length) matches = named("img", "whole");
    if (pin && matches.length > 1) matches = matches.filter(({ box }) => overlap(box, JSON.parse(pin.group ?? "")));
    if (scope && matches.length) {
      const around = await this.#glance(scope, "show");
      matches = matches.filter(({ box }) => "box" in around && contains(around.box, pointIn(box)));
    }
    return nth ? matches.slice(nth - 1, nth) : matches;
  }

  #missed(selector: Selector, sightings: Sighting[], lack: string | undefined): Problem {
    const names = sightings.map(({ name }) => name);
    const near = nearest(selector.name ?? "", names).map((name) => show(name, 60));
    const problem = `${showSelector(selector)} ${selector.pin ? "is gone" : "not found"}`;
    const hint = lack ? `it may be drawn, but ${lack}` : near.length ? `the pixels show ${near.join(", ")}` : "";
    return hinted({ code: "missing", problem }, hint);
  }

  async #stillShows(frame: Frame, { box }: Sighting): Promise<boolean> {
    return sameFrame(cropFrame(frame, box), cropFrame(await this.#eyes.drawing.frame(), box));
  }

  async #ready(match: Sighting, need: Need, extras: Query | undefined): Promise<Found | Problem> {
    const found = asFound(match);
    if (extras?.read === "rows") found.content = undefined;
    if (need === "show") return found;
    const { blocker, danger } = await this.#eyes.drawing.reach(pointIn(match.box));
    if (blocker) return { code: "blocked", problem: `${match.role} ${show(match.name)} ${blocker}` };
    found.facts.danger = danger && true;
    if (danger) this.#holders.set(found, { ...found, key: danger.key, pin: danger });
    return found;
  }
}
