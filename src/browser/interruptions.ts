import { show } from "../language/strings.ts";
import { CommandError } from "../runtime/errors.ts";

/** How long a page may be busy before a call to it fails. */
const ANSWER_MS = 15_000;
const STILL_HUNG_MS = 1000;

export const ASKS_TO_LEAVE = "the page asks whether to leave it";

export interface Dialog {
  type: string;
  message: string;
  defaultPrompt?: string;
}

/** A call will not be answered for now, because a dialog is open or the page is leaving. */
export class Interrupted extends CommandError {}

export function describeDialog({ type, message }: Dialog): string {
  const what =
    type === "beforeunload"
      ? ASKS_TO_LEAVE
      : `${type === "alert" ? "an" : "a"} ${type} dialog is open: ${show(message, 300)}`;
  return `${what}; answer with dialog accept${type === "prompt" ? ' "text"' : ""}${type === "alert" ? "" : " or dialog dismiss"}`;
}

/** The states in which a tab answers nothing. Every call to it is raced against them, so that none hangs. */
export class Interruptions {
  dialog: Dialog | undefined;
  /** A navigation has started and has not arrived. */
  leaving: boolean = false;
  /** Why the tab will never answer again. */
  fatal: string | undefined;
  /** A script has kept the page from answering, and still does. */
  hung: boolean = false;
  readonly #calls = new Set<() => void>();

  /** Call after changing any of the above. */
  changed(): void {
    for (const check of this.#calls) check();
  }

  /** What stands in the way now, if anything. */
  current(leavingToo: boolean = false): CommandError | undefined {
    if (this.fatal) return new CommandError("failed", this.fatal);
    if (this.dialog) return new Interrupted("blocked", describeDialog(this.dialog));
    return leavingToo && this.leaving ? new Interrupted("blocked", "the page is loading another") : undefined;
  }

  race<T>(call: Promise<T>, leavingToo: boolean = false, given?: number): Promise<T> {
    const limit = given ?? (this.hung && !this.leaving ? STILL_HUNG_MS : ANSWER_MS);
    return new Promise((resolve, reject) => {
      const finish = (): void => {
        clearTimeout(timer);
        this.#calls.delete(check);
      };
      const check = (): void => {
        const error = this.current(leavingToo);
        if (error) finish();
        if (error) reject(error);
      };
      const timer = setTimeout(
        () => {
          finish();
          this.hung ||= given === undefined && !this.leaving;
          const why = `the page has not ${this.leaving ? "loaded" : "answered"} in ${(given ?? ANSWER_MS) / 1000}s`;
          reject(new CommandError("timeout", this.hung ? `${why}; wait, or reload it` : why));
        },
        Math.min(limit, 2 ** 31 - 1),
      );
      this.#calls.add(check);
      call.then(resolve, reject).finally(() => {
        this.hung = false;
        finish();
      });
      check();
    });
  }
}
