import { show } from "../../language/strings.ts";
import type { Context } from "../../runtime/context.ts";
import type { Sampler, Settings, Source, Watch } from "../source.ts";
import { changesOf } from "./changes.ts";

/** How much of the clipboard `? clip` gives, and how much a change tells. */
const MAX_CLIP_CHARS = 20_000;
const LINE_CHARS = 200;

/**
 * The `clip` sensor. `read` gives the clipboard's text, or "" if it holds none. Secrets are masked before the text is
 * cut, since half of one would not be recognised.
 */
export function clipSource(read: () => Promise<string>): Source {
  return {
    start: (_: Settings, { world }: Watch): Promise<Sampler> =>
      changesOf(read, String, (text) => (text ? show(world.secrets.mask(text), LINE_CHARS) : "holds no text")),
    async query(_: Settings, { world, signal, note }: Context): Promise<string> {
      await world.surface.settle("quiet", signal);
      const text = world.secrets.mask(await read());
      if (text.length > MAX_CLIP_CHARS) note(`only the first ${MAX_CLIP_CHARS} characters are given`);
      return text.slice(0, MAX_CLIP_CHARS);
    },
  };
}
