import type { LiveEvent } from "../agent/live/session.ts";
import type { AgentEvent } from "../agent/options.ts";
import type { Bus } from "../runtime/bus.ts";
import { tell } from "./output.ts";

const SPEAKERS = { said: "model", heard: "you" };

/**
 * Shows what is said aloud in a live session, and passes the other events on. Pieces are joined into lines, so that a
 * secret cannot slip through in two halves.
 */
export function withTranscript(bus: Bus, next: (event: AgentEvent) => void): (event: LiveEvent) => void {
  let speaker: keyof typeof SPEAKERS = "said";
  let text = "";
  return (event): void => {
    if (text && /^(said|heard|text|written|interrupted)$/.test(event.type) && event.type !== speaker) {
      tell(`${SPEAKERS[speaker]}: ${bus.mask(text.trim())}`);
      text = "";
    }
    if (event.type === "said" || event.type === "heard") [speaker, text] = [event.type, text + event.text];
    else if (event.type === "interrupted") tell("the model was interrupted");
    else if (event.type !== "sound") next(event);
  };
}
