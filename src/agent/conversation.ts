import { SetupError } from "../runtime/errors.ts";
import { estimateTokens, type Message, messageTokens } from "./tokens.ts";
import { trimMessages } from "./trim-messages.ts";

/** A message as the loop keeps it. Pass a run's messages to the next run to go on from there. */
export interface AgentMessage extends Message {
  /** Listings, which are sent after the content until a whole one supersedes them. */
  screen?: string;
  /** The loop wrote it, to tell the model how its reply went. */
  feedback?: boolean;
}

/** Each cut breaks the providers' caches, so one cut makes room for many turns. */
const AFTER_A_CUT = 0.6;
const CUT_NOTE = "(Some turns after this message are left out.)";

function asSent({ role, content, screen, images }: AgentMessage): Message {
  return { role, content: [content, screen].filter(Boolean).join("\n\n"), ...(images && { images }) };
}

function cost(messages: AgentMessage[]): number {
  return messages.reduce((sum, message) => sum + messageTokens(asSent(message)), 0);
}

/** All of a task's messages, and the part of them that is sent. */
export class Conversation {
  readonly messages: AgentMessage[];
  readonly #room: number;
  #task: AgentMessage | undefined;
  /** Copies, since they may be shortened. */
  #sent: AgentMessage[];
  #cut = false;

  /** The first message to be added is the task. `room` is how many tokens may be sent. */
  constructor(earlier: AgentMessage[], room: number) {
    this.messages = earlier.map((message) => ({ ...message }));
    this.#sent = earlier.map((message) => ({ ...message }));
    this.#room = room;
  }

  /** Whether the message would go past the budget, so that what changes are counted from may be cut. */
  wouldOverflow(message: AgentMessage): boolean {
    return cost([...this.#sent, message]) > this.#room;
  }

  /** With `whole`, its screen is a whole listing, and every earlier listing and image goes. */
  add(message: AgentMessage, whole: boolean = false): void {
    for (const earlier of whole || message.images ? [...this.messages, ...this.#sent] : []) {
      if (whole) delete earlier.screen;
      if (earlier.feedback) delete earlier.images;
    }
    this.messages.push(message);
    this.#sent.push({ ...message });
    this.#task ??= this.#sent.at(-1);
  }

  /** What to send now. Messages of one role are joined, since many servers want the roles to take turns. */
  toSend(): { messages: Message[]; stable: number } {
    if (cost(this.#sent) > this.#room) this.#makeRoom();
    const messages: Message[] = [];
    let stable: number | undefined;
    for (const kept of this.#sent) {
      const noted = this.#cut && kept === this.#task;
      const message = asSent(noted ? { ...kept, content: `${kept.content}\n${CUT_NOTE}` } : kept);
      const last = messages.at(-1);
      if ((!message.content && !message.images) || (!last && message.role !== "user")) continue;
      if (last?.role !== message.role) messages.push(message);
      else {
        last.content += `\n\n${message.content}`;
        if (message.images) last.images = [...(last.images ?? []), ...message.images];
      }
      if (kept.screen || kept.images) stable ??= messages.length - 1;
    }
    return { messages, stable: stable ?? messages.length };
  }

  /** Drops what came before the task, then the oldest turns. What the user said in this task stays. */
  #makeRoom(): void {
    const goal = this.#room * AFTER_A_CUT;
    const start = this.#sent.indexOf(this.#task as AgentMessage);
    const own = this.#sent.slice(start);
    const earlier = trimMessages([...this.#sent.slice(0, start), { role: "user", content: "" }], goal - cost(own));
    let used = cost(own);
    for (let index = 1; index < own.length - 2 && used > goal; ) {
      if (own[index]?.role !== "assistant" || !own[index + 1]?.feedback) index++;
      else {
        used -= cost(own.splice(index, 2));
        this.#cut = true;
      }
    }
    this.#sent = [...(earlier.slice(0, -1) as AgentMessage[]), ...own];
    // A reply that ran away must not crowd out what the model is told of it.
    for (const message of own)
      if (message.role === "assistant" && cost([message]) > this.#room / 2) this.#shorten(message, "content");
    for (const message of own.toReversed()) {
      this.#shorten(message, "screen");
      if (message.feedback || message.role === "assistant") this.#shorten(message, "content");
    }
    const over = cost(this.#sent) - this.#room;
    if (over > 0)
      throw new SetupError(
        `the task is about ${over} tokens too long for the context budget; raise it (--context, contextTokens)`,
      );
  }

  /** Takes whole lines off the end, so that no quotation is left open. */
  #shorten(message: AgentMessage, part: "screen" | "content"): void {
    const note = "(the rest does not fit)";
    let over = cost(this.#sent) - this.#room;
    if (over <= 0 || !message[part]) return;
    const lines = message[part].split("\n");
    for (over += estimateTokens(note) + 1; over > 0 && lines.length; ) over -= estimateTokens(lines.pop() as string);
    message[part] = [...lines, note].join("\n");
  }
}
