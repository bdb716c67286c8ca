import type { Requests } from "x11";
import type { Box } from "../../elements/geometry.ts";
import { CommandError } from "../../runtime/errors.ts";
import type { Raster } from "../window-system.ts";
import type { Connection } from "./connection.ts";

const Z_PIXMAP = 2;
const ALL_PLANES = 0xffffffff;
/** Below this, the pixels come sooner in the reply itself than through shared memory. */
const SHARED_FROM_BYTES = 32_768;

type Segment = Requests<"getImage" | "detach"> & { size: number; buffer: Buffer };

/** The monitors and their pixels. */
export class Screen {
  readonly #x: Connection;
  #monitors: Box[] | undefined;
  #segment: Segment | undefined;
  #remote = false;

  constructor(x: Connection) {
    this.#x = x;
    x.onEvent((event) => {
      if (event.name === "ConfigureNotify" && event.wid === x.root) this.#monitors = undefined;
    });
  }

  monitors(fresh?: boolean): Box[] | Promise<Box[]> {
    return (!fresh && this.#monitors) || this.#readMonitors();
  }

  async grab({ x: left, y: top, width, height }: Box): Promise<Raster> {
    const x = this.#x;
    if (x.depth !== 24 && x.depth !== 32)
      throw new CommandError("unsupported", `screenshots need a display of depth 24, and this one has ${x.depth}`);
    const size = width * height * 4;
    const segment = size < SHARED_FROM_BYTES ? undefined : await this.#segmentOf(size);
    if (segment)
      await x.ask((done) => segment.getImage(x.root, left, top, width, height, ALL_PLANES, Z_PIXMAP, 0, done));
    const { data } = segment
      ? { data: segment.buffer }
      : await x.ask<{ data: Buffer }>((done) =>
          x.client.GetImage(Z_PIXMAP, x.root, left, top, width, height, ALL_PLANES, done),
        );
    return { data, width, height, order: "bgrx" };
  }

  /** Nothing where the server is on another machine. */
  async #segmentOf(size: number): Promise<Segment | undefined> {
    if (this.#remote || (this.#segment && this.#segment.size >= size)) return this.#segment;
    this.#segment?.detach();
    this.#segment = await this.#x
      .extension<Requests<"createSegment">>("shm")
      .then((shm) => this.#x.ask<Segment>((done) => shm.createSegment(size, done)))
      .catch(() => undefined);
    this.#remote = !this.#segment;
    return this.#segment;
  }

  async #readMonitors(): Promise<Box[]> {
    const x = this.#x;
    const { width, height } = await x.ask<Box>((done) => x.client.GetGeometry(x.root, done));
    const monitors = await x
      .extension<Requests<"QueryScreens">>("xinerama")
      .then((xinerama) => x.ask<Box[]>((done) => xinerama.QueryScreens(done)))
      .catch(() => []);
    this.#monitors = monitors.length ? monitors : [{ x: 0, y: 0, width, height }];
    return this.#monitors;
  }

  close(): void {
    this.#segment?.detach();
  }
}
