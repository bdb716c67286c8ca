import { CommandError } from "../runtime/errors.ts";
import type { Sources } from "../senses/source.ts";
import { type ActiveApp, appSource } from "../senses/sources/app.ts";
import { clipSource } from "../senses/sources/clip.ts";
import { keySource } from "../senses/sources/key.ts";
import { mouseSource } from "../senses/sources/mouse.ts";
import type { Keystroke, Observer } from "../senses/sources/person.ts";
import { readClipboardByTool } from "./clipboard-tools.ts";
import type { DesktopView } from "./desktop-view.ts";
import type { Hands } from "./hands.ts";
import { type Environment, NO_PERSON, type Person, type WindowSystem } from "./window-system.ts";

function refusing(why: string): () => never {
  return (): never => {
    throw new CommandError("unsupported", why);
  };
}

/**
 * Marks the keys that go to a password field. The app is asked only after each key, by when Return may have closed the
 * field, so the answer after the key before counts too.
 */
function marking(person: Person, isSecret: () => Promise<boolean>): Observer<Keystroke> {
  return async (tell, signal) => {
    let before = await isSecret();
    let told: Promise<unknown> = Promise.resolve();
    await person.keys((stroke) => {
      told = told.then(async () => {
        const now = stroke.down && !signal.aborted ? await isSecret() : before;
        tell({ ...stroke, secret: before || now });
        before = now;
      });
    }, signal);
  };
}

/** The sensors that a desktop has of its own. */
export function desktopSources(system: WindowSystem, view: DesktopView, hands: Hands, env: Environment): Sources {
  const { person } = system;
  const unseen = refusing(NO_PERSON);
  // Where the app does not answer, it cannot be known not to be one.
  const isSecret = (): Promise<boolean> => hands.focusIsSecret().catch(() => true);
  const pressed = async (): Promise<Keystroke[]> => {
    const strokes = (await person?.pressed()) ?? [];
    const secret = strokes.some(({ text }) => text) && (await isSecret());
    return strokes.map((stroke) => ({ ...stroke, secret }));
  };
  const key = keySource(person ? marking(person, isSecret) : unseen, pressed);
  const named = keySource(person ? person.keys.bind(person) : unseen);
  const clip = clipSource(() => system.clipboard?.() ?? readClipboardByTool(env));
  const active = async (): Promise<ActiveApp | undefined> => {
    const window = await view.activeWindow();
    return window && { id: window.node, app: window.app, title: window.title, pid: window.pid };
  };
  return {
    // In `event` mode no text is told, so no app need be asked about each key.
    key: { ...key, start: (settings, watch) => (settings.mode === "event" ? named : key).start?.(settings, watch) },
    mouse: mouseSource(person ? person.pointer.bind(person) : unseen),
    app: appSource(active),
    clip:
      system.name === "gnome"
        ? {
            ...clip,
            start: refusing("on GNOME each reading of the clipboard takes the focus for a moment; use ? clip"),
          }
        : clip,
  };
}
