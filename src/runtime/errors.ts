import type { Problem } from "../elements/queries.ts";
import type { Report } from "./events.ts";

export type FailureCode =
  | Problem["code"]
  /** A wait ran out of time. */
  | "timeout"
  /** The policy does not allow it. */
  | "refused"
  /** This surface cannot do it. */
  | "unsupported"
  | "malformed"
  /** The reply broke off. */
  | "cut"
  | "stopped"
  | "failed";

/** A command did not do what it was asked to. */
export class CommandError extends Error {
  override name: string = "CommandError";
  readonly code: FailureCode;
  /** The innermost statement that failed. */
  source?: string;
  /** What ran and what did not, where a whole run failed with this error. */
  report?: Report;

  constructor(code: FailureCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** Something that the product needs is missing. The message is one line that says what to do. */
export class SetupError extends Error {
  override name: string = "SetupError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function asCommandError(error: unknown): CommandError {
  if (error instanceof CommandError) return error;
  return Object.assign(new CommandError("failed", messageOf(error)), { cause: error });
}

/** The result, unless it is a problem, which is thrown. */
export function orThrow<T extends object>(result: T | Problem): T {
  if ("problem" in result) throw new CommandError(result.code, result.problem);
  return result;
}
