import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

const varint = (n: number): number[] => (n < 128 ? [n] : [(n % 128) + 128, ...varint(Math.floor(n / 128))]);
const int = (field: number, n: number) => [...varint(field * 8), ...varint(n)];
const bytes = (field: number, ...parts: (string | number[])[]) => {
  const all = parts.flatMap((part) => (typeof part === "string" ? [...Buffer.from(part)] : part));
  return [...varint(field * 8 + 2), ...varint(all.length), ...all];
};

function constant(name: string, dims: number[], values: Float32Array | BigInt64Array) {
  const type = values instanceof Float32Array ? 1 : 7;
  const raw = [...new Uint8Array(values.buffer)];
  return bytes(5, ...dims.map((dim) => int(1, dim)), int(2, type), bytes(8, name), bytes(9, raw));
}

function node(op: string, inputs: string[], output: string, attributes: Record<string, number | number[]> = {}) {
  const set = Object.entries(attributes).map(([name, value]) =>
    Array.isArray(value)
      ? bytes(5, bytes(1, name), ...value.map((n) => int(8, n)), int(20, 7))
      : bytes(5, bytes(1, name), int(3, value), int(20, 2)),
  );
  return bytes(1, ...inputs.map((input) => bytes(1, input)), bytes(2, output), bytes(4, op), ...set);
}

function port(field: number, name: string, dims?: number[]) {
  const shape = dims ? bytes(2, ...dims.map((dim) => bytes(1, int(1, dim)))) : [];
  return bytes(field, bytes(1, name), bytes(2, bytes(1, int(1, 1), shape)));
}

export type Layout = "columns" | "rows" | "finished" | "classifier";

/**
 * An ONNX detector of red ("apple") and blue ("men's hat") squares that are a quarter of the frame's longer side. It
 * scores a window every 8 pixels, so each square has several boxes that overlap.
 */
function model(layout: Layout, named: boolean): Uint8Array {
  const middles = Array.from({ length: 169 }, (_, n) => [16 + (n % 13) * 8, 16 + Math.floor(n / 13) * 8]);
  const row = (of: (x: number, y: number) => number) => middles.map(([x, y]) => of(x, y));
  const centred = [row((x) => x), row((_, y) => y), row(() => 32), row(() => 32)];
  const corners = [row((x) => x - 16), row((_, y) => y - 16), row((x) => x + 16), row((_, y) => y + 16)];
  const boxes = layout === "finished" ? corners : layout === "rows" ? [...centred, row(() => 1)] : centred;
  const parts = layout === "finished" ? ["boxes", "best", "kind"] : ["boxes", "scores"];
  const graph = [
    node("AveragePool", ["images"], "colours", { kernel_shape: [32, 32], strides: [8, 8] }),
    node("Conv", ["colours", "weights", "bias"], "grid"),
    node("Reshape", ["grid", "shape"], "scores"),
    node("ReduceMax", ["scores"], "best", { axes: [1] }),
    node("ArgMax", ["scores"], "index", { axis: 1 }),
    node("Cast", ["index"], "kind", { to: 1 }),
    node("Concat", parts, "columns", { axis: 1 }),
    layout === "classifier"
      ? node("Flatten", ["best"], "output")
      : node("Transpose", ["columns"], "output", { perm: layout === "columns" ? [0, 1, 2] : [0, 2, 1] }),
    constant("weights", [2, 3, 1, 1], new Float32Array([2, -2, 0, 0, -2, 2])),
    constant("bias", [2], new Float32Array([-1, -1])),
    constant("shape", [3], new BigInt64Array([1n, 2n, 169n])),
    constant("boxes", [1, boxes.length, 169], new Float32Array(boxes.flat())),
    bytes(2, "squares"),
    port(11, "images", [1, 3, 128, 128]),
    port(12, "output"),
  ];
  const names = named ? bytes(14, bytes(1, "names"), bytes(2, `{0: 'apple', 1: "men's hat"}`)) : [];
  return new Uint8Array([...int(1, 8), ...bytes(7, ...graph), ...bytes(8, int(2, 13)), ...names]);
}

/** Gives what writes a detector's file, which is removed after the file's tests. */
export function useDetectors() {
  const folder = mkdtempSync(join(tmpdir(), "clx-yolo-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  return (layout: Layout = "columns", named = true) => {
    const file = join(folder, `${layout}-${named}.onnx`);
    writeFileSync(file, model(layout, named));
    return file;
  };
}
