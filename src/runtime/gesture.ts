import type { Command } from "../language/commands.ts";

/** Something that a person has done, as the statement that would do it again. */
export interface Gesture {
  /** Absent if nothing names the element. */
  command?: Command;
  /** How many of the last gestures it replaces: one for more typing in a field or a drag, two for a double click. */
  amends?: number;
}
