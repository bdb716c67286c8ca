import type { Message } from "dbus-native";
import type { Box } from "../../elements/geometry.ts";
import type { AppWindow, WindowContent } from "../accessibility.ts";
import { DAEMON, DBus, Unanswered } from "../dbus.ts";
import { Element, ignoreRefusal, type Peer } from "./element.ts";
import { COMPONENT, DIALOGS, POPUPS, ROOT_PATH } from "./protocol.ts";
import { Reading } from "./reading.ts";
import { type Toolkit, toolkitOf } from "./toolkits.ts";

const APPLICATION = "org.a11y.atspi.Application";
/** Toolkits miss a few events, so after this long what is in view is read with none taken on trust. */
const DEEP_MS = 1000;
/** Past this many elements, those that no window holds any longer are dropped. */
const SWEEP_FROM = 20_000;

class AtspiWindow implements AppWindow {
  title: string = "";
  box: Box | undefined;
  kind: AppWindow["kind"] = "window";
  active: boolean = false;
  modal: boolean = false;
  readonly element: Element;
  readonly #owner: App;
  #content: WindowContent;
  #reach = -1;
  #readAt = -Infinity;
  #deepAt = performance.now();

  constructor(owner: App, element: Element) {
    this.#owner = owner;
    this.element = element;
    this.#content = { root: element.widget, partial: false };
  }

  get app(): string {
    return this.#owner.name;
  }

  get pid(): number | undefined {
    return this.#owner.pid;
  }

  get hung(): boolean {
    return this.#owner.hung;
  }

  /** Says whether it is showing. */
  async describe(): Promise<boolean> {
    const { element } = this;
    const [title, box, role = 0] = await Promise.all([
      element.readName(),
      element.readBox(),
      element.readRole(),
      element.readStates(),
    ]);
    const kind = DIALOGS.has(role) ? "dialog" : POPUPS.has(role) ? "popup" : "window";
    Object.assign(this, { title, box, kind, active: element.is("active"), modal: element.is("modal") });
    return element.is("showing");
  }

  async read(reach: number, maxAge: number): Promise<WindowContent> {
    const owner = this.#owner;
    await owner.guard(async () => {
      const known = this.#reach >= 0;
      if (known) await owner.flush();
      const now = performance.now();
      const far = this.#reach >= reach || !this.#content.partial;
      if (far && !this.element.touched && now - this.#readAt < maxAge) return;
      const deep = now - this.#deepAt > DEEP_MS;
      // If the app hangs half way, what it had reported must be read again.
      const deepAt = this.#deepAt;
      this.#deepAt = -Infinity;
      this.#content = await new Reading(reach, deep).of(this.element);
      this.#deepAt = deep || !known ? performance.now() : deepAt;
      this.#reach = reach;
      this.#readAt = performance.now();
    });
    return this.#content;
  }

  async activate(): Promise<boolean> {
    return !!(await this.element.ask<boolean>(COMPONENT, "GrabFocus"));
  }
}

/** One app on the accessibility bus. Calls go over its own socket, which spares the daemon's two hops. */
export class App implements Peer {
  name: string = "";
  pid: number | undefined;
  hung: boolean = false;
  toolkit: Toolkit = toolkitOf();
  readonly #bus: DBus;
  readonly #address: string;
  readonly #changed: () => void;
  readonly #elements = new Map<string, Element>();
  readonly #windows = new Map<Element, AtspiWindow>();
  #direct: DBus | undefined;
  #met = false;
  #showing: AtspiWindow[] = [];
  #stale = true;
  #sweepAt = SWEEP_FROM;

  constructor(bus: DBus, address: string, changed: () => void) {
    this.#bus = bus;
    this.#address = address;
    this.#changed = changed;
  }

  call<T>(path: string, face: string, member: string, signature?: string, body?: unknown[]): Promise<T> {
    return this.#direct
      ? this.#direct.call({ path }, face, member, signature, body)
      : this.#bus.call({ destination: this.#address, path }, face, member, signature, body);
  }

  element(path: string): Element {
    let element = this.#elements.get(path);
    if (!element) {
      element = new Element(this, path);
      this.#elements.set(path, element);
    }
    return element;
  }

  /** Events come by the bus. Once the app has answered there, all that it sent before has been heard. */
  async flush(): Promise<void> {
    await this.#bus
      .call({ destination: this.#address, path: ROOT_PATH }, "org.freedesktop.DBus.Peer", "Ping")
      .catch(ignoreRefusal);
  }

  /** Runs work that needs the app's answers, and notes whether they came. */
  async guard(work: () => Promise<void>): Promise<void> {
    try {
      await work();
      this.hung = false;
    } catch (error) {
      if (!(error instanceof Unanswered)) throw error;
      this.hung = true;
      this.#stale = true;
    }
  }

  /** Says whether the event may be about something that can be seen. */
  hear({ path = "", interface: face = "", member, body = [] }: Message): boolean {
    const element = this.#elements.get(path);
    const [detail, on] = body;
    if (face.endsWith("Window") || path === ROOT_PATH || (element && this.#windows.has(element))) this.#stale = true;
    if (!element) return path === ROOT_PATH || (detail === "showing" && !!on);
    if (detail === "accessible-role") element.role = undefined;
    element.doubt();
    // Browsers tell only the parent that a run of text has changed, and a list only that its choice has.
    if (member === "TextChanged" || member === "VisibleDataChanged")
      for (const child of element.children) child.doubt();
    if (member === "SelectionChanged") element.parent?.doubt();
    return true;
  }

  async windows(fresh: boolean): Promise<AppWindow[]> {
    if (!this.#stale && !fresh) return this.#showing;
    await this.guard(async () => {
      this.#stale = false;
      if (!this.#met) await this.#meet();
      const elements = await this.element(ROOT_PATH).readChildren();
      const windows = elements.map((element) => this.#windows.get(element) ?? new AtspiWindow(this, element));
      this.#windows.clear();
      for (const window of windows) this.#windows.set(window.element, window);
      const showing = await Promise.all(windows.map((window) => window.describe()));
      this.#showing = windows.filter((_window, index) => showing[index]);
      if (this.#elements.size > this.#sweepAt) this.#sweep();
    });
    return this.#showing;
  }

  close(): void {
    this.#direct?.close();
  }

  async #meet(): Promise<void> {
    const root = this.element(ROOT_PATH);
    this.pid ??= await this.#bus
      .call<number>(DAEMON, DAEMON.destination, "GetConnectionUnixProcessID", "s", [this.#address])
      .catch(ignoreRefusal);
    const [name, toolkit, version, socket] = await Promise.all([
      root.readName(),
      root.get<string>(APPLICATION, "ToolkitName"),
      root.get<string>(APPLICATION, "Version"),
      root.ask<string>(APPLICATION, "GetApplicationBusAddress"),
    ]);
    this.name = name;
    this.toolkit = toolkitOf(toolkit, version);
    this.#met = true;
    if (!socket?.startsWith("unix:path=")) return;
    const direct = new DBus(socket);
    direct.onRecover = this.#changed;
    // A sandboxed app's socket is out of reach.
    const reached = await direct.call({ path: ROOT_PATH }, "org.freedesktop.DBus.Peer", "Ping").then(
      () => true,
      () => false,
    );
    if (reached) this.#direct = direct;
    else direct.close();
  }

  #sweep(): void {
    for (const [path, element] of this.#elements) {
      let top = element;
      while (top.parent && (top.parent.children.includes(top) || top.parent.widget.role === "table")) top = top.parent;
      if (!this.#windows.has(top) && path !== ROOT_PATH) this.#elements.delete(path);
    }
    this.#sweepAt = this.#elements.size + SWEEP_FROM;
  }
}
