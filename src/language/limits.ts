/** Input past one of these is refused. docs/language.md states them. */
export const MAX_STATEMENT_CHARS: number = 4_000_000;
export const MAX_NESTING: number = 64;
export const MAX_SCRIPT_ERRORS: number = 100;
