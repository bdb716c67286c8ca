import { Activity } from "../dom/activity.ts";
import type { DomHost } from "../dom/dom-surface.ts";
import type { DomOptions } from "../dom/dom-tree.ts";
import { FrameAgent } from "../dom/frame-agent.ts";
import { SyntheticHands } from "./synthetic-hands.ts";

/** This document and its frames of the same origin. Nothing here touches the DOM until it is first used. */
export class PageHost implements DomHost {
  readonly hands: SyntheticHands = new SyntheticHands();
  readonly activity: Activity = new Activity((ms, limit) => this.#agent(document).rest(ms, limit));
  readonly #agents = new WeakMap<Document, FrameAgent>();
  readonly #options: DomOptions;
  #documents = 0;

  constructor(options: DomOptions) {
    this.#options = { ...options, seeThrough: true };
  }

  async frames(): Promise<FrameAgent[]> {
    const agents = [this.#agent(document)];
    for (const outer of agents) {
      for (const frame of outer.tree.knownRoots.flatMap((root) => [...root.querySelectorAll("iframe")])) {
        const inner = frame.contentDocument && this.#agent(frame.contentDocument);
        if (inner) agents.push(Object.assign(inner, { owner: { view: outer.id, key: outer.keyOf(frame) } }));
      }
    }
    return agents;
  }

  #agent(document: Document): FrameAgent {
    let agent = this.#agents.get(document);
    if (!agent) {
      agent = new FrameAgent(document, `${this.#documents++}`, this.#options);
      agent.changes.mark();
      this.#agents.set(document, agent);
    }
    return agent;
  }
}
