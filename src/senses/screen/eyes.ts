import { type Box, contains, grown, merged, overlap, pointIn } from "../../elements/geometry.ts";
import type { Mark } from "../../elements/marks.ts";
import { cropFrame, type Drawing, type Frame, sameFrame } from "../../runtime/drawing.ts";
import { MASK, type Secrets } from "../../runtime/secrets.ts";
import type { Picture } from "../../runtime/surface.ts";
import { blurred, nearlyHolds } from "./likeness.ts";
import type { Sighting, Vision } from "./vision.ts";

/** A secret that is broken over lines shows in pieces. One of this length gives it away. */
const TELLING_CHARS = 10;

/** A surface's pixels as text, objects and pictures, with no secret in any of them. */
export class Eyes {
  readonly drawing: Drawing;
  readonly vision: Vision;
  /** The lines that `? screen ocr` last gave. A statement may name one wherever it is, as in an image. */
  asked: Sighting[] = [];
  readonly #secrets: Secrets;
  #detected: { frame: Frame; objects: Sighting[] } | undefined;

  constructor(drawing: Drawing, vision: Vision, secrets: Secrets) {
    this.drawing = drawing;
    this.vision = vision;
    this.#secrets = secrets;
  }

  /** The lines of text in these parts of a frame, by default all of it. One that shows a secret is masked whole. */
  async read(frame: Frame, parts: Box[] = [frame.region]): Promise<Sighting[]> {
    const shown = merged(parts, 0).flatMap((part) => overlap(part, frame.region) ?? []);
    const lines = (await Promise.all(shown.map((part) => this.vision.read(cropFrame(frame, part))))).flat();
    if (!lines.length || !this.#secrets.any) return lines;
    const secret = await this.#secretTexts();
    const hidden = ({ name, box }: Sighting): boolean =>
      this.#showsSecret(name) || secret.some((mark) => contains(grown(mark.box, 2), pointIn(box)));
    return lines.map((line) => (hidden(line) ? { ...line, name: MASK } : line));
  }

  /** The same, without the lines that a tree has too. */
  async readUntold(frame: Frame, parts: Box[]): Promise<Sighting[]> {
    const lines = await this.read(frame, parts);
    const { texts } = lines.length ? await this.drawing.sketch(true) : { texts: [] };
    const told = (line: Sighting): boolean =>
      texts.some(({ name, box }) => contains(box, pointIn(line.box)) && nearlyHolds(name, line.name));
    return lines.filter((line) => !told(line));
  }

  async detect(frame: Frame): Promise<Sighting[]> {
    if (!this.#detected || !sameFrame(frame, this.#detected.frame))
      this.#detected = { frame, objects: await this.vision.detect(frame) };
    return this.#detected.objects;
  }

  /** A frame, and the boxes in it that show a secret. Text may move meanwhile, so it is sought before and after. */
  async shoot(region?: Box): Promise<{ frame: Frame; covered: () => Promise<Box[]> }> {
    const before = await this.#secretTexts();
    const frame = await this.drawing.frame(region);
    const after = await this.#secretTexts();
    const covered = async (): Promise<Box[]> => {
      const reads = this.#secrets.any && !this.vision.lack("ocr");
      const lines = reads ? await this.read(frame, (await this.drawing.sketch()).drawn) : [];
      return [...before, ...after, ...lines.filter(({ name }) => name === MASK)].map(({ box }) => grown(box, 2));
    };
    return { frame, covered };
  }

  async picture(size: number, region?: Box): Promise<Picture> {
    const { frame, covered } = await this.shoot(region);
    return this.vision.picture(frame, size, await covered());
  }

  async #secretTexts(): Promise<Mark[]> {
    const secrets = this.#secrets;
    const { texts } = secrets.any ? await this.drawing.sketch(true) : { texts: [] };
    return texts.filter(({ name, secret }) => secret || secrets.mask(name) !== name);
  }

  #showsSecret(line: string): boolean {
    const secrets = this.#secrets;
    const shows = (value: string): boolean => {
      for (let end = Math.min(value.length, TELLING_CHARS); end <= value.length; end++)
        if (blurred(line).includes(blurred(value.slice(Math.max(0, end - TELLING_CHARS), end)))) return true;
      return nearlyHolds(line, value);
    };
    return secrets.mask(line) !== line || secrets.names.some((name) => shows(secrets.valueFor(name) as string));
  }
}
