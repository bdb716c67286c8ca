import type { Box, Point } from "../../elements/geometry.ts";
import { SetupError } from "../../runtime/errors.ts";
import type { RawInput } from "../../runtime/surface.ts";
import { Guardian } from "../guardian.ts";
import type { Environment, Raster, SystemListener, SystemWindow, WindowSystem } from "../window-system.ts";
import { readClipboard } from "./clipboard.ts";
import { Connection } from "./connection.ts";
import { Keyboard } from "./keyboard.ts";
import { Ledger, type Leftovers, putBack } from "./leftovers.ts";
import { X11Person } from "./person.ts";
import { Pointer } from "./pointer.ts";
import { Receipts } from "./receipts.ts";
import { Screen } from "./screen.ts";
import { internAtoms, Windows } from "./windows.ts";

/** X11 over one connection: XTEST for input, XKB for the layout, shared memory for pixels. */
export async function openX11(env: Environment, listener: SystemListener): Promise<WindowSystem> {
  const x = await Connection.open(env);
  let guardian: Guardian<Leftovers> | undefined;
  try {
    if ((await x.ask<{ present: number }>((done) => x.client.QueryExtension("XWAYLAND", done))).present) {
      throw new SetupError(
        `The display ${env.DISPLAY} is XWayland, which reaches only some of the windows. Set WAYLAND_DISPLAY to the compositor's socket`,
      );
    }
    guardian = new Guardian("x11", env);
    return await drive(x, guardian, listener);
  } catch (error) {
    guardian?.dismiss();
    x.close();
    throw error;
  }
}

async function drive(x: Connection, guardian: Guardian<Leftovers>, listener: SystemListener): Promise<WindowSystem> {
  const atoms = await internAtoms(x);
  const ledger = new Ledger(guardian);
  const receipts = new Receipts(x, atoms);
  const keyboard = new Keyboard(x, ledger, receipts);
  const pointer = new Pointer(x, ledger);
  const windows = new Windows(x, atoms, listener.windowsChanged);
  const screen = new Screen(x);
  receipts.needsGrace = (): boolean => ledger.borrowed.size > 0;
  await keyboard.load();
  const person = await X11Person.open(x, keyboard, pointer, listener.escaped);
  await screen.monitors();
  x.onLost = listener.lost;
  /** A click may be about to move the focus. */
  let clicked = false;

  const followClick = async (): Promise<void> => {
    clicked = false;
    await receipts.fromManager();
    // Some apps take the focus themselves, when the manager offers it.
    await receipts.fromApp(await x.focus()).catch(() => {});
  };

  return {
    name: "x11",
    limits: [],
    appsKnowPositions: true,
    screens: (fresh?: boolean): Box[] | Promise<Box[]> => screen.monitors(fresh),
    grab: (region: Box): Promise<Raster> => screen.grab(region),
    windows: (): Promise<SystemWindow[]> => windows.list(),
    activate: (id: number): Promise<void> => windows.activate(id),
    async drain(): Promise<boolean> {
      await followClick();
      // A window that the app has opened in answer is on screen once the manager has got to it.
      await receipts.fromManager();
      return true;
    },
    async send(events: RawInput[], signal?: AbortSignal): Promise<void> {
      try {
        for (const [index, event] of events.entries()) {
          if (event.kind !== "key" && event.kind !== "text") {
            clicked ||= event.kind === "button";
            await pointer.send(event, events[index + 1]);
          } else if (event.kind === "key" && !event.down) keyboard.release(event.key);
          else {
            if (clicked) await followClick();
            await (event.kind === "key" ? keyboard.press(event.key) : keyboard.type(event.text, signal));
          }
        }
      } finally {
        await x.focus();
        ledger.save();
      }
    },
    pointer: (): Promise<Point> => x.pointer(),
    person,
    clipboard: (): Promise<string> => readClipboard(x),
    async close(): Promise<void> {
      let hung = false;
      try {
        if (ledger.borrowed.size) await followClick();
        screen.close();
        await putBack(x, ledger.leftovers);
      } catch {
        // A server that is gone took with it all that there was to put back.
        hung = !x.ended;
      }
      guardian.dismiss(hung);
      x.close();
    },
  };
}
