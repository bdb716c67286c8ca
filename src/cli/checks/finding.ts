/** One line of `clx doctor`. */
export interface Finding {
  subject: string;
  /** A `limit` is something that works less well or not at all here, and is no fault of the set-up. */
  state: "ok" | "limit" | "missing";
  /** What was found, and for a lack the line that fixes it. */
  text: string;
}
