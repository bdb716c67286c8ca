/** The names by which the driver and the script in each frame know each other. */
export const WORLD = "clx";
export const REPORT_BINDING = "clxReport";
export const GESTURE_BINDING = "clxGesture";
export const PERSON_BINDING = "clxPerson";

export interface WorldOptions {
  secretFields?: string;
  /** A person may use this browser too, so input is ours only between `begin` and `end`. */
  shared: boolean;
  /** Report what the person does. */
  records?: boolean;
}
