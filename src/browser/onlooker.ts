import { placeViews, toSurface } from "../elements/frames.ts";
import { onAbort } from "../runtime/clock.ts";
import { Listeners } from "../runtime/events.ts";
import type { Observer } from "../senses/sources/person.ts";
import { ignore, type Session } from "./cdp.ts";
import type { Deeds } from "./frame/person-watch.ts";
import { PERSON_BINDING, WORLD } from "./frame/world.ts";
import type { RemoteFrame } from "./remote-frame.ts";
import type { Tab } from "./tab.ts";
import type { Tabs } from "./tabs.ts";

/** What a person does in the current tab of a browser that they share. No document listens until a sensor is on. */
export class Onlooker {
  readonly #tabs: () => Tabs;
  readonly #listeners: { [Kind in keyof Deeds]: Listeners<(deed: Deeds[Kind]) => void> } = {
    keys: new Listeners(),
    pointer: new Listeners(),
  };
  #told: Promise<unknown> = Promise.resolve();

  constructor(tabs: () => Tabs) {
    this.#tabs = tabs;
  }

  follow(tab: Tab, session: Session): Promise<void> {
    const frameOf = (id: number): RemoteFrame | undefined =>
      tab.documents.live.find((frame) => frame.session === session && frame.context.id === id);
    session.on(
      "Runtime.executionContextCreated",
      ({ context }) => this.#kinds.length && this.#arm(frameOf(context.id)),
    );
    session.on("Runtime.bindingCalled", ({ name, payload, executionContextId }) => {
      const frame = name === PERSON_BINDING && tab === this.#tabs().current && frameOf(executionContextId);
      if (!frame) return;
      const top = frame === tab.documents.top;
      this.#told = this.#told.then(() => this.#tell(JSON.parse(payload), top ? undefined : frame, tab)).catch(ignore);
    });
    return session.send("Runtime.addBinding", { name: PERSON_BINDING, executionContextName: WORLD });
  }

  observer<Kind extends keyof Deeds>(kind: Kind): Observer<Deeds[Kind]> {
    return async (tell, signal): Promise<void> => {
      const armAll = (): Promise<unknown> => {
        const { all, current } = this.#tabs();
        // A tab in the background may be frozen, and is not waited for.
        const armed = all.map((tab) => Promise.all(tab.documents.live.map((frame) => this.#arm(frame))));
        return armed[all.indexOf(current)] as Promise<unknown>;
      };
      const off = this.#listeners[kind].on(tell);
      onAbort(signal, () => {
        off();
        if (this.#tabs().all.length) void armAll();
      });
      await armAll();
    };
  }

  get #kinds(): (keyof Deeds)[] {
    return (["keys", "pointer"] as const).filter((kind) => this.#listeners[kind].size);
  }

  async #arm(frame: RemoteFrame | undefined): Promise<void> {
    await frame?.call("watchPerson", [this.#kinds]).catch(ignore);
  }

  /** A frame that is hidden or ignored tells nothing, and the others' positions are moved into the tab's. */
  async #tell({ keys, pointer }: Partial<Deeds>, inner: RemoteFrame | undefined, tab: Tab): Promise<void> {
    const frame = inner && (await placeViews(await tab.frames())).find(({ view }) => view === inner);
    if (inner && !frame) return;
    for (const listener of keys ? this.#listeners.keys : []) listener(keys as Deeds["keys"]);
    if (!pointer) return;
    const { x, y } = frame ? toSurface(frame, { ...pointer, width: 0, height: 0 }) : pointer;
    for (const listener of this.#listeners.pointer) listener({ ...pointer, x, y });
  }
}
