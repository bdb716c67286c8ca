import { messageOf } from "../../runtime/errors.ts";

/** One line of `clx doctor`. */
export interface Finding {
  subject: string;
  /** A `limit` is something that works less well or not at all here, and is no fault of the set-up. */
  state: "ok" | "limit" | "missing";
  /** What was found, and for a lack the line that fixes it. */
  text: string;
}

/** What `work` found, or as a lack the error that it threw. */
export async function attempt(subject: string, work: () => Promise<string>): Promise<Finding> {
  try {
    return { subject, state: "ok", text: await work() };
  } catch (error) {
    return { subject, state: "missing", text: messageOf(error) };
  }
}
