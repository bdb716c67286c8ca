import { setImmediate as nextTask } from "node:timers/promises";
import { onTestFinished, vi } from "vitest";

/** For this test, a watchdog's rounds pass only in `hurried`. Call it before anything is opened. */
export function holdWatchdogs() {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
}

/** Lets rounds pass until the work has ended, and gives its value or its error's message. */
export async function hurried(work) {
  let ended = false;
  const outcome = work.catch((error) => error.message).finally(() => (ended = true));
  while (!ended) {
    vi.advanceTimersByTime(250);
    await nextTask();
  }
  return outcome;
}
