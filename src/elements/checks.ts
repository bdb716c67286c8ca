import type { Check } from "../language/commands.ts";
import { squeeze } from "./text.ts";
import type { Facts } from "./tree.ts";

/** Whether a check holds for an element with these facts and this content. */
export function checkHolds(op: Check | undefined, value: string, facts: Facts, content: () => string): boolean {
  switch (op) {
    case "to_contain":
      return squeeze(content()).includes(squeeze(value));
    case "to_have_value":
      return content() === value || facts.code === value;
    case "to_be_checked":
      return (facts.checked ?? facts.selected) === true;
    case "to_be_enabled":
      return !facts.disabled;
    default:
      return true;
  }
}
