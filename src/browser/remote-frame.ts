import type { Survey } from "../dom/choices.ts";
import type { Arming, Deed, FrameLink, Performed } from "../dom/frame-agent.ts";
import type { Verdict } from "../dom/guard.ts";
import type { Answer, Listing, ListQuery, Pin, Query } from "../elements/queries.ts";
import { CommandError } from "../runtime/errors.ts";
import { ignore, ProtocolError, type Session } from "./cdp.ts";
import { Discovery } from "./discovery.ts";
import type { ArmedAnswer, BrowserAgent } from "./frame/browser-agent.ts";
import { Interrupted, type Interruptions } from "./interruptions.ts";

let documents = 0;

/** One document of a tab, reached through its isolated world. */
export class RemoteFrame implements FrameLink {
  readonly id: string = `${documents++}`;
  readonly session: Session;
  readonly frameId: string;
  readonly context: { id: number; uniqueId: string };
  owner?: Pin;
  /** What its guard is up for since the last answer, with no input sent yet. */
  armed?: { expects: Arming["expects"]; on?: number };
  /** How many questions are on their way that may arm the guard for something else. */
  arming: number = 0;
  /** The guard's latest word. It is pushed, since a click that navigates leaves nobody to ask. */
  verdict: Verdict = {};
  readonly #interruptions: Interruptions;
  readonly #discovery: Discovery;
  #examined = false;
  #glances: { queries: Query[]; answers: Promise<Answer[]> } | undefined;

  constructor(
    session: Session,
    frameId: string,
    context: { id: number; uniqueId: string },
    interruptions: Interruptions,
  ) {
    this.session = session;
    this.frameId = frameId;
    this.context = context;
    this.#interruptions = interruptions;
    this.#discovery = new Discovery(session, context);
  }

  async ask(query: Query): Promise<Answer> {
    if (query.glance) return this.#glance(query);
    // The guard may be up from here on, even if the answer is lost.
    if (query.acting) this.armed = { expects: undefined };
    const arming = Number(!!query.acting);
    this.arming += arming;
    const answer = await this.call<ArmedAnswer>("ask", [query]).finally(() => {
      this.arming -= arming;
    });
    if (answer.unexamined && (await this.#discover(answer.unexamined === "handlers")))
      return this.ask({ ...query, after: undefined });
    if (answer.armed && this.armed) this.armed = { expects: answer.armed, on: answer.matches[0]?.key };
    return answer;
  }

  /** The glances at a form's fields are asked together, so they travel together. */
  async #glance(query: Query): Promise<Answer> {
    if (!this.#glances) {
      const queries: Query[] = [];
      const gathered = new Promise((resolve) => process.nextTick(resolve));
      const answers = gathered.then(() => {
        this.#glances = undefined;
        return this.call<Answer[]>("answerAll", [queries]);
      });
      this.#glances = { queries, answers };
    }
    const { queries, answers } = this.#glances;
    const index = queries.push(query) - 1;
    return (await answers)[index] as Answer;
  }

  async list(query: ListQuery): Promise<Listing> {
    await this.#discover(true);
    return this.call("list", [query]);
  }

  /** Searches for closed shadow roots, unless that has been done. */
  examined(): Promise<boolean> | undefined {
    return this.#examined ? undefined : this.#discover(false);
  }

  /** Says whether the document now sees more. */
  async #discover(handlers: boolean): Promise<boolean> {
    this.#examined = true;
    const found = Promise.all([this.#discovery.closedRoots(), handlers && this.#discovery.handlers()]);
    return (await this.#interruptions.race(found)).includes(true);
  }

  survey(key: number, label: string, seek?: boolean): Promise<Survey> {
    return this.call("survey", [key, label, seek]);
  }

  /** A document that has gone has nothing to undo. */
  recheck(): Promise<void> {
    return this.call<void>("recheck", [], true).catch((error) =>
      error instanceof ProtocolError || error instanceof Interrupted ? undefined : Promise.reject(error),
    );
  }

  async begin(arming: Arming): Promise<void> {
    this.verdict = {};
    // A frame that is on its way out takes no input, and the action is not about it.
    await this.call("begin", [arming]).catch((error) =>
      error instanceof ProtocolError && this.owner && !arming.on ? undefined : Promise.reject(error),
    );
  }

  /** Its answer also shows that every event which the input set off in the page has reached us. */
  async end(typed?: string): Promise<Verdict> {
    this.armed = undefined;
    try {
      return await this.call<Verdict>("end", typed === undefined ? [] : [typed], true);
    } catch (error) {
      if (!(error instanceof ProtocolError || error instanceof Interrupted)) throw error;
      const unread = typed !== undefined && { note: "the page moved on before the field could be read back" };
      return { ...this.verdict, ...unread };
    } finally {
      this.verdict = {};
    }
  }

  /** A choice or a submission may open a dialog or leave the page, and has then been made. */
  perform(key: number, action: Deed): Promise<Performed> {
    return this.call<Performed>("perform", [key, action]).catch((error) =>
      error instanceof Interrupted ? {} : Promise.reject(error),
    );
  }

  rest(ms: number, limit: number): Promise<void> {
    return this.call<void>("rest", [ms, limit]).catch(ignore);
  }

  /** The protocol's handle on an element of this document. */
  async objectOf(key: number): Promise<string | undefined> {
    const expression = `clxAgent.element(${key})`;
    const { result } = await this.session.send("Runtime.evaluate", {
      expression,
      uniqueContextId: this.context.uniqueId,
    });
    return result.objectId;
  }

  /** Finds the element of this document that holds a frame. */
  async ownerOf(frameId: string): Promise<Pin> {
    const { backendNodeId } = await this.session.send("DOM.getFrameOwner", { frameId });
    const { object } = await this.session.send("DOM.resolveNode", {
      backendNodeId,
      executionContextId: this.context.id,
    });
    const { objectId = "" } = object;
    const { result } = await this.session.send("Runtime.callFunctionOn", {
      objectId,
      functionDeclaration: "function(){return clxAgent.keyOf(this)}",
    });
    this.session.send("Runtime.releaseObject", { objectId }).catch(ignore);
    return { view: this.id, key: result.value };
  }

  /** With `unlessLeaving`, it gives up when a navigation starts, since the browser then holds calls until that ends. */
  async call<T>(method: keyof BrowserAgent, args: unknown[], unlessLeaving: boolean = false): Promise<T> {
    const sent = this.session.send("Runtime.callFunctionOn", {
      functionDeclaration: "json=>clx(json)",
      uniqueContextId: this.context.uniqueId,
      arguments: [{ value: JSON.stringify([this.id, !!this.owner, method, ...args]) }],
      awaitPromise: true,
    });
    const { result, exceptionDetails } = await this.#interruptions.race(sent, unlessLeaving);
    if (exceptionDetails) throw new ProtocolError(exceptionDetails.exception?.description ?? exceptionDetails.text);
    const { value, error } = JSON.parse(result.value) as { value: T; error?: string };
    if (error !== undefined) throw new CommandError("failed", error);
    return value;
  }
}
