import { readdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { fold } from "../elements/text.ts";
import type { Environment } from "./window-system.ts";

/** An app, and the way to start it. */
export interface InstalledApp {
  title: string;
  /** What it may be called, folded: its title, its id, its command and its windows' class. */
  names: string[];
  /** What sort of app it is, folded: its generic name and its categories. Absent if menus leave it out. */
  kinds?: string[];
  command: string[];
  env?: Environment;
  /** It must be run in a terminal. */
  terminal?: boolean;
}

const ESCAPES: Record<string, string> = { s: " ", n: "\n", t: "\t", r: "\r", "\\": "\\" };
/** Commands that run another, and so name no app. */
const WRAPPERS = /^(env|sh|bash|flatpak|snap|python[\d.]*|java|wine|node)$/;

/** Splits an `Exec` line by the Desktop Entry rules. It never goes through a shell. */
function commandOf(exec: string): string[] {
  const words =
    exec.replace(/\\([sntr\\])/g, (_all, code) => ESCAPES[code] as string).match(/(?:"(?:\\.|[^"\\])*"|[^\s"])+/g) ??
    [];
  return words
    .filter((word) => !/^%[a-zA-Z]$/.test(word))
    .map((word) => word.replace(/"((?:\\.|[^"\\])*)"/g, (_all, quoted: string) => quoted.replace(/\\(.)/g, "$1")))
    .map((word) => word.replace(/%([a-zA-Z%])/g, (_all, code) => (code === "%" ? "%" : "")));
}

/** "Text Editor" and the category TextEditor are one kind. */
export function kindOf(name: string): string {
  return fold(name).replaceAll(" ", "");
}

function parseEntry(id: string, text: string): InstalledApp | undefined {
  const section = /^\[Desktop Entry\]\s*$(.*?)(?=^\[|(?![\s\S]))/ms.exec(text)?.[1] ?? "";
  const fields = new Map([...section.matchAll(/^([\w-]+)\s*=\s*(.*?)\s*$/gm)].map(([, key, value]) => [key, value]));
  const command = commandOf(fields.get("Exec") ?? "");
  if (fields.get("Type") !== "Application" || fields.get("Hidden") === "true" || !command[0]) return undefined;
  const title = fields.get("Name") ?? id;
  const program = basename(command[0]);
  const names = [title, id, id.split(".").at(-1), fields.get("StartupWMClass"), WRAPPERS.test(program) ? "" : program];
  const kinds = [fields.get("GenericName") ?? "", ...(fields.get("Categories") ?? "").split(";")].map(kindOf);
  return {
    title,
    names: names.map((name) => fold(name ?? "")),
    kinds: fields.get("NoDisplay") === "true" ? undefined : kinds.filter(Boolean),
    command,
    terminal: fields.get("Terminal") === "true",
  };
}

/** The apps that have a desktop entry. An entry in an earlier folder hides one of the same id in a later. */
export async function desktopEntries(env: Environment): Promise<InstalledApp[]> {
  const home = env.XDG_DATA_HOME || join(env.HOME ?? homedir(), ".local/share");
  const paths = new Map<string, string>();
  for (const root of [home, ...(env.XDG_DATA_DIRS || "/usr/local/share:/usr/share").split(":")]) {
    const folder = join(root, "applications");
    for (const file of await readdir(folder, { recursive: true }).catch(() => [])) {
      const id = /^(.*)\.desktop$/.exec(file)?.[1]?.replaceAll("/", "-");
      if (id && !paths.has(id)) paths.set(id, join(folder, file));
    }
  }
  const entries = await Promise.all(
    [...paths].map(async ([id, path]) => parseEntry(id, await readFile(path, "utf8").catch(() => ""))),
  );
  return entries.filter((entry) => !!entry);
}

/** On macOS and Windows the system finds the app. The name goes to it as data, and may not be a path. */
export function systemApp(name: string, platform: NodeJS.Platform): InstalledApp | undefined {
  if (/[/\\]|^-/.test(name)) return undefined;
  const app = { title: name, names: [fold(name)] };
  if (platform === "darwin") return { ...app, command: ["open", "-a", name] };
  const script =
    '$app = Get-StartApps | Where-Object Name -eq $env:CLX_APP | Select-Object -First 1; if (!$app) { exit 1 }; Start-Process "shell:AppsFolder\\$($app.AppID)"';
  return {
    ...app,
    command: ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command", script],
    env: { CLX_APP: name },
  };
}
