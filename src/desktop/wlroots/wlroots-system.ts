import type { Box, Point } from "../../elements/geometry.ts";
import { SetupError } from "../../runtime/errors.ts";
import type { RawInput } from "../../runtime/surface.ts";
import { DeadReckoning, NO_ESCAPE, NO_POINTER } from "../dead-reckoning.ts";
import { Guardian } from "../guardian.ts";
import { typePaced } from "../paced-typing.ts";
import { extentOf } from "../screens.ts";
import {
  type Environment,
  NO_POSITIONS,
  type Raster,
  type SystemListener,
  type SystemWindow,
  type WindowSystem,
} from "../window-system.ts";
import { KEYBOARD_MANAGER, Keyboard } from "./keyboard.ts";
import { Outputs, SCREENCOPY } from "./outputs.ts";
import { POINTER_MANAGER, Pointer } from "./pointer.ts";
import { Sway } from "./sway.ts";
import { Wire } from "./wire.ts";

/** Sway and the other compositors that take wlroots' virtual keyboard, virtual pointer and screen copy. */
export async function openWlroots(env: Environment, listener: SystemListener): Promise<WindowSystem> {
  const wire = await Wire.open(env);
  const lacking = [KEYBOARD_MANAGER, POINTER_MANAGER, "zxdg_output_manager_v1"].filter((face) => !wire.has(face));
  if (lacking.length) {
    wire.close();
    throw new SetupError(
      `This Wayland compositor takes no input from programs: it lacks ${lacking.join(" and ")}. Log in to GNOME, a wlroots compositor such as sway, or an X11 session`,
    );
  }
  const outputs = new Outputs(wire);
  const pointer = new Pointer(wire);
  const keyboard = await Keyboard.open(wire);
  await outputs.screens();
  const sway = await Sway.open(env.SWAYSOCK, listener.windowsChanged);
  const guardian = new Guardian<number[]>("wlroots", env);
  const reckoning = new DeadReckoning();
  const windows = sway && ((): Promise<SystemWindow[]> => sway.windows(outputs.origin));
  const focus = async (): Promise<unknown> =>
    windows ? (await windows()).find(({ active }) => active)?.id : listener.activeWindow();
  const type = (keys: string[]): Promise<void> => keyboard.type(keys).then(() => wire.sync());
  wire.onLost = listener.lost;

  return {
    name: "wlroots",
    appsKnowPositions: false,
    limits: [
      NO_ESCAPE,
      NO_POINTER,
      ...(sway ? [] : [NO_POSITIONS]),
      ...(wire.has(SCREENCOPY) ? [] : [`there are no screenshots, since the compositor lacks ${SCREENCOPY}`]),
    ],
    screens: (): Promise<Box[]> => outputs.screens(),
    grab: (region: Box): Promise<Raster> => outputs.grab(region),
    pointer: (): Point => reckoning.at,
    drain: async (): Promise<boolean> => false,
    windows,
    activate: sway && ((id: number): Promise<void> => sway.activate(id)),
    async send(events: RawInput[], signal?: AbortSignal): Promise<void> {
      const screens = await outputs.screens();
      try {
        for (const event of events) {
          if (event.kind === "text") await typePaced(event.text, type, focus, signal);
          else if (event.kind === "key") await (event.down ? keyboard.press(event.key) : keyboard.release(event.key));
          else pointer.send(event, extentOf(screens));
          if (event.kind === "move") reckoning.follow(event, screens);
        }
      } finally {
        guardian.record([...pointer.held]);
        await wire.sync();
      }
    },
    async close(): Promise<void> {
      keyboard.releaseAll();
      for (const code of pointer.held) pointer.button(code, false);
      await wire.sync().catch(() => {});
      guardian.dismiss();
      sway?.close();
      wire.close();
    },
  };
}
