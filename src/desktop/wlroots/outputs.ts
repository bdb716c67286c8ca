import { closeSync, ftruncateSync, openSync, readSync } from "node:fs";
import { type Box, overlap, type Point } from "../../elements/geometry.ts";
import { CommandError } from "../../runtime/errors.ts";
import { scratchFile } from "../scratch-file.ts";
import { extentOf, fromOrigin } from "../screens.ts";
import type { Raster } from "../window-system.ts";
import type { Wire } from "./wire.ts";

export const SCREENCOPY = "zwlr_screencopy_manager_v1";
const FRAME = { buffer: 0, flags: 1, ready: 2, failed: 3 };
const ORDERS: Record<number, Raster["order"]> = { 0: "bgrx", 1: "bgrx", 875708993: "rgbx", 875709016: "rgbx" };

interface Output extends Box {
  id: number;
  turned: boolean;
}

/** The monitors and their pixels. */
export class Outputs {
  readonly #wire: Wire;
  readonly #manager: number;
  readonly #outputs = new Map<number, Output>();
  #copier: [screencopy: number, shm: number] | undefined;

  constructor(wire: Wire) {
    this.#wire = wire;
    this.#manager = wire.bind("zxdg_output_manager_v1");
  }

  /** The compositor's position of the surface's 0,0. */
  get origin(): Point {
    return extentOf([...this.#outputs.values()]);
  }

  async screens(): Promise<Box[]> {
    const wire = this.#wire;
    const globals = wire.globals.filter(({ face }) => face === "wl_output");
    for (const name of this.#outputs.keys())
      if (!globals.some((global) => global.name === name)) this.#outputs.delete(name);
    for (const global of globals.filter(({ name }) => !this.#outputs.has(name))) {
      const output: Output = { id: 0, turned: false, x: 0, y: 0, width: 0, height: 0 };
      output.id = wire.bind(global, (opcode, body) => {
        if (opcode === 0) output.turned = body.readInt32LE(body.length - 4) !== 0;
      });
      const logical = wire.create((opcode, body) => {
        if (opcode === 0) Object.assign(output, { x: body.readInt32LE(0), y: body.readInt32LE(4) });
        if (opcode === 1) Object.assign(output, { width: body.readInt32LE(0), height: body.readInt32LE(4) });
      });
      wire.send(this.#manager, 1, logical, output.id);
      this.#outputs.set(global.name, output);
      await wire.sync();
    }
    return [...this.#outputs.values()].map((output) => fromOrigin(output, this.origin));
  }

  /** Monitors of different scales are brought to the finest. */
  async grab(region: Box): Promise<Raster> {
    const parts: { box: Box; raster: Raster }[] = [];
    for (const output of this.#outputs.values()) {
      const screen = fromOrigin(output, this.origin);
      const box = overlap(region, screen);
      if (box) parts.push({ box, raster: await this.#copy(output, fromOrigin(box, screen)) });
    }
    const [first] = parts;
    if (first?.box.width === region.width && first.box.height === region.height) return first.raster;
    const scale = Math.max(1, ...parts.map(({ box, raster }) => raster.width / box.width));
    const [width, height] = [Math.round(region.width * scale), Math.round(region.height * scale)];
    const pixels = new Uint32Array(width * height);
    for (const { box, raster } of parts) {
      const from = new Uint32Array(raster.data.buffer);
      const [left, top] = [Math.floor((box.x - region.x) * scale), Math.floor((box.y - region.y) * scale)];
      const [across, down] = [Math.floor(box.width * scale), Math.floor(box.height * scale)];
      for (let y = 0; y < down; y++) {
        const row = Math.floor((y * raster.height) / down) * raster.width;
        for (let x = 0; x < across; x++)
          pixels[(top + y) * width + left + x] = from[row + Math.floor((x * raster.width) / across)] as number;
      }
    }
    return { data: new Uint8Array(pixels.buffer), width, height, order: first?.raster.order ?? "bgrx" };
  }

  async #copy(output: Output, part: Box): Promise<Raster> {
    const wire = this.#wire;
    if (output.turned) throw new CommandError("unsupported", "a rotated monitor cannot be pictured on this compositor");
    this.#copier ??= [wire.bind(SCREENCOPY), wire.bind("wl_shm")];
    const [screencopy, shm] = this.#copier;
    let upsideDown = false;
    let next: (event: Buffer | undefined) => void = () => {};
    const frame = wire.create((opcode, body) => {
      if (opcode === FRAME.flags) upsideDown = !!(body.readUInt32LE(0) & 1);
      else next(opcode === FRAME.failed ? undefined : body);
    });
    const answer = async (request: () => void): Promise<Buffer> => {
      const body = await wire.until<Buffer | undefined>((done) => {
        next = done;
        request();
      });
      if (!body) throw new CommandError("failed", "the compositor could not copy the screen");
      return body;
    };
    const file = scratchFile("/dev/shm");
    try {
      const offer = await answer(() =>
        wire.send(screencopy, 1, frame, 0, output.id, part.x, part.y, part.width, part.height),
      );
      const [format = 0, width = 0, height = 0, stride = 0] = [0, 4, 8, 12].map((at) => offer.readUInt32LE(at));
      const order = ORDERS[format];
      if (!order)
        throw new CommandError("unsupported", "the monitor has more than 8 bits a colour, which cannot be pictured");
      ftruncateSync(file, stride * height);
      const [pool, buffer] = [wire.create(), wire.create()];
      wire.send(shm, 0, pool, stride * height);
      wire.send(pool, 0, buffer, 0, width, height, stride, format);
      wire.send(pool, 1);
      await wire.pass(openSync(`/proc/self/fd/${file}`, "r+"));
      await answer(() => wire.send(frame, 0, buffer)).finally(() => wire.send(buffer, 0));
      const data = new Uint8Array(width * height * 4);
      if (stride === width * 4 && !upsideDown) readSync(file, data, 0, data.length, 0);
      else
        for (let y = 0; y < height; y++)
          readSync(file, data, y * width * 4, width * 4, (upsideDown ? height - 1 - y : y) * stride);
      return { data, width, height, order };
    } finally {
      wire.send(frame, 1);
      closeSync(file);
    }
  }
}
