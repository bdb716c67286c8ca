import type { AgentMessage } from "../agent/conversation.ts";
import type { ChatMessage } from "./transcript.ts";

/** What one page leaves for the next, when the assistant's own action has loaded it. */
export interface Handover {
  messages: ChatMessage[];
  history: AgentMessage[];
  /** How many turns an unfinished task has left. */
  turnsLeft?: number;
  /** The bus saw its own input begin the navigation. */
  caused: boolean;
}

const KEY = "clx.handover";
const VERSION = 1;
/** Later than this, it was not for this page. */
const FRESH_MS = 30_000;

export function leaveHandover(handover: Handover): void {
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ version: VERSION, at: Date.now(), ...handover }));
  } catch {
    // With no storage, the next page starts a new conversation.
  }
}

/** Takes it out of storage, since a conversation holds what was on screen. */
export function takeHandover(): Handover | undefined {
  try {
    const stored = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
    sessionStorage.removeItem(KEY);
    return stored.version === VERSION && Date.now() - stored.at < FRESH_MS ? stored : undefined;
  } catch {
    return undefined;
  }
}

/** A person who reloads, goes back or types an address (which leaves no referrer) does not want the task to go on. */
export function personMoved({ caused }: Handover): boolean {
  const [entry] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return entry?.type !== "navigate" || !(caused || document.referrer.startsWith(`${location.origin}/`));
}
