import { setTimeout as sleep } from "node:timers/promises";
import x11 from "x11";
import { CommandError } from "../../runtime/errors.ts";
import { HUNG_MS } from "../window-system.ts";
import type { Connection, XEvent } from "./connection.ts";
import type { Atoms } from "./windows.ts";

const INPUT_ONLY = 2;
const POINTER_ROOT = 1;
/** What an app that takes no pings is given to read its keys, before the symbols on them change. */
const GRACE_MS = 60;
const MANAGER_MS = 1000;

/**
 * Finds out that another client has handled the input sent so far. That the server has is not enough: an app looks up
 * a key's symbol only when it gets to the event, and the window manager moves the focus only when it gets to the click.
 */
export class Receipts {
  /** The symbols on keys may be about to change. */
  needsGrace: () => boolean = (): boolean => false;
  readonly #x: Connection;
  readonly #atoms: Atoms;
  readonly #own: number;
  #stamp = 0;
  /** The last focused window, and the one around it that takes pings. */
  #pinged: [focus: number, target: number | undefined] | undefined;
  /** A window whose ping is overdue, so that it need not be waited for again. */
  #hung: number | undefined;

  constructor(x: Connection, atoms: Atoms) {
    this.#x = x;
    this.#atoms = atoms;
    this.#own = x.client.AllocID();
    x.client.CreateWindow(this.#own, x.root, 0, 0, 1, 1, 0, 0, INPUT_ONLY, 0, {
      eventMask: x11.eventMask.PropertyChange,
    });
    x.onEvent((event) => {
      if (this.#hung && (this.#isPong(event, this.#hung) || this.#isGone(event, this.#hung))) this.#hung = undefined;
    });
  }

  /** A window manager answers a question about frames in its turn, after the clicks and keys that it grabbed. */
  async fromManager(): Promise<void> {
    const { _NET_SUPPORTED, _NET_REQUEST_FRAME_EXTENTS: question } = this.#atoms;
    const x = this.#x;
    if (!(await x.numbers(x.root, _NET_SUPPORTED)).includes(question)) return;
    x.client.SendClientMessage(x.root, this.#own, question, 32, []);
    await x.event(({ name, wid }) => name === "PropertyNotify" && wid === this.#own, MANAGER_MS);
  }

  /** Throws if the app that has this window is hung. */
  async fromApp(focus: number, signal?: AbortSignal): Promise<void> {
    const x = this.#x;
    if (this.#pinged?.[0] !== focus) this.#pinged = [focus, await this.#pingTarget(focus).catch(() => undefined)];
    const [, target] = this.#pinged;
    if (!target) {
      await x.focus();
      if (this.needsGrace()) await sleep(GRACE_MS);
      return;
    }
    if (this.#hung !== target) {
      const stamp = ++this.#stamp;
      const { WM_PROTOCOLS, _NET_WM_PING } = this.#atoms;
      const answered = (event: XEvent): boolean =>
        (this.#isPong(event, target) && event.data?.[1] === stamp) || this.#isGone(event, target);
      const waited = x.event(answered, HUNG_MS, signal);
      const sent = x.ask((done) =>
        x.client.SendClientMessage(target, target, WM_PROTOCOLS, 32, [_NET_WM_PING, stamp, target], 0, done),
      );
      // A window that is already gone refuses the ping, and has nothing left to handle.
      if (
        await Promise.race([
          waited,
          sent.then(
            () => waited,
            () => true,
          ),
        ])
      )
        return;
      signal?.throwIfAborted();
      this.#hung = target;
    }
    throw new CommandError(
      "failed",
      "the focused window is not responding; it gets the input that was sent if it recovers",
    );
  }

  #isPong({ name, data = [] }: XEvent, window: number): boolean {
    return name === "ClientMessage" && data[0] === this.#atoms._NET_WM_PING && data[2] === window;
  }

  #isGone({ name, wid }: XEvent, window: number): boolean {
    return (name === "DestroyNotify" || name === "UnmapNotify") && wid === window;
  }

  async #pingTarget(focus: number): Promise<number | undefined> {
    const x = this.#x;
    for (let window = focus; window > POINTER_ROOT && window !== x.root; ) {
      if ((await x.numbers(window, this.#atoms.WM_PROTOCOLS)).includes(this.#atoms._NET_WM_PING)) {
        const { PropertyChange, StructureNotify } = x11.eventMask;
        x.client.ChangeWindowAttributes(window, { eventMask: PropertyChange | StructureNotify });
        return window;
      }
      window = (await x.ask<{ parent: number }>((done) => x.client.QueryTree(window, done))).parent;
    }
    return undefined;
  }
}
