/** Controls that hold their value in the page's script, and so can be set only by keys. */
import type { Steps } from "../dom/picking.ts";
import type { Found } from "../elements/queries.ts";
import { show } from "../language/strings.ts";
import { CommandError } from "../runtime/errors.ts";
import type { Outcome } from "../runtime/surface.ts";
import type { RemoteFrame } from "./remote-frame.ts";

const SELECT_ALL = [process.platform === "darwin" ? "meta" : "ctrl", "a"];
const MAX_PRESSES = 2000;
const MAX_ROUNDS = 8;

/** Pasted text is taken as it is, where typed text would be indented and have its brackets closed. */
export async function fillEditor(steps: Steps, on: Found, value: string): Promise<Outcome> {
  const frame = steps.frame as RemoteFrame;
  const tidy = (text: string = ""): string => text.replace(/\r\n?/g, "\n");
  await steps.press(value ? [SELECT_ALL] : [SELECT_ALL, ["bksp"]]);
  if (value) await frame.call("clipboard", [on.key, "paste", value]);
  await frame.rest(20, 200);
  await steps.press([SELECT_ALL]);
  const held = tidy(await frame.call<string | undefined>("clipboard", [on.key, "copy", ""]));
  await steps.press([["right"]]);
  // With nothing to select, an editor copies its one empty line.
  if (held === tidy(value) || (!value && !held.trim())) return {};
  throw new CommandError("failed", `the editor holds ${show(held)}, not ${show(value)}`);
}

/** Finds the size of each key's step by trying it, and then presses as many as the distance takes. */
export async function steer(steps: Steps, on: Found, value: string): Promise<Outcome> {
  const frame = steps.frame as RemoteFrame;
  const wanted = Number(value);
  const range = (): Promise<(number | null)[]> => frame.call("range", [on.key]);
  const [start, min, max] = await range();
  if (!value.trim() || Number.isNaN(wanted)) throw new CommandError("failed", `it takes a number, not ${show(value)}`);
  if (typeof start !== "number") throw new CommandError("failed", "it does not say its value; focus it and use keys");
  if (wanted < (min ?? wanted) || wanted > (max ?? wanted))
    throw new CommandError("failed", `it takes ${min ?? "any"} to ${max ?? "any"}, not ${value}`);
  let now = start;
  const press = async (key: string, times: number): Promise<number> => {
    const from = now;
    if (times > MAX_PRESSES) throw new CommandError("failed", `it is at ${now}, too many steps from ${value}; drag it`);
    await steps.press(Array.from({ length: times }, () => [key]));
    await frame.rest(10, 100);
    now = (await range())[0] ?? now;
    return Math.abs(now - from) / times;
  };
  const goTo = async (goal: number): Promise<boolean> => {
    const there = (): boolean => Math.abs(now - goal) < 1e-9;
    const pairs =
      on.role === "slider"
        ? [
            ["left", "right"],
            ["down", "up"],
          ]
        : [["down", "up"]];
    if (!there() && (goal === min || goal === max)) await press(goal === min ? "home" : "end", 1);
    for (const pair of pairs) {
      const toward = (keys: string[]): string => keys[Number(goal > now)] as string;
      const gap = Math.abs(goal - now);
      let size = there() ? 0 : await press(toward(pair), 1);
      if (!size) continue;
      // Right to left, the keys work the other way round.
      if (Math.abs(goal - now) > gap + size / 2 && gap >= size) pair.reverse();
      const leap = Math.abs(goal - now) / size > 30 ? await press(toward(["pgdn", "pgup"]), 1) : 0;
      if (leap > size && Math.abs(goal - now) > leap)
        await press(toward(["pgdn", "pgup"]), Math.floor(Math.abs(goal - now) / leap));
      for (let round = 0; size && round < MAX_ROUNDS && Math.abs(goal - now) > size / 2; round++)
        size = await press(toward(pair), Math.round(Math.abs(goal - now) / size));
      break;
    }
    return there();
  };
  if (await goTo(wanted)) return {};
  const nearest = now;
  await goTo(start);
  throw new CommandError(
    "failed",
    nearest === start
      ? `it stayed at ${start}`
      : `it cannot take ${value}; the nearest that it can is ${nearest}, and it is now at ${now}`,
  );
}
