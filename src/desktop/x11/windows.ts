import x11 from "x11";
import type { SystemWindow } from "../window-system.ts";
import type { Connection } from "./connection.ts";

const ATOMS = [
  "WM_CLASS",
  "WM_NAME",
  "WM_PROTOCOLS",
  "_NET_ACTIVE_WINDOW",
  "_NET_CLIENT_LIST_STACKING",
  "_NET_FRAME_EXTENTS",
  "_NET_REQUEST_FRAME_EXTENTS",
  "_NET_SUPPORTED",
  "_NET_WM_NAME",
  "_NET_WM_PID",
  "_NET_WM_PING",
] as const;
export type Atoms = Record<(typeof ATOMS)[number], number>;

const VIEWABLE = 2;
const FROM_PAGER = 2;
const REVERT_TO_PARENT = 2;
const STRUCTURE = /^(Map|Unmap|Destroy|Configure|Reparent)Notify$/;

export async function internAtoms(x: Connection): Promise<Atoms> {
  return Object.fromEntries(await Promise.all(ATOMS.map(async (name) => [name, await x.atom(name)])));
}

/** The top-level windows, kept until the server reports a change. */
export class Windows {
  readonly #x: Connection;
  readonly #atoms: Atoms;
  #known: SystemWindow[] | undefined;
  #version = 0;
  #managed = false;

  constructor(x: Connection, atoms: Atoms, changed: () => void) {
    this.#x = x;
    this.#atoms = atoms;
    const { PropertyChange, StructureNotify, SubstructureNotify } = x11.eventMask;
    x.client.ChangeWindowAttributes(x.root, { eventMask: PropertyChange | StructureNotify | SubstructureNotify });
    const watched = [atoms.WM_NAME, atoms._NET_WM_NAME, atoms._NET_ACTIVE_WINDOW, atoms._NET_CLIENT_LIST_STACKING];
    x.onEvent(({ name = "", atom = 0 }) => {
      if (name === "PropertyNotify" ? !watched.includes(atom) : !STRUCTURE.test(name)) return;
      this.#known = undefined;
      this.#version++;
      changed();
    });
  }

  async list(): Promise<SystemWindow[]> {
    const x = this.#x;
    const focus = await x.focus();
    // With no window manager, nothing reports a move of the focus.
    if (this.#known && this.#managed) return this.#known;
    const version = this.#version;
    const [clients, [active]] = await Promise.all([
      x.numbers(x.root, this.#atoms._NET_CLIENT_LIST_STACKING),
      x.numbers(x.root, this.#atoms._NET_ACTIVE_WINDOW),
    ]);
    this.#managed = active !== undefined || clients.length > 0;
    const ids = this.#managed
      ? clients
      : (await x.ask<{ children: number[] }>((done) => x.client.QueryTree(x.root, done))).children;
    // A window may close while it is asked about.
    const described = await Promise.all(ids.map((id) => this.#describe(id, active ?? focus).catch(() => undefined)));
    const windows = described.filter((window) => !!window).reverse();
    if (version === this.#version) this.#known = windows;
    return windows;
  }

  async activate(id: number): Promise<void> {
    const { client, root } = this.#x;
    if (this.#managed) client.SendClientMessage(root, id, this.#atoms._NET_ACTIVE_WINDOW, 32, [FROM_PAGER, 0, 0]);
    else {
      client.RaiseWindow(id);
      client.SetInputFocus(id, REVERT_TO_PARENT);
    }
    await this.#x.focus();
  }

  async #describe(id: number, active: number): Promise<SystemWindow | undefined> {
    const x = this.#x;
    const { client } = x;
    const atoms = this.#atoms;
    client.ChangeWindowAttributes(id, { eventMask: x11.eventMask.PropertyChange | x11.eventMask.StructureNotify });
    const [
      { mapState, overrideRedirect },
      { width, height },
      { destX, destY },
      title,
      oldTitle,
      names,
      [pid],
      borders,
    ] = await Promise.all([
      x.ask<{ mapState: number; overrideRedirect: number }>((done) => client.GetWindowAttributes(id, done)),
      x.ask<{ width: number; height: number }>((done) => client.GetGeometry(id, done)),
      x.ask<{ destX: number; destY: number }>((done) => client.TranslateCoordinates(id, x.root, 0, 0, done)),
      x.property(id, atoms._NET_WM_NAME),
      x.property(id, atoms.WM_NAME),
      x.property(id, atoms.WM_CLASS),
      x.numbers(id, atoms._NET_WM_PID),
      x.numbers(id, atoms._NET_FRAME_EXTENTS),
    ]);
    const shown = mapState === VIEWABLE;
    if (!this.#managed && (!shown || overrideRedirect)) return undefined;
    const [left = 0, right = 0, top = 0, bottom = 0] = borders;
    const frame = { x: destX - left, y: destY - top, width: width + left + right, height: height + top + bottom };
    return {
      id,
      title: title.toString() || oldTitle.toString("latin1"),
      app: names.toString("latin1").split("\0")[1] ?? "",
      pid,
      active: id === active,
      ...(shown && { box: { x: destX, y: destY, width, height }, frame }),
    };
  }
}
