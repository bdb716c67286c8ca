import type { Protocol } from "devtools-protocol";
import { ignore, type Session } from "./cdp.ts";

const PRESSES = /^(click|dblclick|mousedown|pointerdown)$/;
/** Roots inside roots are found one level at a time. */
const MAX_DEPTH = 8;
/** Each costs a call, so on a page with more of them each look finds further ones. */
const MAX_NEW_HANDLERS = 1000;
const OBJECTS = "clx-discovery";

interface Serialized {
  value?: { backendNodeId?: number; mode?: string; shadowRoot?: Serialized };
}

/** Finds what a document's isolated world cannot see for itself, and shows it to it. */
export class Discovery {
  readonly #session: Session;
  readonly #context: { id: number; uniqueId: string };
  readonly #handlers = new Set<number>();
  #document: Promise<string | undefined> | undefined;

  constructor(session: Session, context: { id: number; uniqueId: string }) {
    this.#session = session;
    this.#context = context;
  }

  /** Says whether it found anything new. */
  async closedRoots(depth: number = MAX_DEPTH): Promise<boolean> {
    const { result } = await this.#evaluate("clxAgent.suspects()", {
      objectGroup: OBJECTS,
      serializationOptions: {
        serialization: "deep",
        additionalParameters: { includeShadowTree: "all", maxNodeDepth: 0 },
      },
    });
    const roots = ((result.deepSerializedValue?.value ?? []) as Serialized[]).flatMap(({ value }) => {
      const { mode, backendNodeId } = value?.shadowRoot?.value ?? {};
      return mode === "closed" && backendNodeId ? [backendNodeId] : [];
    });
    await this.#show(roots);
    if (roots.length && depth) await this.closedRoots(depth - 1);
    return roots.length > 0;
  }

  /** Elements that listen for a press. Says whether it found new ones. */
  async handlers(): Promise<boolean> {
    this.#document ??= this.#body();
    const objectId = await this.#document;
    if (!objectId) this.#document = undefined;
    const { listeners = [] } = objectId
      ? await this.#session.send("DOMDebugger.getEventListeners", { objectId, depth: -1, pierce: true })
      : {};
    const nodes = listeners.flatMap(({ type, backendNodeId: id }) =>
      PRESSES.test(type) && id && !this.#handlers.has(id) ? [id] : [],
    );
    const fresh = [...new Set(nodes)].slice(0, MAX_NEW_HANDLERS);
    for (const id of fresh) this.#handlers.add(id);
    await this.#show(fresh);
    return fresh.length > 0;
  }

  /** As the page's own world has it. Listeners asked for through an isolated world crash Chromium, some time later. */
  async #body(): Promise<string | undefined> {
    const { objectId } = (await this.#evaluate("document.body")).result;
    if (!objectId) return undefined;
    const { backendNodeId } = (await this.#session.send("DOM.describeNode", { objectId })).node;
    return (await this.#session.send("DOM.resolveNode", { backendNodeId })).object.objectId;
  }

  #evaluate(
    expression: string,
    more?: Partial<Protocol.Runtime.EvaluateRequest>,
  ): Promise<Protocol.Runtime.EvaluateResponse> {
    return this.#session.send("Runtime.evaluate", { expression, uniqueContextId: this.#context.uniqueId, ...more });
  }

  async #show(backendNodeIds: number[]): Promise<void> {
    const session = this.#session;
    const executionContextId = this.#context.id;
    const objectGroup = `${OBJECTS}-${backendNodeIds[0]}`;
    const resolved = await Promise.all(
      backendNodeIds.map((backendNodeId) =>
        session.send("DOM.resolveNode", { backendNodeId, executionContextId, objectGroup }).catch(ignore),
      ),
    );
    const nodes = resolved.flatMap((node) => (node?.object.objectId ? [{ objectId: node.object.objectId }] : []));
    if (!nodes.length) return;
    const functionDeclaration = "(...parts)=>clxAgent.showParts(parts)";
    await session.send("Runtime.callFunctionOn", { functionDeclaration, executionContextId, arguments: nodes });
    for (const group of [objectGroup, OBJECTS])
      session.send("Runtime.releaseObjectGroup", { objectGroup: group }).catch(ignore);
  }
}
