import { setTimeout as sleep } from "node:timers/promises";
import { Variant } from "dbus-native";
import type { Box, Point } from "../../elements/geometry.ts";
import { show } from "../../language/strings.ts";
import { CommandError, messageOf, SetupError } from "../../runtime/errors.ts";
import type { RawInput } from "../../runtime/surface.ts";
import { DBus, sessionAddress } from "../dbus.ts";
import { DeadReckoning, NO_ESCAPE, NO_POINTER } from "../dead-reckoning.ts";
import { BUTTON_CODES } from "../evdev.ts";
import { isNamedKey, keysymOf } from "../keysyms.ts";
import { typePaced } from "../paced-typing.ts";
import { extentOf } from "../screens.ts";
import {
  type Environment,
  NO_POSITIONS,
  type Raster,
  type SystemListener,
  type WindowSystem,
} from "../window-system.ts";
import { readFrame } from "./frames.ts";
import { readMonitors } from "./monitors.ts";

const REMOTE = "org.gnome.Mutter.RemoteDesktop";
const CAST = "org.gnome.Mutter.ScreenCast";
const OPENING_MS = 500;
const FRAME_MS = 17;
const DRAIN_FRAMES = 3;
const NOT_ASCII = /\P{ASCII}/u;
/** What every Latin layout has a plain key for. Mutter drops, without a word, a character that the layout lacks. */
const SURE = /^[a-zA-Z0-9 .,\r\n\t-]*$/;
const ONLY_LAYOUT =
  "GNOME types only the keys of the layout, so other characters go only into a text field that exposes accessibility";

/** GNOME on Wayland, through Mutter's remote desktop service. Mutter lets go of all that a lost session held. */
export async function openGnome(env: Environment, listener: SystemListener): Promise<WindowSystem> {
  let bus: DBus | undefined;
  try {
    bus = await DBus.join(sessionAddress(env) ?? "");
    return await drive(bus, env, listener);
  } catch (error) {
    bus?.close();
    throw new SetupError(
      `GNOME's remote desktop service cannot be used (${messageOf(error)}). Run inside the unlocked session, with PipeWire running`,
    );
  }
}

async function drive(bus: DBus, env: Environment, listener: SystemListener): Promise<WindowSystem> {
  let screens = await readMonitors(bus);
  const extent = extentOf(screens);
  const session = {
    destination: REMOTE,
    path: await bus.call<string>(
      { destination: REMOTE, path: "/org/gnome/Mutter/RemoteDesktop" },
      REMOTE,
      "CreateSession",
    ),
  };
  const remote = (member: string, signature?: string, ...body: unknown[]): Promise<void> =>
    bus.call(session, `${REMOTE}.Session`, member, signature, body);
  const id = new Variant("s", await bus.get(session, `${REMOTE}.Session`, "SessionId"));
  const cast = await bus.call<string>(
    { destination: CAST, path: "/org/gnome/Mutter/ScreenCast" },
    CAST,
    "CreateSession",
    "a{sv}",
    [{ "remote-desktop-session-id": id }],
  );
  // Absolute positions are relative to a stream, so one covers all the monitors.
  const stream = await bus.call<string>(
    { destination: CAST, path: cast },
    `${CAST}.Session`,
    "RecordArea",
    "iiiia{sv}",
    [0, 0, extent.width, extent.height, {}],
  );
  let node: number | undefined;
  let added: () => void;
  const streaming = new Promise<void>((resolve) => {
    added = resolve;
  });
  bus.onSignal = ({ member, body = [] }): void => {
    if (member === "PipeWireStreamAdded") node = body[0] as number;
    if (member === "PipeWireStreamAdded" || member === "Closed") added();
    // The person has turned the sharing off in the top bar.
    if (member === "Closed") listener.lost();
  };
  await Promise.all([bus.listen(`path='${stream}'`), bus.listen(`path='${session.path}'`)]);
  await remote("Start");
  bus.onClose = listener.lost;

  const reckoning = new DeadReckoning();
  const key = (name: string, down: boolean): Promise<void> =>
    remote("NotifyKeyboardKeysym", "ub", keysymOf(name), down);
  const tap = (name: string): Promise<unknown> => Promise.all([key(name, true), key(name, false)]);
  const held = new Set<string>();
  // Mutter makes its virtual devices at their first event, and apps miss what comes before they have seen them.
  await remote("NotifyPointerMotionRelative", "dd", 0, 0);
  await tap("shift");

  /** Caps Lock, and a Shift of ours, would change the characters. */
  const plainly = async (work: () => Promise<unknown>, liftShift: boolean): Promise<void> => {
    const caps = await bus.get<boolean>(session, `${REMOTE}.Session`, "CapsLockState");
    const shift = liftShift && held.has("shift");
    await Promise.all([caps && tap("caps"), shift && key("shift", false)]);
    await work().finally(() => Promise.all([caps && tap("caps"), shift && key("shift", true)]));
  };

  const deliver = async (event: RawInput, signal?: AbortSignal): Promise<void> => {
    if (event.kind === "text" || event.kind === "key") {
      const foreign = NOT_ASCII.exec(event.kind === "text" ? event.text : event.down ? event.key : "")?.[0];
      if (foreign) throw new CommandError("unsupported", `${show(foreign)} was not typed: ${ONLY_LAYOUT}`);
    }
    if (event.kind === "text") {
      const type = async (keys: string[]): Promise<void> => void (await Promise.all(keys.map(tap)));
      await plainly(() => typePaced(event.text, type, listener.activeWindow, signal), true);
    } else if (event.kind === "key") {
      if (held.has(event.key) === event.down) return;
      held[event.down ? "add" : "delete"](event.key);
      await (event.down && !isNamedKey(event.key)
        ? plainly(() => key(event.key, true), false)
        : key(event.key, event.down));
    } else if (event.kind === "button")
      await remote("NotifyPointerButton", "ib", BUTTON_CODES[event.button], event.down);
    else if (event.kind === "wheel") {
      for (const [axis, notches] of [event.y, event.x].entries())
        if (notches) await remote("NotifyPointerAxisDiscrete", "ui", axis, notches);
    } else {
      await (event.relative
        ? remote("NotifyPointerMotionRelative", "dd", event.x, event.y)
        : remote("NotifyPointerMotionAbsolute", "sdd", stream, event.x, event.y));
      reckoning.follow(event, screens);
    }
  };

  return {
    name: "gnome",
    appsKnowPositions: false,
    limits: [NO_ESCAPE, NO_POINTER, NO_POSITIONS, ONLY_LAYOUT],
    async screens(fresh?: boolean): Promise<Box[]> {
      if (fresh) screens = await readMonitors(bus);
      return screens;
    },
    hasKeysFor: (text: string): boolean => SURE.test(text),
    pointer: (): Point => reckoning.at,
    openingMs: OPENING_MS,
    // Mutter answers before it has passed an event on, which it does with its next frame.
    async drain(): Promise<boolean> {
      for (let frame = 0; frame < DRAIN_FRAMES; frame++) {
        await sleep(FRAME_MS);
        await bus.get(session, `${REMOTE}.Session`, "CapsLockState");
      }
      return false;
    },
    async send(events: RawInput[], signal?: AbortSignal): Promise<void> {
      for (const event of events) await deliver(event, signal);
    },
    async grab(region: Box): Promise<Raster> {
      await streaming;
      if (node === undefined) throw new CommandError("failed", "the screen is no longer shared");
      return readFrame(node, extent, region, env);
    },
    async close(): Promise<void> {
      bus.onSignal = (): void => {};
      await remote("Stop").catch(() => {});
      bus.close();
    },
  };
}
