import type { Point } from "../elements/geometry.ts";
import { parseChord } from "../language/keys.ts";
import { CommandError } from "../runtime/errors.ts";
import type { Outcome, Permit, RawInput } from "../runtime/surface.ts";
import type { Widget } from "./accessibility.ts";
import type { DesktopView } from "./desktop-view.ts";
import { focusLost, keysOfText } from "./keysyms.ts";
import { contains, showScreens } from "./screens.ts";
import type { WindowSystem } from "./window-system.ts";

/** Apps take far longer over each key than we do, so a long text goes into a field by whole lines, short ones aside. */
const LONG_TEXT = 200;
const LONG_LINE = 20;

/** Once no field had the focus, characters that follow one another are taken to go to none for this long. */
const NO_FIELD_MS = 250;

function isCharacter(event: RawInput): boolean {
  return event.kind === "key" && event.down && /^(.|space)$/u.test(event.key);
}

function whole(notches: number): number {
  return Math.sign(notches) * Math.max(1, Math.round(Math.abs(notches)));
}

/** The presses and releases of a key word such as `c-a`. */
export function chord(word: string): RawInput[] {
  const { modifiers = [], key = word } = parseChord(word) ?? {};
  const keys = [...modifiers, key];
  return [true, false].flatMap((down) =>
    (down ? keys : keys.toReversed()).map((one): RawInput => ({ kind: "key", key: one, down })),
  );
}

/** Checks input and hands it to the window system. The keyboard and the pointer each take one delivery at a time. */
export class Hands {
  readonly #system: WindowSystem;
  readonly #view: DesktopView;
  #keyboard: Promise<unknown> = Promise.resolve();
  #field: Widget | undefined;
  #noFieldAt = -Infinity;

  constructor(system: WindowSystem, view: DesktopView) {
    this.#system = system;
    this.#view = view;
  }

  async input(given: RawInput[], { signal, trailing }: Permit): Promise<Outcome> {
    const events: RawInput[] = [];
    for (const event of given) {
      if (event.kind === "move") events.push({ ...event, ...(await this.#checked(event)) });
      else events.push(event.kind === "wheel" ? { ...event, x: whole(event.x), y: whole(event.y) } : event);
      if (event.kind === "text") keysOfText(event.text);
    }
    if (!trailing) this.#view.probe.changes.mark();
    try {
      if (!events.some(({ kind }) => kind === "key" || kind === "text")) return await this.#deliver(events, signal);
      const done = this.#keyboard.then(() => this.#deliver(events, signal));
      this.#keyboard = done.catch(() => {});
      return await done;
    } finally {
      this.#view.noteInput();
    }
  }

  /** Something may have moved the focus. */
  forgetFocus(): void {
    this.#noFieldAt = -Infinity;
  }

  /** Resolves once no keys are on their way. */
  async idle(): Promise<void> {
    await this.#keyboard;
  }

  async focusIsSecret(): Promise<boolean> {
    // The person's keys are on their way to the app as ours would be, and the question must not overtake them.
    this.#view.noteSent();
    return !!(await this.#focusedField())?.facts.secret;
  }

  #send(events: RawInput[], signal?: AbortSignal): Promise<void> {
    return this.#system.send(events, signal).finally(() => this.#view.noteSent());
  }

  async #checked({ x, y, relative }: Point & { relative?: boolean }): Promise<Point> {
    if (relative) return { x: Math.round(x), y: Math.round(y) };
    const fit = async (fresh: boolean): Promise<Point | undefined> => {
      const screen = (await this.#system.screens(fresh)).find((box) => contains(box, { x, y }));
      return (
        screen && {
          x: Math.min(Math.round(x), screen.x + screen.width - 1),
          y: Math.min(Math.round(y), screen.y + screen.height - 1),
        }
      );
    };
    const point = (await fit(false)) ?? (await fit(true));
    if (point) return point;
    throw new CommandError(
      "failed",
      `${Math.round(x)},${Math.round(y)} is off every screen (${showScreens(await this.#system.screens())})`,
    );
  }

  async #deliver(events: RawInput[], signal?: AbortSignal): Promise<Outcome> {
    // What was queued behind a stop must not be pressed, but what it releases must be.
    if (signal?.aborted) {
      await this.#send(events.filter((event) => "down" in event && !event.down));
      throw signal.reason;
    }
    const at = events.findIndex(({ kind }) => kind === "text");
    const typed = events[at];
    if (typed?.kind !== "text") {
      if (events.some(isCharacter)) return { secret: await this.#pressCharacter(events, signal) };
      if (events.some((event) => "down" in event && event.down)) this.forgetFocus();
      await this.#send(events, signal);
      return {};
    }
    if (at) await this.#send(events.slice(0, at), signal);
    this.forgetFocus();
    const secret = await this.#type(typed.text, signal);
    const rest = events.slice(at + 1);
    return { secret: (rest.length > 0 && (await this.#deliver(rest, signal)).secret) || secret };
  }

  /** Says whether it went into a password field. Where no field has been seen, as in a game, the key goes out first. */
  async #pressCharacter(events: RawInput[], signal?: AbortSignal): Promise<boolean> {
    const known = this.#field && (await this.#focusedField());
    await this.#send(events, signal);
    if (known || performance.now() - this.#noFieldAt < NO_FIELD_MS) return !!known?.facts.secret;
    const field = await this.#focusedField();
    this.#noFieldAt = field ? -Infinity : performance.now();
    return !!field?.facts.secret;
  }

  /** Says whether any of the text went into a password field. */
  async #type(text: string, signal?: AbortSignal): Promise<boolean> {
    const system = this.#system;
    const hard = (part: string): boolean =>
      (text.length >= LONG_TEXT && part.length >= LONG_LINE) || system.hasKeysFor?.(part) === false;
    let field = await this.#focusedField();
    let secret = !!field?.facts.secret;
    const window = this.#view.mirror.front?.window.node;
    // Return and Tab are always keys, since an app may do anything on them.
    const parts = text.split(/([\r\n\t]+)/).filter(Boolean);
    let typed = 0;
    for (const part of parts.some(hard) ? parts : [text]) {
      signal?.throwIfAborted();
      if (typed) field = await this.#focusedField();
      if (typed && this.#view.mirror.front?.window.node !== window) throw focusLost(typed, keysOfText(text).length);
      secret ||= !!field?.facts.secret;
      const inserted = hard(part) && !/[\r\n\t]/.test(part) && (await field?.remote?.insert(part));
      if (!inserted) await this.#send([{ kind: "text", text: part }], signal);
      typed += keysOfText(part).length;
    }
    // A browser reports a move of the focus late, and a Tab in the text may have made one.
    return secret || (!!field && !!(await this.#focusedField())?.facts.secret);
  }

  async #focusedField(): Promise<Widget | undefined> {
    await this.#view.catchUp();
    if (await this.#field?.remote?.hasFocus().catch(() => false)) return this.#field;
    this.#view.noteInput();
    this.#field = await this.#view.reread(() => this.#view.mirror.focused());
    return this.#field;
  }
}
