import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Readable, Writable } from "node:stream";
import { messageOf, SetupError } from "../runtime/errors.ts";
import type { Transport } from "./cdp.ts";
import { findBrowser } from "./find-browser.ts";
import { type BrowserOptions, DEFAULT_VIEWPORT } from "./options.ts";

const FLAGS = [
  "--remote-debugging-pipe",
  "--no-first-run",
  "--no-default-browser-check",
  // No traffic but the page's own.
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-component-extensions-with-background-pages",
  "--disable-default-apps",
  "--disable-extensions",
  "--disable-sync",
  "--disable-breakpad",
  "--hide-crash-restore-bubble",
  "--disable-field-trial-config",
  "--disable-search-engine-choice-screen",
  "--disable-features=Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,PaintHolding,HttpsUpgrades,NetworkTimeServiceQuerying,PasswordLeakDetection",
  // A tab runs at full speed, and takes input, whether or not anyone sees it.
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
  "--disable-ipc-flooding-protection",
  "--disable-hang-monitor",
  "--disable-back-forward-cache",
  "--disable-smooth-scrolling",
  "--disable-dev-shm-usage",
  "--allow-pre-commit-input",
  "--password-store=basic",
  "--use-mock-keychain",
];
/** Without the last flag, a headless browser tells pages that it has no mouse, and they turn hover off. */
const HEADLESS = [
  "--headless",
  "--hide-scrollbars",
  "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

/** A browser that we started. `failure` says why it ended by itself. */
export interface Launched extends Transport {
  failure(): string;
}

/** How long a browser may take to write its profile out. */
const QUIT_MS = 10_000;
const PROFILE_IN_USE = 21;

function profileFolder(path: string): string {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return resolve(path);
  } catch (error) {
    throw new SetupError(`The profile ${path} cannot be used as a folder: ${messageOf(error)}`);
  }
}

/** Starts a browser, and speaks to it over a pipe, which no other process can reach. */
export function launch(
  { headed, viewport = DEFAULT_VIEWPORT, executablePath, profile }: BrowserOptions,
  audible: boolean = false,
): Launched {
  const named = executablePath ?? process.env.CLX_BROWSER;
  const path = findBrowser(named);
  if (!path) {
    throw new SetupError(
      named
        ? `The browser ${named} cannot be run. Give the path of Chrome, Chromium or Edge`
        : "No Chrome, Chromium or Edge was found. Install one, or set CLX_BROWSER to its path",
    );
  }
  if (headed && process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new SetupError("There is no display to show the browser on. Set DISPLAY, or leave out --headed");
  }
  const kept = profile === undefined ? undefined : profileFolder(profile);
  const scratch = mkdtempSync(join(tmpdir(), "clx-profile-"));
  // Chromium will not start as root with its sandbox on. Everyone else keeps it.
  const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const args = [
    ...FLAGS,
    ...(headed ? [] : HEADLESS),
    ...(headed || audible ? [] : ["--mute-audio"]),
    ...sandbox,
    `--window-size=${viewport.width},${viewport.height}`,
    `--user-data-dir=${kept ?? scratch}`,
    "about:blank",
  ];
  // In a process group of its own, it outlives a Ctrl+C for long enough to be closed properly. It ends with the pipe.
  const grouped = process.platform !== "win32";
  const env = process.platform === "linux" ? { ...process.env, TMPDIR: scratch } : process.env;
  const child = spawn(path, args, { stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"], detached: grouped, env });
  const [, , stderr, input, output] = child.stdio as [null, null, Readable, Writable, Readable];
  const exited = once(child, "exit").catch((error: Error) => {
    log = error.message;
  });
  let log = "";
  stderr.setEncoding("utf8").on("data", (text: string) => {
    log = (log + text).slice(-2000);
  });
  for (const pipe of [input, output]) pipe.on("error", () => {});

  const kill = (): void => {
    try {
      if (child.pid) process.kill(grouped ? -child.pid : child.pid, "SIGKILL");
    } catch {
      // It has ended already.
    }
  };
  const clean = (): void => {
    process.off("exit", abandon);
    rmSync(scratch, { recursive: true, force: true, maxRetries: 10, retryDelay: 20 });
  };
  const abandon = (): void => {
    kill();
    clean();
  };
  process.on("exit", abandon);

  return {
    send: (message: string): void => void input.write(`${message}\0`),
    listen(onMessage: (message: string) => void, onClose: () => void): void {
      let partial = "";
      output.setEncoding("utf8").on("data", (text: string) => {
        const messages = text.split("\0");
        messages[0] = partial + messages[0];
        partial = messages.pop() as string;
        for (const message of messages) onMessage(message);
      });
      output.on("close", onClose);
    },
    async close(): Promise<void> {
      if (kept) {
        // Only a browser that quits by itself writes out its latest cookies and storage.
        input.write(`${JSON.stringify({ id: 0, method: "Browser.close" })}\0`);
        const timer = setTimeout(kill, QUIT_MS);
        await exited;
        clearTimeout(timer);
      }
      kill();
      await exited;
      for (const pipe of [stderr, input, output]) pipe.destroy();
      clean();
    },
    failure(): string {
      if (kept && (child.exitCode === PROFILE_IN_USE || /Singleton|existing browser session/.test(log)))
        return `The profile ${profile} is open in another browser. Close that one, or attach to it with --cdp`;
      const lines = log.trim().split("\n");
      return `${path} did not start: ${(lines.find((line) => /FATAL|sandbox/i.test(line)) ?? lines.at(-1) ?? "").replace(/^\[.*?\] /, "").slice(0, 300) || "it ended at once"}`;
    },
  };
}
