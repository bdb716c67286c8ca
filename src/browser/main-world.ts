import { onAbort } from "../runtime/clock.ts";
import { Listeners } from "../runtime/events.ts";
import { ignore, type Session } from "./cdp.ts";
import { WORLD } from "./frame/world.ts";
import { Interrupted } from "./interruptions.ts";
import type { Tab } from "./tab.ts";
import type { Tabs } from "./tabs.ts";

type Announce = (type: string, detail: string) => void;

/** From our own world, where the page cannot have changed what these names mean. Says whether it was cancelled. */
async function dispatch(session: Session, uniqueContextId: string, type: string, detail: string): Promise<boolean> {
  const { result } = await session.send("Runtime.callFunctionOn", {
    functionDeclaration: "(type,detail)=>!dispatchEvent(new CustomEvent(type,{detail,cancelable:true}))",
    arguments: [{ value: type }, { value: detail }],
    uniqueContextId,
  });
  return result.value === true;
}

/** A script that runs beside the page's own, before them, in the tabs that we operate; and the ways to and from it. */
export class MainWorld {
  tabs: Tabs | undefined;
  readonly #source: string;
  readonly #followed = new WeakSet<Session>();
  readonly #greeters = new Listeners<(announce: Announce) => void>();
  readonly #bindings = new Map<string, (payload: string) => void>();

  constructor(source: string) {
    this.#source = source;
  }

  follow(session: Session): void {
    if (this.#followed.has(session)) return;
    this.#followed.add(session);
    session.send("Page.addScriptToEvaluateOnNewDocument", { source: this.#source, runImmediately: true }).catch(ignore);
    for (const name of this.#bindings.keys()) session.send("Runtime.addBinding", { name }).catch(ignore);
    session.on("Runtime.bindingCalled", ({ name, payload }) => this.#bindings.get(name)?.(payload));
    session.on("Runtime.executionContextCreated", ({ context }) => {
      for (const greet of context.name === WORLD ? this.#greeters : [])
        greet((type, detail) => dispatch(session, context.uniqueId, type, detail).catch(ignore));
    });
  }

  /**
   * Dispatches an event in every frame of our tabs, as a real device reaches them all, and says whether one in the
   * current tab was cancelled. A tab that is showing a dialog or leaving its page gets it when it can.
   */
  async announce(type: string, detail: string): Promise<boolean> {
    const { current } = this.tabs as Tabs;
    const blocked = current.interruptions.current();
    if (!blocked && !current.documents.top) await current.frames();
    const sendTo = (tab: Tab): Promise<boolean | undefined>[] =>
      tab.documents.live.map(({ session, context }) => dispatch(session, context.uniqueId, type, detail).catch(ignore));
    for (const tab of this.#ours) if (tab !== current) sendTo(tab);
    const answers = Promise.all(sendTo(current));
    if (blocked) throw blocked;
    try {
      // A document that went away as it was told gives no answer, and may well have gone because of it.
      return (await current.interruptions.race(answers, true)).some((cancelled) => cancelled !== false);
    } catch (error) {
      if (error instanceof Interrupted) return true;
      throw error;
    }
  }

  onDocument(greet: (announce: Announce) => void): () => void {
    return this.#greeters.on(greet);
  }

  /** Gives pages a global function that hands its text to `heard`, until `signal`. */
  async bind(name: string, heard: (payload: string) => void, signal: AbortSignal): Promise<void> {
    const tell = (method: "Runtime.addBinding" | "Runtime.removeBinding"): Promise<unknown> =>
      Promise.allSettled(this.#ours.flatMap((tab) => [...tab.sessions]).map((each) => each.send(method, { name })));
    this.#bindings.set(name, heard);
    const added = tell("Runtime.addBinding");
    onAbort(signal, () => this.#bindings.delete(name) && tell("Runtime.removeBinding"));
    await this.tabs?.current.interruptions.race(added, true).catch(ignore);
  }

  get #ours(): Tab[] {
    return this.tabs?.all.filter((tab) => this.#followed.has(tab.session)) ?? [];
  }
}
