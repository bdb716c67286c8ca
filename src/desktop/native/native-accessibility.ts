import type { App, Element, Subscription } from "@crowecawcaw/xa11y";
import type { Box } from "../../elements/geometry.ts";
import type { Accessibility, AppWindow, WindowContent } from "../accessibility.ts";
import { explained, loadXa11y } from "./library.ts";
import { NativeWidget } from "./widgets.ts";

/** The most containers that one reading of a window opens. */
const MAX_CONTAINERS = 3000;

class NativeWindow implements AppWindow {
  title: string = "";
  app: string = "";
  pid: number | undefined;
  box: Box | undefined;
  kind: AppWindow["kind"] = "window";
  active: boolean = false;
  modal: boolean = false;
  readonly hung: boolean = false;
  readonly #root = new NativeWidget(() => this.doubt());
  readonly #changed: () => void;
  #element!: Element;
  #seen = "";
  #partial = false;
  #readAt = -Infinity;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  update(app: App, element: Element): this {
    this.#element = element;
    const { name, bounds, role, active, modal } = element;
    const kind = role === "dialog" || role === "alert" ? "dialog" : "window";
    return Object.assign(this, {
      title: name ?? "",
      app: app.name,
      pid: app.pid ?? undefined,
      box: bounds ?? undefined,
      kind,
      active,
      modal,
    });
  }

  doubt(): void {
    this.#readAt = -Infinity;
  }

  async read(_reach: number, maxAge: number): Promise<WindowContent> {
    if (performance.now() - this.#readAt >= maxAge) {
      const budget = { left: MAX_CONTAINERS };
      this.#readAt = performance.now();
      await this.#root.read(this.#element, budget);
      this.#partial = budget.left < 0;
      // These systems leave many changes unreported.
      const seen = JSON.stringify(this.#root, (key, value) => (key === "remote" ? undefined : value));
      if (seen !== this.#seen) this.#changed();
      this.#seen = seen;
    }
    return { root: this.#root, partial: this.#partial };
  }

  activate(): Promise<boolean> {
    return this.#element.activate().then(
      () => true,
      () => false,
    );
  }
}

/** The elements of macOS and Windows apps. `changed` is called for each event of the app in front. */
export async function openNativeAccessibility(changed: () => void): Promise<Accessibility> {
  const xa11y = await loadXa11y();
  const list = (): Promise<App[]> => xa11y.App.list().catch((error) => Promise.reject(explained(error)));
  let known = new Map<string, NativeWindow>();
  let watched: { pid: number | null; subscription: Promise<Subscription | undefined> } | undefined;
  await list();

  const unwatch = async (): Promise<void> => (await watched?.subscription)?.close();
  const watch = async (app: App): Promise<void> => {
    await unwatch();
    watched = { pid: app.pid, subscription: app.subscribe().catch(() => undefined) };
    (await watched.subscription)?.on("event", () => {
      for (const window of known.values()) if (window.pid === app.pid) window.doubt();
      changed();
    });
  };

  return {
    async windows(): Promise<AppWindow[]> {
      const apps = await list();
      const front = apps.find(({ isForeground }) => isForeground);
      if (front && front.pid !== watched?.pid) await watch(front);
      const lists = await Promise.all(apps.map((app) => app.windows().catch(() => [])));
      const now = new Map<string, NativeWindow>();
      apps.forEach((app, index) => {
        for (const element of lists[index]?.filter(({ visible }) => visible) ?? []) {
          let key = `${app.pid} ${element.stableId ?? element.role}`;
          while (now.has(key)) key += "+";
          now.set(key, (known.get(key) ?? new NativeWindow(changed)).update(app, element));
        }
      });
      known = now;
      return [...now.values()];
    },
    close: unwatch,
  };
}
