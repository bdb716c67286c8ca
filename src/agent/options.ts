import type { Bus } from "../runtime/bus.ts";
import type { Clock } from "../runtime/clock.ts";
import type { BusEvent, Report } from "../runtime/events.ts";
import type { AgentMessage } from "./conversation.ts";
import type { StreamModel, Tokens } from "./model.ts";
import type { ReplyEvent } from "./reply.ts";

export type Status = "done" | "failed" | "needs_input" | "out_of_turns";

export interface Usage extends Tokens {
  turns: number;
  /** The server did not count every turn's tokens, so some are our estimate. */
  estimated: boolean;
  ms: number;
}

export type AgentResult<Answer = string> = { messages: AgentMessage[]; usage: Usage } & (
  | { status: "done"; answer: Answer; stopped?: undefined }
  /** The answer is the model's question, or why the task was not done. */
  | {
      status: Exclude<Status, "done">;
      answer: string /** By `signal`, `bus.stop()` or the surface's closing. */;
      stopped?: true;
    }
);

export type AgentEvent =
  | BusEvent
  | ReplyEvent
  /** A request is about to go. `promptTokens` is our estimate of its size. */
  | { type: "turn"; turn: number; promptTokens: number }
  /** What the model is told of its last reply. */
  | { type: "feedback"; text: string }
  /** For the person, not the model. */
  | { type: "warning"; text: string };

/** What an answer must be. */
export interface AnswerCheck<Answer> {
  /** Added to the task. */
  instruction: string;
  check(text: string): Promise<{ value: Answer } | { problem: string }>;
}

export interface LoopOptions<Answer = string> {
  bus: Bus;
  model: StreamModel;
  task: string;
  /** What was said before this task. */
  messages?: AgentMessage[];
  /** Takes the place of the default prompt, which is made from `bus.offer()`. */
  system?: string;
  schema?: AnswerCheck<Answer>;
  signal?: AbortSignal;
  /** Default 30. */
  maxTurns?: number;
  /** Every line of a reply is a statement. */
  raw?: boolean;
  /** The most tokens in a request and its reply together. Default 32,000. */
  contextTokens?: number;
  /** The most tokens in a reply. By default the provider's limit. */
  responseTokens?: number;
  /** Hold each reply back until `</think>` or its end. By default the model says. */
  startsInReasoning?: boolean;
  /** Answers the model's `ask`. Without it, or if it gives nothing, the run ends as `needs_input`. */
  ask?: (question: string, signal: AbortSignal) => string | undefined | Promise<string | undefined>;
  onEvent?: (event: AgentEvent) => void;
  /** Hears how each reply went, with the statements that did not run. */
  onReport?: (report: Report) => void;
  clock?: Clock;
}
