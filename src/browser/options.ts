import type { Gesture } from "../runtime/gesture.ts";

export interface BrowserOptions {
  /** The start page: a URL, or the path of a file. By default a blank page. */
  url?: string;
  /** Show the browser's window. */
  headed?: boolean;
  /** Default 1280×720. A browser reached by `cdp` keeps its own size unless this is given. */
  viewport?: { width: number; height: number };
  /** Attach to a running Chromium in place of starting one: its `http://host:port` or `ws://` endpoint. */
  cdp?: string;
  /** A folder in which the browser keeps its cookies and storage from run to run. By default nothing is kept. */
  profile?: string;
  /** A file of cookies and local storage to start with, as `saveStorage` or Playwright writes it. */
  storageState?: string;
  /** The file to write cookies and local storage to on closing. */
  saveStorage?: string;
  /** The folder that downloads go to. Without one they are refused. */
  out?: string;
  /** The browser to start. By default `CLX_BROWSER`, or an installed Chrome, Chromium or Edge. */
  executablePath?: string;
  /** A CSS selector for fields that hold secrets, besides password fields and those with `data-action-secret`. */
  secretFields?: string;
  /** Is given what a person does in the browser, as statements. */
  onGesture?: (gesture: Gesture) => void;
}

export const DEFAULT_VIEWPORT: { width: number; height: number } = { width: 1280, height: 720 };
