import type { Message } from "./tokens.ts";

export interface ModelRequest {
  system: string;
  /** They begin and end with the user, and take turns. */
  messages: Message[];
  /** How many of the first messages later requests are likely to repeat exactly: the place for a cache mark. */
  stable: number;
  maxTokens?: number;
  signal: AbortSignal;
}

export interface Tokens {
  /** Those read from a cache included. */
  inputTokens: number;
  outputTokens: number;
  cachedTokens: number;
}

/** A string is a piece of the reply. */
export type ModelPart = string | { type: "reasoning"; text: string } | ({ type: "usage" } & Partial<Tokens>);

/** A model as a plain stream. It must throw unless the reply ended cleanly: at a token limit too. */
export interface StreamModel {
  (request: ModelRequest): AsyncIterable<ModelPart>;
  /** Its replies may begin in reasoning with no opening tag. */
  startsInReasoning?: boolean;
}

export interface ModelErrorOptions {
  /** `busy` is worth asking again, `limit` is a reply that ran out of tokens, and `failed` is anything else. */
  kind?: "busy" | "limit" | "failed";
  /** How long the server asked to be left alone. */
  retryAfterMs?: number;
  cause?: unknown;
}

/** A model gave no reply, or not a whole one. The message is one line. */
export class ModelError extends Error {
  override name: string = "ModelError";
  readonly kind: NonNullable<ModelErrorOptions["kind"]>;
  readonly retryAfterMs: number | undefined;

  constructor(message: string, { kind = "failed", retryAfterMs, cause }: ModelErrorOptions = {}) {
    super(message, { cause });
    this.kind = kind;
    this.retryAfterMs = retryAfterMs;
  }
}
