import { show } from "../language/strings.ts";
import { SetupError } from "../runtime/errors.ts";
import type { Accessibility } from "./accessibility.ts";
import { type Environment, SYSTEMS, type SystemListener, type SystemName, type WindowSystem } from "./window-system.ts";

/** The window system of this session. On Wayland that is never X11, which would reach only the XWayland windows. */
export async function detectSystem(env: Environment): Promise<SystemName> {
  if (process.platform !== "linux") return "native";
  if (env.WAYLAND_DISPLAY) return (await import("./wlroots/compositor.ts")).kindOfCompositor(env);
  if (env.DISPLAY) return "x11";
  throw new SetupError("There is no display. Run inside a desktop session, or set DISPLAY or WAYLAND_DISPLAY");
}

/** Each back end, with its libraries, loads only when it is the one in use. */
export async function openSystem(name: SystemName, env: Environment, listener: SystemListener): Promise<WindowSystem> {
  switch (name) {
    case "x11":
      return (await import("./x11/x11-system.ts")).openX11(env, listener);
    case "wlroots":
      return (await import("./wlroots/wlroots-system.ts")).openWlroots(env, listener);
    case "gnome":
      return (await import("./gnome/gnome-system.ts")).openGnome(env, listener);
    case "native":
      return (await import("./native/native-system.ts")).openNative(env);
    default:
      throw new SetupError(`${show(name)} is not a window system. Choose from: ${SYSTEMS.join(", ")}`);
  }
}

export async function openAccessibility(
  name: SystemName,
  env: Environment,
  changed: () => void,
): Promise<Accessibility> {
  return name === "native"
    ? (await import("./native/native-accessibility.ts")).openNativeAccessibility(changed)
    : (await import("./atspi/atspi.ts")).openAtspi(env, changed);
}
