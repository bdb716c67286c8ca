import { type Box, overlap } from "../../elements/geometry.ts";
import type { Context, Finder, World } from "../../runtime/context.ts";
import { type Frame, sameFrame } from "../../runtime/drawing.ts";
import { SetupError } from "../../runtime/errors.ts";
import type { Picture } from "../../runtime/surface.ts";
import { type Reading, type Sampler, type Settings, type Source, unsupported, type Watch } from "../source.ts";
import { DrawnTargets } from "./drawn-targets.ts";
import { Eyes } from "./eyes.ts";
import { listingChanges } from "./listing-changes.ts";
import { showSighting, Tracker } from "./sightings.ts";
import type { Sighting, Vision } from "./vision.ts";

/** Wide enough to read ordinary text off. */
const LEGIBLE_PX = 1280;
/** What the sensor sends unless `res` has been set. */
const SMALL_PX = 256;

function demand(vision: Vision, recogniser: "ocr" | "yolo"): void {
  const lack = vision.lack(recogniser);
  if (lack) throw new SetupError(lack);
}

/** The screen sensor, `? screen`, and targets in pixels. With no `vision` it has the listing and plain pictures. */
export class ScreenSource implements Source {
  readonly #vision: Vision | undefined;
  #eyes: Eyes | undefined;

  constructor(vision?: Vision) {
    this.#vision = vision;
  }

  finder({ surface, secrets, clock }: World): Finder {
    if (!surface.drawing || !this.#vision) return surface;
    this.#eyes = new Eyes(surface.drawing, this.#vision, secrets);
    return new DrawnTargets(surface, this.#eyes, clock);
  }

  async start(settings: Settings, { world }: Watch): Promise<Sampler> {
    const { mode, region } = settings;
    const eyes = this.#eyes;
    if (!eyes && mode !== "ocr") throw unsupported(`S screen mode ${mode}`, world);
    if (eyes && mode === "yolo") await eyes.vision.classes();
    // A region that is off the screen fails the statement that sets it.
    if (region) await eyes?.drawing.frame(region);
    const listed = listingChanges(world, region);
    const drawn = eyes && pixelChanges(eyes, settings);
    return async ({ listing }: Parameters<Sampler>[0]): Promise<Reading[]> => [
      ...(listing && (mode === "ocr" || mode === "full") ? await listed() : []),
      ...((await drawn?.()) ?? []),
    ];
  }

  async query({ mode = "image", res = LEGIBLE_PX, region }: Settings, context: Context): Promise<string | Picture> {
    const { world, signal } = context;
    const { surface, secrets } = world;
    const eyes = this.#eyes;
    if (eyes && (mode === "ocr" || mode === "yolo")) demand(eyes.vision, mode);
    await surface.settle("requests", signal);
    const picture = mode === "image" && this.picture(res, world, region);
    if (picture) return picture;
    if (!eyes) throw unsupported(`? screen${mode === "image" ? "" : ` ${mode}`}`, world);
    const { frame, covered } = await eyes.shoot(region);
    const lines: string[] = [];
    for (const recogniser of mode === "full" ? (["yolo", "ocr"] as const) : [mode as "ocr" | "yolo"]) {
      const lack = eyes.vision.lack(recogniser);
      if (lack) context.note(lack);
      else if (recogniser === "yolo")
        lines.push(...(await eyes.detect(frame)).map((each) => `${showSighting(each)} ${each.score.toFixed(2)}`));
      else {
        eyes.asked = await eyes.read(frame);
        lines.push(...eyes.asked.map(showSighting));
      }
    }
    const text = lines.join("\n") || `(no ${mode === "yolo" ? "objects" : "text"})`;
    if (mode !== "full") return text;
    return { ...(await eyes.vision.picture(frame, res, await covered())), caption: secrets.mask(text) };
  }

  picture(size: number, { surface, secrets }: World, region?: Box): Promise<Picture> | undefined {
    return this.#eyes && secrets.any ? this.#eyes.picture(size, region) : surface.capture?.({ size, region });
  }

  close(): unknown {
    return this.#vision?.close();
  }
}

/** What has changed in the pixels since the last call. With nothing drawn, the default mode takes no screenshot. */
function pixelChanges(eyes: Eyes, { mode, res = SMALL_PX, region }: Settings): () => Promise<Reading[]> {
  const { drawing, vision } = eyes;
  const tracker = new Tracker();
  let last: { frame: Frame; parts: string } | undefined;
  return async (): Promise<Reading[]> => {
    // Why a tree cannot be read, as while a dialog is open, is for the listing to say.
    const sketch = mode === "ocr" || mode === "full" ? await drawing.sketch().catch(() => undefined) : { drawn: [] };
    if (!sketch) return [];
    const parts = sketch.drawn.filter((part) => !region || overlap(part, region));
    const wanted = { ocr: parts.length > 0, yolo: mode === "yolo" || mode === "full" };
    const uses = (recogniser: "ocr" | "yolo"): boolean => wanted[recogniser] && !vision.lack(recogniser);
    const lacks = (["ocr", "yolo"] as const).flatMap((state): Reading[] =>
      wanted[state] && !uses(state) ? [{ state, text: `(${vision.lack(state)})` }] : [],
    );
    if (mode === "ocr" && !uses("ocr")) {
      last = undefined;
      return [...lacks, ...tracker.follow([])];
    }
    const pictured = mode === "image" || mode === "full";
    const { frame, covered } = pictured ? await eyes.shoot(region) : { frame: await drawing.frame(region) };
    if (sameFrame(frame, last?.frame) && last?.parts === JSON.stringify(parts)) return lacks;
    const sightings: Sighting[] = [
      ...(uses("yolo") ? await eyes.detect(frame) : []),
      ...(uses("ocr") ? await eyes.readUntold(frame, parts) : []),
    ];
    const pictures = covered ? [{ picture: await vision.picture(frame, res, await covered()) }] : [];
    last = { frame, parts: JSON.stringify(parts) };
    return [...lacks, ...tracker.follow(sightings), ...pictures];
  };
}
