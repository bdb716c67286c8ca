import { ignore, type Session } from "./cdp.ts";
import { REPORT_BINDING, WORLD } from "./frame/world.ts";
import type { Interruptions } from "./interruptions.ts";
import { RemoteFrame } from "./remote-frame.ts";

/** The live documents of one tab, across the processes that its frames run in. */
export class Documents {
  readonly #byFrame = new Map<string, RemoteFrame>();
  readonly #parents = new Map<string, string>();
  readonly #top: string;
  readonly #interruptions: Interruptions;
  #arrived: (() => void)[] = [];

  constructor(topFrameId: string, interruptions: Interruptions) {
    this.#top = topFrameId;
    this.#interruptions = interruptions;
  }

  get top(): RemoteFrame | undefined {
    return this.#byFrame.get(this.#top);
  }

  get live(): RemoteFrame[] {
    return [...this.#byFrame.values()];
  }

  noteParent(frameId: string, parentId: string | undefined): void {
    if (parentId) this.#parents.set(frameId, parentId);
  }

  /** Follows the documents that a session reports. */
  follow(session: Session): void {
    session.on("Page.frameAttached", ({ frameId, parentFrameId }) => this.noteParent(frameId, parentFrameId));
    session.on("Page.frameNavigated", ({ frame }) => this.noteParent(frame.id, frame.parentId));
    session.on("Page.frameDetached", ({ frameId, reason }) => reason === "remove" && this.#parents.delete(frameId));
    session.on("Runtime.executionContextCreated", ({ context }) => {
      const frameId = context.auxData?.frameId;
      if (context.name !== WORLD || !frameId) return;
      this.#byFrame.set(frameId, new RemoteFrame(session, frameId, context, this.#interruptions));
      for (const wake of this.#arrived.splice(0)) wake();
    });
    session.on("Runtime.executionContextDestroyed", ({ executionContextUniqueId: id }) =>
      this.drop((frame) => frame.context.uniqueId === id),
    );
    session.on("Runtime.executionContextsCleared", () => this.drop((frame) => frame.session === session));
    session.on("Runtime.bindingCalled", ({ name, payload, executionContextId }) => {
      for (const frame of name === REPORT_BINDING ? this.#byFrame.values() : []) {
        if (frame.session === session && frame.context.id === executionContextId) frame.verdict = JSON.parse(payload);
      }
    });
  }

  leave(): Promise<unknown> {
    return Promise.allSettled([...this.#byFrame.values()].map((frame) => frame.call("leave", [])));
  }

  drop(gone: (frame: RemoteFrame) => boolean): void {
    for (const [frameId, frame] of this.#byFrame) if (gone(frame)) this.#byFrame.delete(frameId);
  }

  /** The top document, waited for if the tab is between two, and then each frame after the one that holds it. */
  async all(): Promise<RemoteFrame[]> {
    const blocked = this.#interruptions.current();
    if (blocked) throw blocked;
    while (!this.top) await this.#interruptions.race(new Promise<void>((wake) => this.#arrived.push(wake)));
    const frames = [this.top];
    for (const outer of this.#byFrame.size > 1 ? frames : []) {
      const inner = [...this.#byFrame.values()].filter((frame) => this.#parents.get(frame.frameId) === outer.frameId);
      const owners = inner.map(async (frame) => {
        frame.owner ??= await outer.ownerOf(frame.frameId).catch(ignore);
      });
      await this.#interruptions.race(Promise.all(owners));
      frames.push(...inner.filter((frame) => frame.owner));
    }
    return frames;
  }
}
