import { placeViews } from "../elements/frames.ts";
import type { Point } from "../elements/geometry.ts";
import { ViewInspector } from "../elements/inspector.ts";
import type { Found, Need, Selector } from "../elements/queries.ts";
import { toggleState } from "../elements/values.ts";
import type { MouseButton } from "../language/commands.ts";
import { show } from "../language/strings.ts";
import { sleepUntil, systemClock, within } from "../runtime/clock.ts";
import { CommandError, orThrow } from "../runtime/errors.ts";
import type { Action, Outcome, Permit, RawInput, Settling } from "../runtime/surface.ts";
import { ONCE } from "../runtime/targeting.ts";
import { clicks } from "../runtime/verbs/mouse.ts";
import type { Activity } from "./activity.ts";
import type { Arming, FrameLink, Performed } from "./frame-agent.ts";
import type { Verdict } from "./guard.ts";
import { pick, type Steps } from "./picking.ts";
import { REVERT_MS } from "./reverts.ts";

/** How input reaches the page: as the browser's own, or as synthetic events. */
export interface Hands {
  position: Point;
  send(events: RawInput[], permit: Permit): Promise<void> | void;
  /** Replaces the selection in the focused field, as a paste or an input method does. */
  insert(text: string): Promise<void> | void;
}

/** What differs between a page and a browser. */
export interface DomHost {
  readonly hands: Hands;
  readonly activity: Activity;
  /** The top document first, and each frame after the one that holds it. */
  frames(): Promise<FrameLink[]>;
}

interface Delivery {
  on?: Found;
  expects?: Arming["expects"];
  permit: Permit;
  /** Set by the work, if the field is to be read back. */
  typed?: string;
}

const MAX_TRIES = 4;
/** How long a step inside an action may wait: for a target that moved, a list to open, a checkbox to follow. */
const STEP_MS = 1500;
/** Before a run that ends in a fill counts as done, the page gets this long to undo it. */
const RECHECK_MS = 150;
/** A frame, after which a browser runs the timers that input has set. */
const RETURN_MS = 20;
const NEVER: AbortSignal = new AbortController().signal;

/** The actions of the page and browser surfaces, each delivered under the guard and then checked. */
export abstract class DomSurface extends ViewInspector {
  protected readonly host: DomHost;
  #tail: Promise<unknown> = Promise.resolve();
  #filledAt = -Infinity;
  #returnAt = -Infinity;

  constructor(host: DomHost) {
    super(() => host.frames());
    this.host = host;
  }

  pointer(): Point {
    return { ...this.host.hands.position };
  }

  settle(what: Settling, signal: AbortSignal): Promise<void> {
    return this.host.activity.settle(what, signal);
  }

  async input(events: RawInput[], permit: Permit): Promise<Outcome> {
    const { typed, secret, note, dropped } = await this.deliver({ permit }, () => this.#send(events, permit));
    const unheard = !typed && events.some((event) => event.kind === "text" && event.text.trim());
    return {
      secret,
      dropped,
      note: note ?? (unheard ? "the keys were sent, but no field took them as text" : undefined),
    };
  }

  async act(on: Found, action: Action, permit: Permit): Promise<Outcome> {
    switch (action.kind) {
      case "click":
        return this.#click(on, action.button, action.count, permit);
      case "hover":
        return this.input([{ kind: "move", ...(on.point as Point) }], permit);
      case "fill":
        return this.#fill(on, action, permit);
      case "upload":
        return this.upload(on, action.files, permit);
      default: {
        let note: string | undefined;
        await this.deliver({ on, permit }, async (frame) => {
          ({ note } = await frame.perform(on.key, action));
        });
        if (action.kind === "scroll") this.host.activity.expectDrawing();
        return { note };
      }
    }
  }

  async recheck(signal: AbortSignal): Promise<void> {
    const due = this.#filledAt + RECHECK_MS - performance.now();
    this.#filledAt = -Infinity;
    if (due < -REVERT_MS) return;
    await this.settle("requests", signal);
    await sleepUntil(systemClock, systemClock.now() + due, signal);
    for (const frame of await this.host.frames().catch(() => [])) await frame.recheck();
  }

  /** For sliders, spin buttons and editors that hold their value in the page's script. */
  protected fillByKeys(_steps: Steps, on: Found, _value: string): Promise<Outcome> {
    throw new CommandError(
      "unsupported",
      `this ${on.facts.type ?? on.role} cannot be set directly; focus it and use keys`,
    );
  }

  protected abstract upload(on: Found, files: string[], permit: Permit): Promise<Outcome>;

  /** Whether this document is already armed as it would be asked to be, which saves a round trip. */
  protected isArmed(_frame: FrameLink, _arming: Arming): boolean {
    return false;
  }

  /** A field's text has been typed, and the question that reads it back is on its way. */
  protected whileReadingBack(): void {}

  /** Runs `work` with every document's guard up. One delivery runs at a time, whichever queue it comes from. */
  protected deliver(delivery: Delivery, work: (frame: FrameLink, armed: boolean) => unknown): Promise<Verdict> {
    const done = this.#tail.then(() => this.#guarded(delivery, work));
    this.#tail = done.catch(() => {});
    return done;
  }

  async #guarded(delivery: Delivery, work: (frame: FrameLink, armed: boolean) => unknown): Promise<Verdict> {
    const { on, expects, permit } = delivery;
    const { activity } = this.host;
    const frames = await this.host.frames();
    const placed = await placeViews(frames);
    const own = on ? frames.find((frame) => frame.id === on.pin.view) : frames[0];
    if (!own) throw new CommandError("stale", "the page changed just before the action");
    const armingOf = (frame: FrameLink): Arming => {
      const { danger, trailing } = permit;
      const place = placed.find(({ view }) => view === frame);
      const confirmed =
        danger === "all" ? danger : danger.flatMap(({ pin }) => (pin.view === frame.id ? [pin.key] : []));
      const inherited = !place ? "ignore" : place.danger && !confirmed.length ? "danger" : undefined;
      return { expects, on: frame === own ? on?.key : undefined, confirmed, inherited, trailing };
    };
    permit.signal?.throwIfAborted();
    this.#filledAt = -Infinity;
    const armed = frames.length === 1 && this.isArmed(own, armingOf(own));
    let verdicts: Verdict[];
    try {
      if (!armed) await Promise.all(frames.map((frame) => frame.begin(armingOf(frame))));
      activity.inputBegins();
      await work(own, armed);
    } finally {
      const ended = frames.map(async (frame) => frame.end(frame === own ? delivery.typed : undefined));
      if (delivery.typed !== undefined) this.whileReadingBack();
      verdicts = await Promise.all(ended).finally(() => activity.inputEnds());
    }
    const verdict: Verdict = Object.assign({}, ...verdicts);
    if (verdict.refused) throw new CommandError("refused", verdict.refused);
    return verdict;
  }

  /** A page often takes an entry in a timer after Return, and text that came sooner would join that entry. */
  async #send(events: RawInput[], permit: Permit): Promise<void> {
    const lines = (event: RawInput): RawInput[][] =>
      event.kind === "text" ? event.text.split(/(?<=\n)/).map((text) => [{ ...event, text }]) : [[event]];
    for (const batch of events.some(({ kind }) => kind === "text") ? events.flatMap(lines) : [events]) {
      const due = this.#returnAt + RETURN_MS;
      if (batch[0]?.kind === "text" && due > systemClock.now())
        await sleepUntil(systemClock, due, permit.signal ?? NEVER);
      await this.host.hands.send(batch, permit);
      if (
        batch.some((event) =>
          event.kind === "text" ? event.text.endsWith("\n") : event.kind === "key" && event.key === "ret",
        )
      )
        this.#returnAt = systemClock.now();
    }
  }

  #step<T>(permit: Permit, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    return within(systemClock, systemClock.now() + STEP_MS, permit.signal ?? NEVER, work);
  }

  async #find(selector: Selector, need: Need, permit: Permit): Promise<Found> {
    return orThrow(await this.#step(permit, (signal) => this.find(selector, need, signal)));
  }

  /** A press that would land elsewhere is cancelled by the guard, so it is safe to aim again. */
  async #click(first: Found, button: MouseButton, count: number, permit: Permit): Promise<Outcome> {
    for (let on = first, tries = 1; ; tries++) {
      const events: RawInput[] = [{ kind: "move", ...(on.point as Point) }, ...clicks(button, count)];
      const { landed, missed, note } = await this.deliver({ on, expects: "press", permit }, () =>
        this.host.hands.send(events, permit),
      );
      if (landed && !missed) return { note };
      // With no word of the press, it cannot be known not to have acted, so it is not sent again.
      if (!missed || tries === MAX_TRIES) {
        throw new CommandError(
          "blocked",
          `the click did not reach ${on.role} ${show(on.name)}${missed ? `: ${missed} was in the way` : ""}`,
        );
      }
      await (await this.host.frames())[0]?.rest(20 * tries, 300);
      on = await this.#find({ pin: on.pin }, "click", permit);
    }
  }

  async #fill(on: Found, action: Extract<Action, { kind: "fill" }>, permit: Permit): Promise<Outcome> {
    const { value, choose } = action;
    const delivery: Delivery = { on, expects: "text", permit };
    let step: string | undefined;
    const { missed, note } = await this.deliver(delivery, async (frame, armed) => {
      const ready = armed && !choose && !/[\r\n]/.test(value);
      const left: Performed = ready ? { step: "type" } : await frame.perform(on.key, action);
      step = left.step;
      if (step !== "type") return;
      await this.host.hands.insert(left.rest ?? value);
      delivery.typed = value;
    });
    if (missed) throw new CommandError("blocked", `the focus moved to ${missed}, so nothing was typed`);
    this.#filledAt = performance.now();
    if (step === "pick") return pick(await this.#steps(on, permit), on, value, !choose);
    if (step === "keys") return this.fillByKeys(await this.#steps(on, permit), on, value);
    if (step !== "click") return { note };
    const wanted = toggleState(value);
    const selector = { pin: { ...on.pin, role: undefined } };
    const isSet = (signal: AbortSignal): ReturnType<ViewInspector["until"]> =>
      this.until({ selector, op: "to_be_checked", not: !wanted }, signal);
    await this.#click(on, "left", 1, permit);
    // A box that was half checked takes two clicks to clear.
    if (on.facts.checked === "mixed" && "problem" in (await isSet(ONCE))) await this.#click(on, "left", 1, permit);
    this.#filledAt = performance.now();
    const now = await isSet(ONCE);
    const seen = "problem" in now && now.code === "unmet" ? await this.#step(permit, isSet) : now;
    if (!("problem" in seen)) return {};
    if (seen.code === "unmet")
      throw new CommandError("failed", `${on.role} ${show(on.name)} was clicked, but stayed ${wanted ? "off" : "on"}`);
    return { note: `${on.role} ${show(on.name)} left the page when it was clicked` };
  }

  #steps(on: Found, permit: Permit): Promise<Steps> {
    const { hands, activity } = this.host;
    const at = (key: number): Found => ({ ...on, key });
    const press = (keys: string[][]): RawInput[] =>
      keys.flatMap((chord) =>
        [true, false].flatMap((down) =>
          (down ? chord : chord.toReversed()).map((key): RawInput => ({ kind: "key", key, down })),
        ),
      );
    return this.host.frames().then((frames) => ({
      frame: frames.find(({ id }) => id === on.pin.view) as FrameLink,
      click: async (key: number): Promise<Outcome> =>
        this.#click(
          await this.#find({ pin: { view: on.pin.view, key }, name: `a part of ${show(on.name)}` }, "click", permit),
          "left",
          1,
          permit,
        ),
      type: (key: number, text: string): Promise<unknown> =>
        this.deliver({ on: at(key), expects: "text", permit }, async (frame) => {
          await frame.perform(key, { kind: "selectAll" });
          await hands.insert(text);
        }),
      readBack: (typed: string): Promise<Outcome> => this.deliver({ on, permit, typed }, () => {}),
      press: (keys: string[][]): Promise<unknown> =>
        this.deliver({ on, permit }, () => hands.send(press(keys), permit)),
      async settle(): Promise<void> {
        await activity.settle("requests", permit.signal ?? NEVER);
        permit.signal?.throwIfAborted();
      },
    }));
  }
}
