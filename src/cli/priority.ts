import { constants, setPriority } from "node:os";

/** Timed input keeps its time better on a busy machine. Says whether the system granted it. */
export function raisePriority(): boolean {
  try {
    setPriority(constants.priority.PRIORITY_ABOVE_NORMAL);
    return true;
  } catch {
    return false;
  }
}
