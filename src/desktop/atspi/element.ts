import type { Box } from "../../elements/geometry.ts";
import type { Widget } from "../accessibility.ts";
import { PROPERTIES, Unanswered } from "../dbus.ts";
import {
  ACCESSIBLE,
  adding,
  COMPONENT,
  has,
  NULL_PATH,
  type Reference,
  ROLE_NAMES,
  SCREEN_COORDINATES,
  type State,
  type States,
  WINDOW_COORDINATES,
} from "./protocol.ts";
import { gtk4Name, type Toolkit } from "./toolkits.ts";

/** Toolkits give the least integer for a position that they do not know. */
const NOWHERE = -1e9;

interface Properties {
  Name?: string;
  Description?: string;
  ChildCount?: number;
  AccessibleId?: string;
}
/** Not the id, which in the toolkits that are asked for each of these is a long path of class names. */
const PROPERTY_NAMES = ["Name", "Description", "ChildCount"];

/** What an element needs of its app. */
export interface Peer {
  toolkit: Toolkit;
  call<T>(path: string, face: string, member: string, signature?: string, body?: unknown[]): Promise<T>;
  /** The one object for this path. */
  element(path: string): Element;
}

/** Makes a refusal into no answer: an element may lack the interface, or have gone. A hang stays an error. */
export function ignoreRefusal(error: unknown): undefined {
  if (error instanceof Unanswered) throw error;
  return undefined;
}

/** One accessible object, and what was last read of it. */
export class Element {
  readonly peer: Peer;
  readonly path: string;
  readonly widget: Widget = { role: "", name: "", facts: {}, layout: { flow: "block" }, children: [] };
  parent: Element | undefined;
  children: Element[] = [];
  /** AT-SPI's role. Absent until it has been read. */
  role: number | undefined;
  states: States = [0, 0];
  name: string = "";
  description: string = "";
  /** In GTK 4, where it has no name. */
  className: string | undefined;
  childCount: number = 0;
  /** What its role calls for besides: see details.ts. */
  details: Details = {};
  /** Its name, value or children may have changed. */
  dirty: boolean = true;
  /** That holds for it or for something inside it. */
  touched: boolean = true;
  /** How many elements it stood for when it was last read out of view. */
  weight: number = 0;
  /** The widgets that we make up for it, by what they stand for. */
  #made: Map<unknown, Widget> | undefined;

  constructor(peer: Peer, path: string) {
    this.peer = peer;
    this.path = path;
  }

  is(state: State): boolean {
    return has(this.states, state);
  }

  /** GTK 4's menu button is a shell around the real button and its popover. */
  get wrapsButton(): boolean {
    return (
      this.peer.toolkit.gtk4 &&
      ROLE_NAMES.get(this.role ?? 0) === "btn" &&
      !this.is("focusable") &&
      (this.is("expandable") || this.className === "GtkMenuButton")
    );
  }

  doubt(): void {
    this.dirty = true;
    for (let around: Element | undefined = this; around; around = around.parent) around.touched = true;
  }

  /** A widget with no accessible object of its own, which is the same one each time. */
  made(key: unknown, fields: Partial<Widget>): Widget {
    this.#made ??= new Map();
    const widget = this.#made.get(key) ?? { role: "", name: "", facts: {}, layout: { flow: "block" }, children: [] };
    this.#made.set(key, widget);
    return Object.assign(widget, fields);
  }

  call<T>(face: string, member: string, signature?: string, body?: unknown[]): Promise<T> {
    return this.peer.call(this.path, face, member, signature, body);
  }

  /** As `call`, with nothing for a refusal. */
  ask<T>(face: string, member: string, signature?: string, body?: unknown[]): Promise<T | undefined> {
    return this.call<T>(face, member, signature, body).catch(ignoreRefusal);
  }

  get<T>(face: string, property: string): Promise<T | undefined> {
    return this.ask(PROPERTIES, "Get", "ss", [face, property]);
  }

  async readStates(): Promise<States> {
    this.states = (await this.ask<States>(ACCESSIBLE, "GetState")) ?? [0, 0];
    if (this.peer.toolkit.gtk4 && this.parent && this.is("visible")) this.states = adding(this.states, "showing");
    return this.states;
  }

  async readBox(): Promise<Box | undefined> {
    const frame = this.peer.toolkit.gtk4 ? WINDOW_COORDINATES : SCREEN_COORDINATES;
    const [x = NOWHERE, y = NOWHERE, width = 0, height = 0] =
      (await this.ask<number[]>(COMPONENT, "GetExtents", "u", [frame])) ?? [];
    return x > NOWHERE && y > NOWHERE ? { x, y, width, height } : undefined;
  }

  async readName(): Promise<string> {
    return this.#tidied(await this.get<string>(ACCESSIBLE, "Name"));
  }

  async readProperties(): Promise<void> {
    const each = async (): Promise<Properties> =>
      Object.fromEntries(await Promise.all(PROPERTY_NAMES.map(async (key) => [key, await this.get(ACCESSIBLE, key)])));
    const properties = await (this.peer.toolkit.getsAll
      ? this.ask<Properties>(PROPERTIES, "GetAll", "s", [ACCESSIBLE])
      : each());
    this.name = this.#tidied(properties?.Name);
    this.className = this.name ? undefined : properties?.Name;
    this.description = properties?.Description ?? "";
    this.childCount = properties?.ChildCount ?? 0;
    this.widget.id = properties?.AccessibleId || undefined;
  }

  #tidied(name: string = ""): string {
    return this.peer.toolkit.gtk4 ? gtk4Name(name) : name;
  }

  async readRole(): Promise<number | undefined> {
    this.role ??= await this.ask<number>(ACCESSIBLE, "GetRole");
    return this.role;
  }

  async readChildren(): Promise<Element[]> {
    return ((await this.ask<Reference[]>(ACCESSIBLE, "GetChildren")) ?? []).flatMap(
      (child) => this.resolve(child) ?? [],
    );
  }

  resolve(reference: Reference | undefined): Element | undefined {
    return reference && reference[1] !== NULL_PATH ? this.peer.element(reference[1]) : undefined;
  }
}

export interface Details {
  text?: string;
  /** The element whose text names it. */
  label?: Element;
  placeholder?: string;
  number?: number;
  options?: { element: Element; label: string }[];
  chosen?: string;
  /** A table cell that is a check box. */
  toggles?: boolean;
  url?: string;
  /** ARIA's role, where AT-SPI has none as exact. */
  aria?: string;
}
