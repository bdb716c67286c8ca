import type { AgentMessage } from "../agent/conversation.ts";
import { runLoop } from "../agent/loop.ts";
import type { StreamModel } from "../agent/model.ts";
import type { AgentEvent } from "../agent/options.ts";
import { pagePrompt } from "../agent/page-prompt.ts";
import { estimateTokens } from "../agent/tokens.ts";
import { closest, IGNORED } from "../dom/nodes.ts";
import type { PageBus } from "../page/page-bus.ts";
import { unlessAborted } from "../runtime/clock.ts";
import { messageOf } from "../runtime/errors.ts";
import { Listeners } from "../runtime/events.ts";
import { chatOnly } from "./chat-only.ts";
import { leaveHandover, personMoved, takeHandover } from "./handover.ts";
import { type ChatMessage, ended, type Part, withAnswer, withEvent, withSkipped } from "./transcript.ts";

export interface AssistantState {
  messages: ChatMessage[];
  busy: boolean;
  /** Whether the model may see and operate the page. */
  uiControl: boolean;
  /** Whether the floating panel shows. */
  open: boolean;
  /** The tokens in the last request and its reply. */
  used: number;
}

export interface SessionOptions {
  model(signal: AbortSignal): Promise<StreamModel>;
  preface?: string;
  contextTokens: number;
  responseTokens: number;
  maxTurns: number;
}

export const INITIAL: AssistantState = { messages: [], busy: false, uiControl: true, open: false, used: 0 };
/** For this long after an action, a change of page is taken to be its doing. */
const OUR_DOING_MS = 5000;
const GO_ON = "A new page has loaded, so only the statements above ran. Go on with my task; do not repeat them.";

/** One conversation. It lives outside React, so that no change of route can end it. */
export class Session {
  state: AssistantState = INITIAL;
  /** Set by the provider before anything can be sent. */
  declare options: SessionOptions;
  readonly #bus: PageBus;
  readonly #listeners = new Listeners<() => void>();
  #history: AgentMessage[] = [];
  #running: { stop: AbortController; task: string; turnsLeft: number; ran: string[] } | undefined;
  #actedAt = -Infinity;
  #owner: object | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(bus: PageBus) {
    this.#bus = bus;
  }

  readonly subscribe = (listener: () => void): (() => void) => this.#listeners.on(listener);

  /** Resolves when the task has ended, however it did. While one is running, it does nothing. */
  readonly send = async (text: string): Promise<void> => {
    const task = text.trim();
    if (!task || this.state.busy) return;
    const asked: ChatMessage = { role: "user", parts: [{ kind: "text", text: task }] };
    this.#set({ messages: [...this.state.messages, asked, { role: "assistant", parts: [] }] });
    await this.#work(task, this.options.maxTurns);
  };

  readonly stop = (): void => this.#running?.stop.abort(new Error("stopped"));

  readonly clear = (): void => {
    this.stop();
    this.#running = undefined;
    this.#history = [];
    this.#set({ messages: [], busy: false, used: 0 });
  };

  readonly setOpen = (open: boolean): void => this.#set({ open });

  readonly setUiControl = (uiControl: boolean): void => {
    if (!uiControl && this.state.uiControl) this.stop();
    this.#set({ uiControl });
  };

  /**
   * A provider has mounted. The conversation passes to another provider, or outlasts this one, only just after an
   * action of the assistant's: otherwise the next person to sign in could read it.
   */
  attach(owner: object): () => void {
    if (this.#owner && this.#owner !== owner && !this.#justActed) this.clear();
    this.#owner = owner;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#resume());
    const attached = new AbortController();
    const listening = { capture: true, signal: attached.signal };
    addEventListener("pagehide", this.#leave, listening);
    addEventListener("pointerdown", this.#noteInput, listening);
    addEventListener("keydown", this.#noteInput, listening);
    return (): void => {
      attached.abort();
      clearTimeout(this.#timer);
      this.#timer = setTimeout(this.clear, this.#justActed ? OUR_DOING_MS : 0);
    };
  }

  get #justActed(): boolean {
    return performance.now() - this.#actedAt < OUR_DOING_MS;
  }

  /** What follows the person's own input to the app, such as signing out, is their doing. */
  readonly #noteInput = (event: Event): void => {
    if (event.isTrusted && !closest(event.composedPath()[0] as Node, IGNORED)) this.#actedAt = -Infinity;
  };

  readonly #leave = (): void => {
    const running = this.#running;
    if (!this.#justActed) return;
    const history = [...this.#history];
    if (running) {
      const content = `\`\`\`action\n${running.ran.join("\n")}\n\`\`\``;
      history.push({ role: "user", content: running.task }, { role: "assistant", content });
    }
    leaveHandover({
      messages: this.state.messages,
      history,
      turnsLeft: running?.turnsLeft,
      caused: this.#bus.surface.navigating,
    });
    // The browser may keep this page, and bring it back.
    this.stop();
  };

  #resume(): void {
    const handover = takeHandover();
    if (!handover || this.state.messages.length) return;
    const { messages, history, turnsLeft } = handover;
    const moved = personMoved(handover);
    this.#history = history;
    this.#set({ messages, open: true });
    // A navigate cannot finish on the page that it leaves.
    const arrived = (part: Part): Part =>
      part.kind === "actions" && !moved
        ? {
            ...part,
            steps: part.steps.map((step) =>
              step.status === "running" && step.source.startsWith("navigate ") ? { ...step, status: "ok" } : step,
            ),
          }
        : part;
    this.#change((parts) => ended(parts.map(arrived)));
    if (turnsLeft && !moved) void this.#work(GO_ON, turnsLeft);
    else if (turnsLeft !== undefined) this.#notice("Stopped.");
  }

  async #work(task: string, maxTurns: number): Promise<void> {
    const bus = this.#bus;
    const running = { stop: new AbortController(), task, turnsLeft: maxTurns, ran: [] as string[] };
    const { signal } = running.stop;
    const { model: loadModel, preface, contextTokens, responseTokens } = this.options;
    const isCurrent = (): boolean => this.#running === running;
    const onEvent = (event: AgentEvent): void => {
      if (!isCurrent()) return;
      if (event.type === "turn") running.turnsLeft--;
      if (event.type === "start" && event.source.startsWith("navigate ")) running.ran.push(event.source);
      else if (event.type === "result" && !event.ok) running.ran.push(`# failed: ${event.source}: ${event.error}`);
      else if (event.type === "result" && event.command?.type !== "navigate") running.ran.push(event.source);
      this.#take(event);
    };
    this.#running = running;
    this.#set({ busy: true, open: true });
    try {
      const model = await unlessAborted(loadModel(signal), signal);
      const shared = {
        model,
        task: bus.mask(task),
        messages: this.#history,
        signal,
        contextTokens,
        responseTokens,
        onEvent,
      };
      if (this.state.uiControl) {
        const system = pagePrompt({ preface, custom: bus.offer().custom });
        const onReport = ({ skipped }: { skipped: string[] }): unknown =>
          isCurrent() && this.#change((parts) => withSkipped(parts, skipped));
        const { status, answer, stopped, messages } = await runLoop({ ...shared, bus, system, maxTurns, onReport });
        if (!isCurrent()) return;
        this.#history = messages;
        if (stopped) this.#notice("Stopped.");
        else if (status === "out_of_turns") this.#notice(`Stopped: ${answer}.`, "error");
        else this.#change((parts) => withAnswer(parts, answer));
        if (status === "failed" && !stopped) this.#notice("The task was not done.", "error");
      } else {
        const onBlock = (): void => this.#notice("Its actions were not run: UI Control is off.");
        const history = await chatOnly({ ...shared, preface, onBlock });
        if (isCurrent()) this.#history = history;
      }
    } catch (error) {
      if (!isCurrent()) return;
      this.#history = (error as { result?: { messages: AgentMessage[] } }).result?.messages ?? this.#history;
      if (signal.aborted) this.#notice("Stopped.");
      else this.#notice(`The model's reply failed: ${messageOf(error)}.`, "error");
    } finally {
      if (isCurrent()) {
        this.#running = undefined;
        this.#change(ended);
        this.#set({ busy: false });
      }
    }
  }

  #take(event: AgentEvent): void {
    if (event.type === "start" || event.type === "result") this.#actedAt = performance.now();
    if (event.type === "turn") {
      this.#set({ used: event.promptTokens });
      // Each reply is Markdown of its own.
      this.#change((parts) => (parts.at(-1)?.kind === "text" ? [...parts, { kind: "text", text: "" }] : parts));
    } else if (event.type === "text") this.#set({ used: this.state.used + estimateTokens(event.text) });
    else if (event.type === "warning") this.#notice(`Warning: ${event.text}.`);
    else if (event.type === "retry") this.#notice(`Trying again: ${event.reason}.`);
    else if (event.type !== "reasoning" && event.type !== "feedback" && event.type !== "written")
      this.#change((parts) => withEvent(parts, event));
  }

  #notice(text: string, level: "info" | "error" = "info"): void {
    this.#change((parts) => [...parts, { kind: "notice", text, level }]);
  }

  #change(change: (parts: Part[]) => Part[]): void {
    const { messages } = this.state;
    const last = messages.at(-1);
    if (last) this.#set({ messages: messages.with(-1, { ...last, parts: change(last.parts) }) });
  }

  #set(change: Partial<AssistantState>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.#listeners) listener();
  }
}
