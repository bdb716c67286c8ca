import type { Offer } from "../../runtime/bus.ts";
import { systemPrompt } from "../prompt.ts";
import type { LiveRequest } from "./model.ts";

const LIVE =
  "This is live. Unasked, you are sent the statements that ran, as [time] > statement, their results, [AX CHANGED] and sensor readings. S screen mode image streams the screen to you; S voice mode audio, the microphone.";
const BY_CALLS = "What you say aloud never runs. To act, call run with statements, one a line:";

/** `own` takes the place of the default prompt. */
export function livePrompts(offer: Offer, own?: string): LiveRequest["system"] {
  if (own !== undefined) return { writing: own, speaking: own };
  return {
    writing: `${systemPrompt(offer, { raw: true })}\n${LIVE} To do nothing, reply #`,
    speaking: `${systemPrompt(offer, { raw: true, lead: BY_CALLS })}\n${LIVE} Speak little.`,
  };
}
