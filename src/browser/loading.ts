import { type Activity, REQUEST_MS } from "../dom/activity.ts";
import type { Session } from "./cdp.ts";
import type { Interruptions } from "./interruptions.ts";

/** A navigation that the page asked for may never start: it was cancelled, or is another program's to open. */
const STARTING_MS = 500;
const NAVIGATION_MS = 15_000;
/** Once the document has been parsed, its pictures and the rest get this long. */
const LOADING_MS = 3000;
const AWAITED = /^(XHR|Fetch|Script|Stylesheet)$/;

/** A request that is made this often with no input between is the page's own polling. */
const POLL_REPEATS = 3;
const MAX_ADDRESSES = 500;

/** Tells polling from what our input asked for. */
class Polls {
  readonly #seen = new Map<string, { count: number; inputs: number }>();

  /** `inputs` counts our inputs so far. Each may be the cause of one request to a polled address. */
  test({ method, url }: { method: string; url: string }, inputs: number): boolean {
    // Long numbers are timestamps that defeat a cache.
    const address = method === "GET" ? url.replace(/\d{10,}/g, "") : undefined;
    if (!address) return false;
    const last = this.#seen.get(address);
    const count = last?.inputs === inputs ? last.count + 1 : 1;
    if (this.#seen.size > MAX_ADDRESSES) this.#seen.clear();
    this.#seen.set(address, { count, inputs });
    return count >= POLL_REPEATS;
  }
}

/** Tells a tab's `Activity` of the navigations and requests that one of its sessions reports. */
export function followLoading(
  session: Session,
  topFrameId: string,
  activity: Activity,
  interruptions: Interruptions,
): void {
  const polls = new Polls();
  const setLeaving = (frameId: string, leaving: boolean): void => {
    if (frameId !== topFrameId) return;
    interruptions.leaving = leaving;
    interruptions.changed();
  };
  const stopped = ({ frameId }: { frameId: string }): void => {
    setLeaving(frameId, false);
    activity.end(frameId);
  };
  session.on("Page.frameRequestedNavigation", ({ frameId, disposition, url }) => {
    if (disposition === "currentTab" && /^(https?|file):/.test(url) && activity.caused && !activity.has(frameId))
      activity.begin(frameId, STARTING_MS, true);
  });
  session.on("Page.frameStartedNavigating", ({ frameId, navigationType }) =>
    setLeaving(frameId, !/ameDocument/.test(navigationType)),
  );
  session.on("Page.frameStartedLoading", ({ frameId }) => {
    if (frameId === topFrameId) activity.begin(frameId, NAVIGATION_MS, true);
    else if (activity.caused || activity.has(frameId) || activity.navigating) activity.begin(frameId, REQUEST_MS, true);
  });
  session.on("Page.frameNavigated", ({ frame }) => {
    setLeaving(frame.id, false);
    if (frame.id === topFrameId) activity.forget(false);
  });
  session.on("Page.lifecycleEvent", ({ frameId, name }) => {
    if (name === "DOMContentLoaded" && activity.has(frameId) && !interruptions.leaving)
      activity.begin(frameId, LOADING_MS, true);
  });
  session.on("Page.frameStoppedLoading", stopped);
  session.on("Page.frameDetached", (event) => event.reason === "remove" && stopped(event));
  session.on("Network.requestWillBeSent", ({ requestId, type, request }) => {
    if (!AWAITED.test(type ?? "") || polls.test(request, activity.inputs)) return;
    if (activity.caused || activity.navigating) activity.begin(requestId, REQUEST_MS);
  });
  // A stream has no end to wait for, and a body that the page never reads is never reported as finished.
  session.on("Network.responseReceived", ({ requestId, response }) => {
    if (response.mimeType === "text/event-stream" || response.status === 204) activity.end(requestId);
  });
  session.on("Network.loadingFinished", ({ requestId }) => activity.end(requestId));
  session.on("Network.loadingFailed", ({ requestId }) => activity.end(requestId));
}
