import { availableParallelism } from "node:os";
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import type { Box } from "../../elements/geometry.ts";
import type { Frame } from "../../runtime/drawing.ts";

/** Half of the cores are left to the executor and the app. */
env.wasm.numThreads = Math.max(1, Math.min(4, availableParallelism() >> 1));
env.logLevel = "fatal";

export interface Size {
  width: number;
  height: number;
}

/** How a model takes an image: each byte times `gain`, plus `bias`. What the image does not fill is `padding`. */
export interface Encoding {
  order: "rgb" | "bgr";
  gain: number;
  bias: number;
  padding: number;
}

export interface Output {
  data: Float32Array;
  dims: readonly number[];
}

export function openModel(bytes: Uint8Array): Promise<InferenceSession> {
  return InferenceSession.create(bytes, { logSeverityLevel: 4 });
}

/** Runs a model on the part `from` of a frame, scaled to lie at `to` in an input of this size. */
export async function infer(
  model: InferenceSession,
  frame: Frame,
  { from, to, size }: { from: Box; to: Box; size: Size },
  { order, gain, bias, padding }: Encoding,
): Promise<Output> {
  const { rgb, width, height } = frame;
  const plane = size.width * size.height;
  const input = new Float32Array(3 * plane).fill(padding);
  const source = (index: number, start: number, scale: number, most: number): number =>
    Math.max(0, Math.min(most - 1, start + (index + 0.5) * scale - 0.5));
  for (let row = 0; row < to.height; row++) {
    const y = source(row, from.y, from.height / to.height, height);
    const down = y % 1;
    const below = down ? width * 3 : 0;
    for (let column = 0; column < to.width; column++) {
      const x = source(column, from.x, from.width / to.width, width);
      const across = x % 1;
      const beside = across ? 3 : 0;
      const out = (to.y + row) * size.width + to.x + column;
      for (let channel = 0, at = (Math.floor(y) * width + Math.floor(x)) * 3; channel < 3; channel++, at++) {
        const upper = (rgb[at] as number) * (1 - across) + (rgb[at + beside] as number) * across;
        const lower = (rgb[at + below] as number) * (1 - across) + (rgb[at + below + beside] as number) * across;
        input[(order === "rgb" ? channel : 2 - channel) * plane + out] =
          (upper * (1 - down) + lower * down) * gain + bias;
      }
    }
  }
  const feeds = { [model.inputNames[0] as string]: new Tensor("float32", input, [1, 3, size.height, size.width]) };
  return (await model.run(feeds))[model.outputNames[0] as string] as unknown as Output;
}
