import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import sharp from "sharp";
import { describe, expect, onTestFinished, test } from "vitest";
import { check } from "../../src/cli/checks/vision.ts";
import { LocalVision } from "../../src/recognisers/vision/local-vision.ts";
import { TextModels } from "../../src/recognisers/vision/text-models.ts";
import { TextReader } from "../../src/recognisers/vision/text-reader.ts";
import { useDetectors } from "./tiny-detector.ts";

const detector = useDetectors();

async function frameOf(image: Buffer, { x = 0, y = 0, density = 1 } = {}) {
  const { data: rgb, info } = await sharp(image).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  return { rgb, width, height, region: { x, y, width: width / density, height: height / density } };
}

const drawn = (body: string, width: number, height: number, place?: object) =>
  frameOf(
    Buffer.from(
      `<svg width="${width}" height="${height}"><rect width="100%" height="100%" fill="white"/>${body}</svg>`,
    ),
    place,
  );

function visionOf(yolo?: string) {
  const vision = new LocalVision({ yolo });
  onTestFinished(() => vision.close());
  return vision;
}

test("OCR reads again only the line that changed, and spells no line that has only moved", async () => {
  const models = await TextModels.open();
  let [searched, spelt] = [0, 0];
  const reader = new TextReader({
    find(frame, part) {
      searched += part.width * part.height;
      return models.find(frame, part);
    },
    spell(frame) {
      spelt++;
      return models.spell(frame);
    },
  });
  const read = async (...lines: string[]) => {
    [searched, spelt] = [0, 0];
    const texts = lines.map((line, n) => `<text x="20" y="${40 + n * 32}" xml:space="preserve">${line}</text>`);
    const frame = await drawn(`<g font-family="DejaVu Sans" font-size="18">${texts.join("")}</g>`, 448, 320);
    return (await reader.read(frame)).map(({ name }) => name);
  };
  const first = ["Score 10", "Total is $4.50", "Play", "Quit"];
  expect(await read("Score 10", "Total is $4.50", "Play        Quit")).toEqual(first);
  expect(await read("Score 10", "Total is $4.50", "Play        Quit")).toEqual(first);
  expect([searched, spelt]).toEqual([0, 0]);
  expect(await read("Score 1075", "Total is $4.50", "Play        Quit")).toEqual(first.with(0, "Score 1075"));
  expect(spelt).toBe(1);
  expect(searched).toBeLessThan((448 * 320) / 10);
  expect(await read("Score 1075", "Total is", "")).toEqual(["Score 1075", "Total is"]);
  expect(await read("", "", "", "", "Score 1075")).toEqual(["Score 1075"]);
  expect(await read()).toEqual([]);
});

describe("the detector", () => {
  const SQUARES = `<rect x="64" y="32" width="128" height="128" fill="red"/><rect x="352" y="96" width="128" height="128" fill="blue"/>`;
  const found = async (yolo: string, ...frame: Parameters<typeof drawn>) =>
    (await visionOf(yolo).detect(await drawn(...frame)))
      .map(({ name, box }) => [name, ...Object.values(box).map(Math.round)])
      .sort();

  test.each(["columns", "rows", "finished"] as const)("gives one named box for each object from %s", async (layout) => {
    expect(await found(detector(layout), SQUARES, 512, 256)).toEqual([
      ["apple", 64, 32, 128, 128],
      ["men's hat", 352, 96, 128, 128],
    ]);
  });

  test("places boxes of a tall region on a scaled display, and numbers classes that have no names", async () => {
    const square = `<rect x="64" y="288" width="128" height="128" fill="blue"/>`;
    expect(await found(detector("columns", false), square, 256, 512, { x: 100, y: 10, density: 2 })).toEqual([
      ["class 1", 132, 154, 64, 64],
    ]);
  });

  test("names a file that is missing, is no model, or is no detector", async () => {
    expect(() => new LocalVision({ yolo: "none.onnx" })).toThrow("there is no detector at none.onnx");
    await expect(visionOf(import.meta.filename).classes()).rejects.toThrow(/vision.test.ts .* not an ONNX model/);
    await expect(found(detector("classifier"), "", 8, 8)).rejects.toThrow("shape 1x169, which is not a YOLO");
    await expect(visionOf().classes()).rejects.toThrow("--yolo FILE.onnx");
  });

  // A trained model's licence keeps it out of the project. docs/senses.md says how to run this.
  const { CLX_TEST_YOLO: trained } = process.env;
  test.runIf(trained).each(["cat", "person", "cup"])("finds the %s with a trained model", async (name) => {
    const photo = await frameOf(readFileSync(join(dirname(trained), `${name}.jpg`)));
    expect((await visionOf(trained).detect(photo))[0].name).toBe(name);
  });
});

test("doctor runs both recognisers", async () => {
  expect(await check({ yolo: detector() })).toMatchObject([
    { subject: "ocr", state: "ok" },
    { subject: "yolo", state: "ok", text: expect.stringContaining("2 classes") },
  ]);
});
