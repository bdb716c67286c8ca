import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";

const COMMANDS = [
  "google-chrome-stable",
  "google-chrome",
  "chromium",
  "chromium-browser",
  "microsoft-edge-stable",
  "microsoft-edge",
];
const MAC_APPS = ["Google Chrome", "Chromium", "Microsoft Edge"];
const WINDOWS_APPS = [
  "Google/Chrome/Application/chrome.exe",
  "Chromium/Application/chrome.exe",
  "Microsoft/Edge/Application/msedge.exe",
];

function places(): string[] {
  const { PATH = "", HOME = "", LOCALAPPDATA, PROGRAMFILES, "PROGRAMFILES(X86)": x86 } = process.env;
  if (process.platform === "win32") {
    return WINDOWS_APPS.flatMap((app) =>
      [LOCALAPPDATA, PROGRAMFILES, x86].flatMap((root) => (root ? [join(root, app)] : [])),
    );
  }
  const apps = MAC_APPS.flatMap((app) =>
    ["/", HOME].map((root) => join(root, "Applications", `${app}.app/Contents/MacOS`, app)),
  );
  const commands = COMMANDS.flatMap((name) =>
    PATH.split(delimiter).flatMap((folder) => (folder ? [join(folder, name)] : [])),
  );
  return process.platform === "darwin" ? [...apps, ...commands] : commands;
}

function canRun(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The browser that `CLX_BROWSER` names, or else an installed Chrome, Chromium or Edge. */
export function findBrowser(named: string | undefined = process.env.CLX_BROWSER): string | undefined {
  return (named ? [named] : places()).find(canRun);
}
