import { ScriptError } from "../language/errors.ts";
import { SetupError } from "../runtime/errors.ts";

export const EXIT = { ok: 0, failed: 1, usage: 2, interrupted: 130 } as const;

export function exitCodeOf(error: unknown): number {
  return error instanceof SetupError || error instanceof ScriptError ? EXIT.usage : EXIT.failed;
}
