import { createHash } from "node:crypto";
import { type Box, contains, extentOf, grown, merged, overlap, pointIn } from "../../elements/geometry.ts";
import { cropFrame, type Frame, onSurface } from "../../runtime/drawing.ts";
import type { Sighting } from "../../senses/screen/vision.ts";
import { changedParts } from "./changes.ts";
import type { TextModels } from "./text-models.ts";

/** What the finder gave as one box, and the names in it, whose boxes count from its corner. */
interface TextLine {
  box: Box;
  names: Sighting[];
}

const MOST_REGIONS = 8;
const MOST_SPELLINGS = 2000;
/** The finder needs to see this much around a line. */
const MARGIN = 12;

function remember<Value>(map: Map<string, Value>, key: string, value: Value, most: number): void {
  map.delete(key);
  if (map.set(key, value).size > most) map.delete(map.keys().next().value as string);
}

/** The middle of a line: the boxes of lines that are set close overlap at their edges. */
function heart({ x, y, width, height }: Box): Box {
  return { x, y: y + height / 4, width, height: height / 2 };
}

function inReadingOrder(lines: TextLine[]): TextLine[] {
  const rows: TextLine[][] = [];
  for (const line of lines.toSorted((a, b) => pointIn(a.box).y - pointIn(b.box).y)) {
    const first = rows.at(-1)?.[0]?.box;
    if (first && pointIn(line.box).y < first.y + first.height * 0.9) rows.at(-1)?.push(line);
    else rows.push([line]);
  }
  return rows.flatMap((row) => row.sort((a, b) => a.box.x - b.box.x));
}

/** Reads regions of the screen, and of each only what has changed since it was last read. */
export class TextReader {
  readonly #models: Pick<TextModels, "find" | "spell">;
  readonly #regions = new Map<string, { frame: Frame; lines: TextLine[] }>();
  /** By their pixels, so that a line that has only moved is not spelt again. */
  readonly #spellings = new Map<string, Sighting[]>();

  constructor(models: Pick<TextModels, "find" | "spell">) {
    this.#models = models;
  }

  async read(given: Frame): Promise<Sighting[]> {
    const whole = { x: 0, y: 0, width: given.width, height: given.height };
    const frame = { ...given, region: whole };
    const key = JSON.stringify([given.region, whole]);
    const before = this.#regions.get(key);
    let lines = before?.lines ?? [];
    for (const part of before ? this.#withLines(changedParts(before.frame, frame), lines) : [whole]) {
      const found = await this.#models.find(frame, overlap(grown(part, MARGIN), whole) as Box);
      lines = lines.filter(({ box }) => !overlap(heart(box), part));
      for (const box of found) {
        // The margin shows pieces of the lines around.
        const known = lines.some((line) => contains(line.box, pointIn(box)));
        if (!known && overlap(heart(box), part)) lines.push({ box, names: await this.#spell(frame, box) });
      }
    }
    remember(this.#regions, key, { frame, lines }, MOST_REGIONS);
    return inReadingOrder(lines).flatMap(({ box: { x, y }, names }) =>
      names.map((name) => ({ ...name, box: onSurface(given, { ...name.box, x: x + name.box.x, y: y + name.box.y }) })),
    );
  }

  /** Changed parts, each grown to hold the lines that it touches or may continue. */
  #withLines(changed: Box[], lines: TextLine[]): Box[] {
    const reach = ({ x, y, width, height }: Box): Box => heart({ x: x - height, y, width: width + 2 * height, height });
    let parts = merged(changed, MARGIN * 2);
    for (let apart = lines, count = -1; count !== apart.length; ) {
      count = apart.length;
      const touching = (part: Box): TextLine[] => apart.filter(({ box }) => overlap(reach(box), part));
      const taken = new Set(parts.flatMap(touching));
      parts = merged(
        parts.map((part) => extentOf([part, ...touching(part).map(({ box }) => box)])),
        0,
      );
      apart = apart.filter((line) => !taken.has(line));
    }
    return parts;
  }

  async #spell(frame: Frame, box: Box): Promise<Sighting[]> {
    const line = cropFrame(frame, box);
    const key = `${line.width} ${createHash("sha256").update(line.rgb).digest("base64")}`;
    const names = this.#spellings.get(key) ?? (await this.#models.spell(line));
    remember(this.#spellings, key, names, MOST_SPELLINGS);
    return names;
  }
}
