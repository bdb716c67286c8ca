import { Activity } from "../dom/activity.ts";
import type { DomHost } from "../dom/dom-surface.ts";
import type { DomOptions } from "../dom/dom-tree.ts";
import { FrameAgent } from "../dom/frame-agent.ts";
import { closest, IGNORED } from "../dom/nodes.ts";
import type { Found, Listing, ListQuery } from "../elements/queries.ts";
import { describeNode } from "../elements/readiness.ts";
import { CONTROLS } from "../elements/roles.ts";
import { CommandError } from "../runtime/errors.ts";
import { SyntheticHands } from "./synthetic-hands.ts";
import { isTagged } from "./tagged.ts";

export interface PageOptions extends Pick<DomOptions, "secretFields"> {
  /** Only controls with a `data-action` are listed and operated. */
  taggedOnly?: boolean;
  /** Show where input goes, unless a run is silent. On for `commandBus`. */
  cursor?: boolean;
  /** Where `run NAME` finds `NAME.script`. Default `/scripts`. */
  scripts?: string;
}

class PageAgent extends FrameAgent {
  override async list(query: ListQuery): Promise<Listing> {
    const { tree } = this;
    const listing = await super.list(query);
    if ((tree.options as PageOptions).taggedOnly) {
      listing.lines = listing.lines.filter(
        ({ key, role }) => !key || !CONTROLS.has(role) || isTagged(tree, this.nodeOf(key) as HTMLElement | undefined),
      );
    }
    return listing;
  }
}

/** This document and its frames of the same origin. Nothing here touches the DOM until it is first used. */
export class PageHost implements DomHost {
  readonly hands: SyntheticHands = new SyntheticHands((element) => this.filling || this.vet(element));
  readonly activity: Activity = new Activity((ms, limit) => this.#agent(document).rest(ms, limit));
  /** Shared with every document's tree, so that a change holds at once. */
  readonly options: PageOptions & DomOptions;
  /** A tagged control is being filled, so its options need no tags of their own. */
  filling: boolean = false;
  readonly #agents = new WeakMap<Document, FrameAgent>();
  #documents = 0;

  constructor(options: PageOptions) {
    this.options = { ...options, seeThrough: true };
  }

  get agents(): FrameAgent[] {
    const agents = [this.#agent(document)];
    for (const outer of agents) {
      for (const frame of outer.tree.knownRoots.flatMap((root) => [...root.querySelectorAll("iframe")])) {
        const inner = frame.contentDocument && !closest(frame, IGNORED) && this.#agent(frame.contentDocument);
        if (inner) agents.push(Object.assign(inner, { owner: { view: outer.id, key: outer.keyOf(frame) } }));
      }
    }
    return agents;
  }

  async frames(): Promise<FrameAgent[]> {
    return this.agents;
  }

  elementOf({ pin, key }: Found): HTMLElement | undefined {
    return this.agents.find(({ id }) => id === pin.view)?.element(key);
  }

  /** Throws if the host's restriction keeps input from this element. */
  vet(element: HTMLElement | undefined): void {
    if (!this.options.taggedOnly || !element) return;
    const { tree } = this.#agent(element.ownerDocument);
    if (!isTagged(tree, element))
      throw new CommandError(
        "refused",
        `${describeNode(tree, element)} has no data-action, and this app allows only controls that have one`,
      );
  }

  #agent(document: Document): FrameAgent {
    let agent = this.#agents.get(document);
    if (!agent) {
      agent = new PageAgent(document, `${this.#documents++}`, this.options);
      agent.changes.mark();
      this.#agents.set(document, agent);
    }
    return agent;
  }
}
