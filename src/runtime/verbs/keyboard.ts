import type { Resolved } from "../../language/commands.ts";
import { type Chord, parseChord } from "../../language/keys.ts";
import type { Context } from "../context.ts";
import { CommandError } from "../errors.ts";
import { releaseLater, sendInput, TAP_MS } from "../raw-input.ts";
import { typesCharacters } from "../secrets.ts";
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

/** Sends input that may put `text` into a field. `whole` is the statement's text, of which that is a part. */
async function write(context: Context, input: RawInput[], text: string, whole: string = ""): Promise<void> {
  const { surface, secrets } = context.world;
  let secret: boolean | undefined;
  try {
    // A release types nothing, and belongs with its press.
    secret = (await sendInput(context, input)).secret || (!text && secrets.typing);
  } catch (error) {
    // The statement is about to be shown with its failure, and the surface has not said where it was going.
    const field = await surface.find({ focused: true }, "show", ONCE).catch(() => undefined);
    secret = field && "facts" in field && field.facts.secret;
    throw error;
  } finally {
    if (secret) {
      // The password is the last thing that the text types: a name and a Tab may come before it, and a Return after.
      for (const password of [whole, whole.match(/[^\t\r\n]+/g)?.at(-1) ?? ""]) secrets.notePassword(password);
      secrets.noteTyping(context.written, text);
    }
  }
}

async function typeText(text: string, duration: number | undefined, context: Context): Promise<void> {
  const names = context.secretsIn(text);
  if (names.length) return typeSecret(text, names, context);
  const type = async (part: string): Promise<void> => {
    if (part) await write(context, [{ kind: "text", text: part }], part, text);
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
  if (/^(ret|tab)$/.test(chord.key)) context.world.secrets.endTyping();
  if (chord.modifiers.length && context.queue.tap) await sendInput(context, []);
  // A modifier that an earlier `k d:` holds stays down after the chord.
  const modifiers = chord.modifiers.filter((modifier) => action === "up" || !context.world.held.has(`key ${modifier}`));
  const keys = [...modifiers, chord.key];
  const shifted = chord.modifiers.includes("shift") ? chord.key.toUpperCase() : chord.key;
  const character = action === "up" ? "" : chord.key === "space" ? " " : shifted;
  const press = async (input: RawInput[]): Promise<void> => {
    await (typesCharacters({ type: "k", key }) ? write(context, input, character) : sendInput(context, input));
    context.echo();
  };
  if (action) await press(presses(keys, action === "down"));
  else if (chord.modifiers.length && duration === undefined)
    await press([...presses(keys, true), ...presses(keys, false)]);
  else if (duration === undefined && !context.queue.channel) {
    await press(presses(keys, true));
    releaseLater(context, { kind: "key", key: chord.key, down: true });
  } else {
    context.schedule.due ??= context.world.clock.now();
    await press(presses(keys, true));
    await pause(context, duration ?? TAP_MS);
    await sendInput(context, presses(keys, false));
  }
}
