import { readFile } from "node:fs/promises";
import type { InferenceSession } from "onnxruntime-web";
import { type Box, overlap } from "../../elements/geometry.ts";
import { type Frame, onSurface } from "../../runtime/drawing.ts";
import { messageOf } from "../../runtime/errors.ts";
import type { Sighting } from "../../senses/screen/vision.ts";
import { classNames } from "./class-names.ts";
import { type Encoding, infer, type Output, openModel, type Size } from "./tensors.ts";

const ENCODING: Encoding = { order: "rgb", gain: 1 / 255, bias: 0, padding: 114 / 255 };
/** For a model that takes any size. */
const DEFAULT_SIDE = 640;
const LEAST_SCORE = 0.25;
/** Two boxes of one class are one object if they share more of their area than this. */
const SAME_OBJECT = 0.45;
const MOST_OBJECTS = 100;

interface Candidate {
  kind: number;
  score: number;
  box: Box;
}

function sharedArea(a: Box, b: Box): number {
  const { width, height } = overlap(a, b) ?? { width: 0, height: 0 };
  return (width * height) / (a.width * a.height + b.width * b.height - width * height);
}

/** Non-maximum suppression. */
function strongest(candidates: Candidate[]): Candidate[] {
  const kept: Candidate[] = [];
  for (const candidate of candidates.sort((a, b) => b.score - a.score)) {
    const repeats = ({ kind, box }: Candidate): boolean =>
      kind === candidate.kind && sharedArea(box, candidate.box) > SAME_OBJECT;
    if (kept.length < MOST_OBJECTS && !kept.some(repeats)) kept.push(candidate);
  }
  return kept;
}

/**
 * Takes the three layouts that exporters write: a column for each box with a score for each class (v8 to v12), a row
 * with an objectness too (v5, v7), and a row of corners, score and class (v10, and exports that suppress by themselves).
 */
function decode({ data, dims }: Output, classes: number): Candidate[] {
  const [, rows = 0, columns = 0] = dims;
  const inColumns = classes ? rows === 4 + classes && columns !== 6 : rows < columns;
  const [count, fields] = inColumns ? [columns, rows] : [rows, columns];
  const finished = !inColumns && fields === 6 && data.every((value, at) => at % 6 < 5 || Number.isInteger(value));
  if (dims.length !== 3 || fields < 5 || (classes && !inColumns && !finished && fields !== 5 + classes))
    throw new Error(`its output has the shape ${dims.join("x")}, which is not a YOLO detector's`);
  const candidates: Candidate[] = [];
  for (let index = 0; index < count; index++) {
    const field = (n: number): number => data[inColumns ? n * count + index : index * fields + n] as number;
    const first = inColumns ? 4 : 5;
    let best = first;
    for (let n = first + 1; n < fields; n++) if (field(n) > field(best)) best = n;
    const score = finished ? field(4) : field(best) * (inColumns ? 1 : field(4));
    if (!(score >= LEAST_SCORE)) continue;
    const [a, b, c, d] = [field(0), field(1), field(2), field(3)];
    const box = finished
      ? { x: a, y: b, width: c - a, height: d - b }
      : { x: a - c / 2, y: b - d / 2, width: c, height: d };
    candidates.push({ kind: finished ? field(5) : best - first, score, box });
  }
  return candidates;
}

/** A YOLO model from the user's file. */
export class Detector {
  readonly classes: string[];
  readonly #model: InferenceSession;
  readonly #size: Size;

  private constructor(model: InferenceSession, size: Size, classes: string[]) {
    this.#model = model;
    this.#size = size;
    this.classes = classes;
  }

  static async open(file: string): Promise<Detector> {
    const bytes = await readFile(file);
    const model = await openModel(bytes).catch((error) => {
      throw new Error(`it is not an ONNX model that can be run (${messageOf(error).replace(/.*ERROR_MESSAGE: /, "")})`);
    });
    const [input] = model.inputMetadata;
    if (!input?.isTensor || input.type !== "float32" || input.shape.length !== 4 || input.shape[1] !== 3)
      throw new Error("it does not take a 1x3xHxW image of 32-bit floats. Export it again, without half precision");
    const [height = 0, width = 0] = input.shape
      .slice(2)
      .map((side) => (Number(side) > 0 ? Number(side) : DEFAULT_SIDE));
    return new Detector(model, { width, height }, classNames(bytes));
  }

  /** The frame keeps its proportions, in the middle of the model's input. */
  async detect(frame: Frame): Promise<Sighting[]> {
    const size = this.#size;
    const from = { x: 0, y: 0, width: frame.width, height: frame.height };
    const scale = Math.min(size.width / from.width, size.height / from.height);
    const [width = 1, height = 1] = [from.width, from.height].map((side) => Math.max(1, Math.round(side * scale)));
    const to = { x: (size.width - width) >> 1, y: (size.height - height) >> 1, width, height };
    const output = await infer(this.#model, frame, { from, to, size }, ENCODING);
    return strongest(decode(output, this.classes.length)).flatMap(({ kind, score, box }): Sighting[] => {
      const seen = overlap(box, to);
      if (!seen) return [];
      const [x, y] = [(seen.x - to.x) / scale, (seen.y - to.y) / scale];
      const placed = onSurface(frame, { x, y, width: seen.width / scale, height: seen.height / scale });
      return [{ role: "img", name: this.classes[kind] ?? `class ${kind}`, score, box: placed }];
    });
  }
}
