import { statSync } from "node:fs";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { BrowserOptions } from "../browser/options.ts";
import type { OpenOptions } from "../entries/node/open-bus.ts";
import { show } from "../language/strings.ts";
import type { Bus } from "../runtime/bus.ts";
import { SetupError } from "../runtime/errors.ts";
import { PERMISSIONS, type Permission, type Secret } from "../runtime/policy.ts";
import { each, list } from "./flags.ts";
import { raisePriority } from "./priority.ts";

export interface PolicyFlags {
  allow?: Permission[];
  secret?: string[];
  origins?: string[];
  out?: string;
  device?: string[];
  yolo?: string;
}

export interface SurfaceFlags
  extends PolicyFlags,
    Pick<BrowserOptions, "url" | "headed" | "viewport" | "cdp" | "profile" | "storageState" | "saveStorage"> {
  desktop?: boolean;
  tab?: string;
}

const BROWSER_FLAGS = ["url", "headed", "viewport", "cdp", "profile", "storageState", "saveStorage", "origins"];
const LARGEST_SIDE = 16_384;

function viewport(value: string): SurfaceFlags["viewport"] {
  const [width = 0, height = 0] = /^(\d+)\s*[x×,]\s*(\d+)$/i.exec(value.trim())?.slice(1).map(Number) ?? [];
  if (Math.min(width, height) < 1 || Math.max(width, height) > LARGEST_SIDE)
    throw new InvalidArgumentError(`Write WIDTHxHEIGHT, such as 1280x720, each at most ${LARGEST_SIDE}.`);
  return { width, height };
}

function secret(flag: string): [string, Secret] {
  const [, name, origin] = /^\$?([A-Za-z_]\w*)(?:@(.+))?$/.exec(flag) ?? [];
  // The flag is not shown, since what is wrong with it may be that it holds the value.
  if (!name)
    throw new SetupError(
      "--secret takes the name of an environment variable, as NAME or NAME@ORIGIN, and never the value",
    );
  const value = process.env[name];
  if (!value)
    throw new SetupError(`--secret ${name} takes its value from the environment, where ${name} is not set. Export it`);
  return [name, { value, origin }];
}

export function addPolicyFlags(command: Command): Command {
  return command
    .optionsGroup("Policy:")
    .option("--allow <what>", `grant what is off by default: ${PERMISSIONS.join(", ")}`, list)
    .option(
      "--secret <NAME[@ORIGIN]>",
      "let $NAME, from the environment, be typed into that origin's password fields",
      each,
    )
    .option("--origins <list>", "the only origins that may be opened, with commas between", list)
    .option(
      "--device <what>",
      "plug in pad, midi, midi:PORT, NAME=pad, NAME=midi[:PORT] or voice, and offer it to a model",
      each,
    )
    .option("--yolo <file>", "a YOLO detector's ONNX file, for ? screen yolo and for targets that name its classes")
    .option("--out <dir>", "the folder for >> FILE, pictures and downloads")
    .optionsGroup("Options:");
}

/** The flags that choose a surface, and the policy's. */
export function addSurfaceFlags(command: Command): Command {
  command
    .optionsGroup("Surface:")
    .option("--url <url>", "open this page in a browser")
    .option("--headed", "show the browser's window")
    .option("--viewport <WxH>", "the page's size (default: 1280x720)", viewport)
    .option("--cdp <endpoint>", "use a browser that is already running, at this DevTools address")
    .option("--profile <dir>", "keep the browser's cookies and storage in this folder, from run to run")
    .option("--storage-state <file>", "start with the cookies and local storage in this file")
    .option("--save-storage <file>", "write the cookies and local storage to this file at the end")
    .addOption(new Option("--desktop", "operate this machine's desktop").conflicts(BROWSER_FLAGS))
    .addOption(
      new Option("--tab <url>", "use the tab that is connected to clx serve, at the URL that it printed").conflicts([
        ...BROWSER_FLAGS,
        "desktop",
      ]),
    );
  return addPolicyFlags(command);
}

export function policyOptions({ allow, secret: secrets = [], origins, out, device, yolo }: PolicyFlags): OpenOptions {
  const unknown = allow?.find((name) => !PERMISSIONS.includes(name));
  if (unknown) throw new SetupError(`--allow does not know ${show(unknown)}. Choose from: ${PERMISSIONS.join(", ")}`);
  if (out !== undefined && statSync(out, { throwIfNoEntry: false })?.isFile())
    throw new SetupError(`--out ${out} is a file, not a folder`);
  return { allow, origins, out, yolo, devices: device, secrets: Object.fromEntries(secrets.map(secret)) };
}

export function namesSurface(flags: SurfaceFlags): boolean {
  return flags.url !== undefined || flags.cdp !== undefined || "desktop" in flags || "tab" in flags;
}

/** The flags, with a blank browser if they name no surface. */
export function orBlank<Flags extends SurfaceFlags>(flags: Flags): Flags {
  return namesSurface(flags) ? flags : { ...flags, url: "about:blank" };
}

/** Opens the surface that the flags name. Only that surface's code is loaded. */
export async function openSurface(
  flags: SurfaceFlags,
  options: OpenOptions & Pick<BrowserOptions, "onGesture"> = {},
): Promise<Bus> {
  const { url, headed, viewport, cdp, profile, storageState, saveStorage } = flags;
  const all = { ...policyOptions(flags), ...options };
  if (flags.tab !== undefined) return (await import("../entries/node/open-tab.ts")).openTab(flags.tab, all);
  if (flags.desktop) {
    const bus = await (await import("../entries/desktop.ts")).openDesktop(all);
    raisePriority();
    return bus;
  }
  if (url === undefined && cdp === undefined && all.devices)
    return (await import("../entries/devices.ts")).openDevices(all);
  if (url === undefined && cdp === undefined)
    throw new SetupError("there is nothing to operate. Add --url URL or --desktop, or start a session with clx open");
  const { openBrowser } = await import("../entries/browser.ts");
  return openBrowser({ ...all, url, headed, viewport, cdp, profile, storageState, saveStorage });
}
