import { type Box, overlap } from "../../elements/geometry.ts";
import type { Line, LookOptions, Problem } from "../../elements/queries.ts";
import type { World } from "../../runtime/context.ts";
import { Sight } from "../../runtime/sight.ts";
import type { Reading } from "../source.ts";

/** For a producer that does not observe the screen itself: the listing at first, and then what changes in it. */
export function listingChanges({ surface, secrets }: World, region: Box | undefined): () => Promise<Reading[]> {
  const list = async (options: LookOptions): Promise<Line[] | Problem> => {
    const lines = await surface.list(options);
    if (!region || "problem" in lines) return lines;
    // Lines of text have no boxes, so they are looked up in the sketch.
    const { texts = [] } = (await surface.drawing?.sketch(true)) ?? {};
    const inside = texts.flatMap(({ name, box }) => (overlap(box, region) && name.trim()) || []);
    const shows = ({ name }: Line): boolean => !surface.drawing || inside.some((text) => name.includes(text));
    return lines.filter((line) => (line.box ? overlap(line.box, region) : shows(line)));
  };
  const sight = new Sight({ list, positions: surface.positions }, secrets);
  return async (): Promise<Reading[]> => {
    const { text } = await sight.observe();
    return text ? text.split("\n").map((line) => ({ text: line })) : [];
  };
}
