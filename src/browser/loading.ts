import { type Activity, REQUEST_MS } from "../dom/activity.ts";
import type { Session } from "./cdp.ts";
import type { Interruptions } from "./interruptions.ts";

/** A navigation that the page asked for may never start: it was cancelled, or is another program's to open. */
const STARTING_MS = 500;
const NAVIGATION_MS = 15_000;
/** Once the document has been parsed, its pictures and the rest get this long. */
const LOADING_MS = 3000;
const AWAITED = /^(XHR|Fetch|Script|Stylesheet)$/;

/** Tells a tab's `Activity` of the navigations and requests that one of its sessions reports. */
export function followLoading(
  session: Session,
  topFrameId: string,
  activity: Activity,
  interruptions: Interruptions,
): void {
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
  session.on("Network.requestWillBeSent", ({ requestId, type }) => {
    if (AWAITED.test(type ?? "") && (activity.caused || activity.navigating)) activity.begin(requestId, REQUEST_MS);
  });
  // A stream has no end to wait for, and a body that the page never reads is never reported as finished.
  session.on("Network.responseReceived", ({ requestId, response }) => {
    if (response.mimeType === "text/event-stream" || response.status === 204) activity.end(requestId);
  });
  session.on("Network.loadingFinished", ({ requestId }) => activity.end(requestId));
  session.on("Network.loadingFailed", ({ requestId }) => activity.end(requestId));
}
