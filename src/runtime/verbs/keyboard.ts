import type { Resolved } from "../../language/commands.ts";
import { type Chord, parseChord } from "../../language/keys.ts";
import type { Context } from "../context.ts";
import { CommandError } from "../errors.ts";
import { releaseLater, sendInput, TAP_MS } from "../raw-input.ts";
import type { RawInput } from "../surface.ts";
import { actOn, clear, ONCE } from "../targeting.ts";
import { glide, pause } from "../timing.ts";

function presses(keys: string[], down: boolean): RawInput[] {
  return (down ? keys : keys.toReversed()).map((key) => ({ kind: "key", key, down }));
}

/** A secret goes in as a whole, to a field that has been checked: keys could land wherever the focus moved. */
async function typeSecret(text: string, names: string[], context: Context): Promise<void> {
  if (context.queue.tap) await sendInput(context, []);
  const cleared = await clear(context, { focused: true }, "fill", 1).catch((error) => {
    throw error.code === "missing" || error.code === "blocked"
      ? new CommandError("refused", `$${names[0]} may be typed only into a password field`)
      : error;
  });
  context.world.secrets.checkField(names, cleared.found);
  await actOn(context, cleared, { kind: "fill", value: text });
}

async function typeText(text: string, duration: number | undefined, context: Context): Promise<void> {
  const names = context.secretsIn(text);
  if (names.length) return typeSecret(text, names, context);
  const { surface, secrets } = context.world;
  const type = async (part: string): Promise<void> => {
    try {
      if (part && (await sendInput(context, [{ kind: "text", text: part }])).secret) secrets.notePassword(text);
    } catch (error) {
      // The text is about to be shown with its failure, and the surface has not said where it was going.
      const field = await surface.find({ focused: true }, "show", ONCE).catch(() => undefined);
      if (field && "facts" in field && field.facts.secret) secrets.notePassword(text);
      throw error;
    }
  };
  if (!duration) return type(text);
  const characters = [...text];
  let typed = 0;
  await glide(context, duration, (share) => {
    const from = typed;
    typed = Math.floor(share * characters.length);
    return type(characters.slice(from, typed).join(""));
  });
}

export async function k({ key, text, action, duration }: Resolved<"k">, context: Context): Promise<void> {
  if (key === undefined) return typeText(text ?? "", duration, context);
  const chord = parseChord(key) as Chord;
  if (chord.modifiers.length && context.queue.tap) await sendInput(context, []);
  // A modifier that an earlier `k d:` holds stays down after the chord.
  const modifiers = chord.modifiers.filter((modifier) => action === "up" || !context.world.held.has(`key ${modifier}`));
  const keys = [...modifiers, chord.key];
  if (action) await sendInput(context, presses(keys, action === "down"));
  else if (chord.modifiers.length && duration === undefined)
    await sendInput(context, [...presses(keys, true), ...presses(keys, false)]);
  else if (duration === undefined && !context.queue.channel) {
    await sendInput(context, presses(keys, true));
    releaseLater(context, { kind: "key", key: chord.key, down: true });
  } else {
    context.schedule.due ??= context.world.clock.now();
    await sendInput(context, presses(keys, true));
    await pause(context, duration ?? TAP_MS);
    await sendInput(context, presses(keys, false));
  }
}
