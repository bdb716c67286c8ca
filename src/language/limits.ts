/** Input past one of these is refused. docs/limits.md states them. */
export const MAX_STATEMENT_CHARS: number = 4_000_000;
/** Of a whole script, and of what a stream has queued. */
export const MAX_SCRIPT_CHARS: number = 16_000_000;
/** Likewise. The statements inside blocks count towards the characters only. */
export const MAX_STATEMENTS: number = 1_000_000;
export const MAX_NESTING: number = 64;
export const MAX_SCRIPT_ERRORS: number = 100;
export const MAX_INCLUDE_DEPTH: number = 32;
export const MAX_CHANNELS: number = 64;
/** On one channel. */
export const MAX_WAITING: number = 100_000;
export const MAX_HISTORY: number = 1000;
/** With its reasoning. */
export const MAX_REPLY_CHARS: number = 1_000_000;
/** Output that its reader has not taken. */
export const MAX_UNREAD_BYTES: number = 64_000_000;
