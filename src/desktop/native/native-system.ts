import type { InputSim } from "@crowecawcaw/xa11y";
import type { Box, Point } from "../../elements/geometry.ts";
import type { MouseButton } from "../../language/commands.ts";
import { CommandError } from "../../runtime/errors.ts";
import type { RawInput } from "../../runtime/surface.ts";
import { DeadReckoning, NO_ESCAPE, NO_POINTER } from "../dead-reckoning.ts";
import { Guardian } from "../guardian.ts";
import { isNamedKey } from "../keysyms.ts";
import { typePaced } from "../paced-typing.ts";
import type { Environment, Raster, WindowSystem } from "../window-system.ts";
import { explained, loadXa11y, type Xa11y } from "./library.ts";

const KEYS: Record<string, string> = {
  ...{ ret: "Enter", esc: "Escape", tab: "Tab", space: "Space", bksp: "Backspace", del: "Delete", ins: "Insert" },
  ...{ up: "ArrowUp", down: "ArrowDown", left: "ArrowLeft", right: "ArrowRight", home: "Home", end: "End" },
  ...{ pgup: "PageUp", pgdn: "PageDown", ctrl: "Ctrl", shift: "Shift", alt: "Alt", meta: "Meta" },
};

interface Leftovers {
  keys: string[];
  buttons: MouseButton[];
}

/** The library's keys for one of ours. It takes a capital only as Shift and the small letter. */
function keysFor(key: string): string[] {
  if (!isNamedKey(key)) return key === key.toLowerCase() ? [key] : ["Shift", key.toLowerCase()];
  const name = KEYS[key] ?? (/^f\d/.test(key) ? key.toUpperCase() : undefined);
  if (!name) throw new CommandError("unsupported", `the key ${key} cannot be pressed on this system`);
  return [name];
}

async function letGo(sim: InputSim, { keys, buttons }: Leftovers): Promise<void> {
  for (const key of keys.toReversed()) await sim.keyUp(key).catch(() => {});
  for (const button of buttons) await sim.mouseUp(button).catch(() => {});
}

/** The guardian's work. */
export async function undo(leftovers: Leftovers): Promise<void> {
  await letGo((await loadXa11y()).inputSim(), leftovers);
}

/** The desktop's extent in the system's own units, which on a scaled display are larger than a screenshot's pixels. */
async function measure(xa11y: Xa11y): Promise<Box> {
  const shot = await xa11y.screenshot();
  const [x = 0, y = 0] = shot.mappingAvailable ? shot.imageToDesktop(0, 0) : [];
  return { x, y, width: Math.round(shot.width / shot.scale), height: Math.round(shot.height / shot.scale) };
}

/** macOS and Windows, through xa11y. Its first screenshot is what makes macOS ask for the permission. */
export async function openNative(env: Environment): Promise<WindowSystem> {
  const xa11y = await loadXa11y();
  const rethrow = (error: unknown): never => {
    throw explained(error);
  };
  const [sim, extent] = await (async () => [xa11y.inputSim(), await measure(xa11y)] as const)().catch(rethrow);
  const guardian = new Guardian<Leftovers>("native", env);
  const reckoning = new DeadReckoning();
  const keys = new Map<string, string[]>();
  const buttons = new Set<MouseButton>();
  const leftovers = (): Leftovers => ({ keys: [...keys.values()].flat(), buttons: [...buttons] });
  const screens = (): Box[] => [{ ...extent, x: 0, y: 0 }];
  const here = (): number[] => [reckoning.at.x + extent.x, reckoning.at.y + extent.y];
  const focus = (): Promise<unknown> =>
    xa11y.App.foreground({ timeout: 0 }).then(
      ({ pid }) => pid,
      () => undefined,
    );

  const type = async (batch: string[]): Promise<void> => {
    for (const run of batch
      .map((key) => (key === "ret" ? "\n" : key === "tab" ? "\t" : key))
      .join("")
      .match(/[\n\t]|[^\n\t]+/g) ?? [])
      await (run === "\n" ? sim.press("Enter") : run === "\t" ? sim.press("Tab") : sim.typeText(run));
  };

  const key = async (name: string, down: boolean): Promise<void> => {
    const names = down ? keysFor(name) : (keys.get(name) ?? []).toReversed();
    if (down) keys.set(name, names);
    guardian.record(leftovers());
    if (!down) keys.delete(name);
    for (const one of names)
      if (down || !leftovers().keys.includes(one)) await (down ? sim.keyDown(one) : sim.keyUp(one));
  };

  const deliver = async (events: RawInput[], signal?: AbortSignal): Promise<void> => {
    for (let index = 0; index < events.length; index++) {
      const event = events[index] as RawInput;
      const last = events.at(-1);
      if (event.kind === "text") await typePaced(event.text, type, focus, signal);
      else if (event.kind === "key") await key(event.key, event.down);
      else if (event.kind === "wheel") await sim.scroll(here(), event.x, event.y);
      else if (event.kind === "move") {
        reckoning.follow(event, screens());
        await sim.moveTo(here());
      } else if (event.down && last?.kind === "button" && last.count > 1) {
        // macOS takes two clicks for a double click only if the events say so.
        return sim.click(here(), { button: last.button, count: last.count });
      } else if (event.down) {
        buttons.add(event.button);
        guardian.record(leftovers());
        await sim.mouseDown(event.button);
      } else if (buttons.delete(event.button)) await sim.mouseUp(event.button);
    }
  };

  return {
    name: "native",
    appsKnowPositions: true,
    origin: extent,
    limits: [NO_ESCAPE, NO_POINTER, "the keys caps, prtsc, pause and menu cannot be pressed"],
    async screens(fresh?: boolean): Promise<Box[]> {
      if (fresh) Object.assign(extent, await measure(xa11y).catch(rethrow));
      return screens();
    },
    pointer: (): Point => reckoning.at,
    drain: async (): Promise<boolean> => false,
    send: (events: RawInput[], signal?: AbortSignal): Promise<void> =>
      deliver(events, signal)
        .catch(rethrow)
        .finally(() => guardian.record(leftovers())),
    async grab(region: Box): Promise<Raster> {
      const shot = await xa11y
        .screenshot({ region: { ...region, x: region.x + extent.x, y: region.y + extent.y } })
        .catch(rethrow);
      return { data: shot.pixels, width: shot.width, height: shot.height, order: "rgbx" };
    },
    async close(): Promise<void> {
      await letGo(sim, leftovers());
      guardian.dismiss();
    },
  };
}
