import { setTimeout as sleep } from "node:timers/promises";
import { Probe } from "../elements/probe.ts";
import type { Answer, Line, Listing, ListQuery, Query, View } from "../elements/queries.ts";
import { everyNode, lineage } from "../elements/tree.ts";
import { show } from "../language/strings.ts";
import { CommandError } from "../runtime/errors.ts";
import type { Widget } from "./accessibility.ts";
import { type Desk, type DeskWindow, placing, troubleWith } from "./desk.ts";
import { Mirror, type Reflected } from "./mirror.ts";
import { extentOf } from "./screens.ts";
import { NO_POSITIONS, type WindowSystem } from "./window-system.ts";

/** How many elements are read out of view: for a listing of the screen, and for a search. */
const NEAR = 150;
const FAR = 5000;
/** How old a reading may be, if nothing was reported or sent since: of the window in front, and of the others. */
const FRONT_AGE_MS = 50;
const BEHIND_AGE_MS = 1000;
/** After this many changes with no pause between them, an app is animating, and is read only now and then. */
const RESTLESS = 12;
const RESTLESS_PAUSE_MS = 30;

/** Where no app confirms its input, it has handled it once it has reported nothing for this long. */
const HANDLED_MS = 25;
const HANDLED_LIMIT_MS = 500;

const LARGE_SHARE = 0.2;
const UNLISTED = "the app does not expose what its canvas shows; use ? screen, or a list view if it has one";

/** The window in front alone, or every window. */
type Scope = "front" | "all";

/**
 * The shared probe over a mirror that is refreshed before each question. The window in front is asked first, and the
 * others only if it has no match, as a person would look.
 */
export class DesktopView implements View {
  readonly id: string = "desktop";
  readonly mirror: Mirror = new Mirror();
  readonly probe: Probe<Widget> = new Probe(this.mirror, this.id);
  readonly #system: WindowSystem;
  readonly #desk: Desk;
  /** Why there are no elements at all. */
  readonly #lack: string | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #caughtUp: Promise<void> | undefined = Promise.resolve();
  #inputAt = 0;
  #restless = 0;
  #active: { version: number; window: Promise<DeskWindow | undefined> } | undefined;

  constructor(system: WindowSystem, desk: Desk, lack: string | undefined) {
    this.#system = system;
    this.#desk = desk;
    this.#lack = lack;
  }

  /** Where a window is has been worked out from its size, which is wrong for as long as it is being drawn in. */
  get guessesPositions(): boolean {
    return !this.#system.appsKnowPositions && !this.#system.windows;
  }

  /** What was read before now no longer counts. */
  noteInput(): void {
    this.#inputAt = performance.now();
    this.mirror.forgetMotion();
  }

  noteSent(): void {
    this.#caughtUp = undefined;
    this.noteInput();
  }

  /** Waits for the app to handle the input that was sent. A question to its tree would otherwise overtake that. */
  catchUp(): Promise<void> {
    this.#caughtUp ??= this.#system.drain().then(async (sure) => {
      if (!sure) await this.probe.changes.quiet(HANDLED_MS, HANDLED_LIMIT_MS);
      this.noteInput();
    });
    return this.#caughtUp;
  }

  async ask(query: Query): Promise<Answer> {
    const { probe, mirror } = this;
    if (query.after !== undefined) {
      this.#restless = query.after === probe.changes.version ? 0 : this.#restless + 1;
      if (this.#restless > RESTLESS) await sleep(RESTLESS_PAUSE_MS);
      // Reading is what finds a change that no event told of.
      if (!(await probe.changes.passed(query.after)) && !query.selector) await this.reread(() => {});
    }
    if (!query.selector) return probe.answer(query);
    const { role, name, in: within } = query.selector;
    if (this.#lack && role !== "window" && (name !== "title" || within))
      throw new CommandError("unsupported", this.#lack);
    return this.#inTurn(async () => {
      // A change during the reading must wake the next question.
      probe.changes.listen();
      const { version } = probe.changes;
      const answerIn = async (scope: Scope): Promise<Answer> => {
        await this.#refresh(scope, role === "window" && !query.read && !query.op ? undefined : FAR);
        mirror.wanted = undefined;
        return probe.answer(query);
      };
      let scope: Scope = "front";
      let answer = await answerIn(scope);
      const bare = answer.matches[0] && (query.read || query.op) && this.#isUnread(answer.matches[0].key);
      if ((!answer.matches.length || bare) && mirror.windows.length > 1) {
        scope = "all";
        answer = await answerIn(scope);
      }
      if (mirror.wanted && (await this.bringIntoReach(mirror.wanted))) answer = await answerIn(scope);
      return this.#qualify({ ...answer, version }, query);
    });
  }

  list(query: ListQuery): Promise<Listing> {
    if (this.#lack && !this.#system.windows) throw new CommandError("unsupported", this.#lack);
    return this.#inTurn(async () => {
      const wide = query.all || query.pin || query.words;
      await this.#refresh(wide ? "all" : "front", wide ? FAR : NEAR);
      const listing = await this.probe.list(query);
      const { front, windows } = this.mirror;
      const [first, ...rest] = listing.lines;
      const titled = !query.pin && first?.role === "window" && first.name === listing.title;
      const partial = windows.some(({ contents }) => contents.some((content) => content.partial));
      const notes = [
        ...(this.#lack ? [this.#lack] : (wide ? windows : [front]).map((one) => one && troubleWith(one.window))),
        !query.pin && this.#unlisted(),
        !windows.length && "no window is open",
        partial &&
          (wide ? "more is scrolled out of view than can be read at once" : "more is scrolled out of view; look all"),
      ];
      const lines = (titled ? rest : listing.lines).map((line) =>
        line.key && !this.#placeOf(line.key) ? { ...line, box: undefined } : line,
      );
      return {
        ...listing,
        lines: [...lines, ...notes.flatMap((name): Line[] => (name ? [{ role: "note", name }] : []))],
        left: partial ? { ...listing.left, above: 0, below: 0 } : listing.left,
      };
    });
  }

  /** Reads again the window in front and the one that has this element, and then lets `look` see the mirror. */
  reread<T>(look: () => T, node?: Widget): Promise<T> {
    return this.#inTurn(async () => {
      const inFront = !node || this.mirror.windowOf(node) === this.mirror.front;
      node?.remote?.doubt();
      await this.#refresh(inFront ? "front" : "all", node ? FAR : 0);
      return look();
    });
  }

  /** The window that has the keyboard. It is asked for again only after something has been reported. */
  activeWindow(): Promise<DeskWindow | undefined> {
    const { changes } = this.probe;
    changes.listen();
    const { version } = changes;
    if (this.#active?.version !== version) {
      const window = this.#inTurn(async () => (await this.#desk.windows()).find(({ active }) => active));
      this.#active = { version, window };
    }
    return this.#active.window;
  }

  /** Reads what is in view, of every window or the one in front, and then lets `look` see the mirror. */
  survey<T>(everyWindow: boolean, look: (mirror: Mirror) => T): Promise<T> {
    return this.#inTurn(async () => {
      await this.#refresh(everyWindow ? "all" : "front", NEAR);
      return look(this.mirror);
    });
  }

  /** Asks for a window to be raised and focused. Says whether there is a way to. */
  async activate({ system, own }: DeskWindow): Promise<boolean> {
    this.noteInput();
    if (!system || !this.#system.activate) return !!(await own?.activate());
    await this.#system.activate(system.id);
    return true;
  }

  /** Raises its window, or scrolls to it. Says whether anything was done. */
  async bringIntoReach(node: Widget): Promise<boolean> {
    const { mirror } = this;
    const reflected = mirror.windowOf(node);
    if (!reflected) return false;
    const { window } = reflected;
    const blocked =
      !window.own?.modal && mirror.windows.some((other) => other.window.pid === window.pid && other.window.own?.modal);
    const raised = !blocked && !window.active && (await this.activate(window));
    let holder: Widget | undefined = node;
    while (holder && !holder.remote) holder = holder.role === "row" ? holder.children[0] : mirror.parent(holder);
    const scrolled = !mirror.inView(node) && !!(await holder?.remote?.reveal());
    if (scrolled) this.noteInput();
    return raised || scrolled;
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }

  /** With no `reach`, only the windows themselves are read. */
  async #refresh(scope: Scope, reach: number | undefined): Promise<void> {
    await this.catchUp();
    const [windows, screens] = await Promise.all([this.#desk.windows(), this.#system.screens()]);
    const shown = windows.filter(({ system }) => !system || system.box);
    const [top] = shown;
    // A dialog is raised a moment before it is focused.
    const front =
      top?.own?.kind === "dialog" && shown.some(({ active, pid }) => active && pid === top.pid)
        ? top
        : (shown.find(({ active }) => active) ?? top);
    const reflect = async (window: DeskWindow): Promise<Reflected> => {
      const read = reach !== undefined && window.own && shown.includes(window) && (scope === "all" || window === front);
      const age = window === front ? Math.min(FRONT_AGE_MS, performance.now() - this.#inputAt) : BEHIND_AGE_MS;
      const contents =
        read && window.own ? await Promise.all([window.own, ...window.popups].map((own) => own.read(reach, age))) : [];
      return {
        window,
        contents,
        place: placing(contents[0]?.root.box ?? window.own?.box, window, this.#system, screens),
      };
    };
    const reflected = await Promise.all(windows.map(reflect));
    this.mirror.show(
      reflected,
      reflected.find(({ window }) => window === front),
      extentOf(screens),
    );
  }

  #windowOf(key: number): Reflected | undefined {
    const node = this.probe.nodeOf(key);
    return node && this.mirror.windowOf(node);
  }

  #isUnread(key: number): boolean {
    return this.#windowOf(key)?.contents.length === 0;
  }

  #placeOf(key: number): boolean {
    const node = this.probe.nodeOf(key);
    return !!node && !!this.mirror.windowOf(node)?.place && !lineage(this.mirror, node).some(({ adrift }) => adrift);
  }

  /** What to say if much of the window in front is a canvas, as a file manager's icons or a sheet's cells are. */
  #unlisted(): string | undefined {
    const { mirror } = this;
    const area = (node: Widget): number => (mirror.box(node)?.width ?? 0) * (mirror.box(node)?.height ?? 0);
    const window = mirror.front?.window.node;
    const large = (node: Widget): boolean =>
      node.role === "canvas" && !node.children.length && area(node) > area(window as Widget) * LARGE_SHARE;
    return window && everyNode(mirror, window).some(large) ? UNLISTED : undefined;
  }

  /** Where across a row a person clicks: on its name. File managers take the space beside that for the background. */
  #firstText(key: number): number | undefined {
    const { mirror } = this;
    const text = everyNode(mirror, this.probe.nodeOf(key) as Widget).find(
      (node) => node.role === "txt" && node.name && mirror.inView(node),
    );
    const box = text && mirror.box(text);
    return box && box.x + Math.min(box.width / 2, box.height);
  }

  /** Adds what the probe cannot know: whose window a match is in, and what is wrong with that. */
  #qualify(answer: Answer, { need, explain }: Query): Answer {
    const { front } = this.mirror;
    if (explain && !answer.count) answer.hint = (front && troubleWith(front.window)) ?? answer.hint ?? this.#unlisted();
    for (const match of answer.matches) {
      const reflected = this.#windowOf(match.key);
      if (!reflected) continue;
      const { window } = reflected;
      const place = this.#placeOf(match.key);
      answer.origin = window.app;
      if (need && window.own?.hung) match.blocker = `is in ${show(window.app)}, which is not responding`;
      if (!place && need === "hover") throw unplaced(reflected);
      if (!place) match.point = match.box = undefined;
      else if (match.role === "row" && match.point) match.point.x = this.#firstText(match.key) ?? match.point.x;
    }
    return answer;
  }
}

export function unplaced(window: Reflected | undefined): CommandError {
  const why = window?.place ? "the app does not tell where this is, so it takes only a plain click" : NO_POSITIONS;
  return new CommandError("unsupported", `${why}; use ? screen and m @img`);
}
