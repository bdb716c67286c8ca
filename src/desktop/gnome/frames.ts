import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Box } from "../../elements/geometry.ts";
import { CommandError } from "../../runtime/errors.ts";
import type { Environment, Raster } from "../window-system.ts";

const FRAME_MS = 15_000;

export const NEEDS_GSTREAMER =
  "screenshots need GStreamer: install gstreamer1.0-tools, gstreamer1.0-pipewire and gstreamer1.0-plugins-base";

/** GNOME gives pixels only as a PipeWire stream. GStreamer reads one frame of it. */
export async function readFrame(node: number, extent: Box, region: Box, env: Environment): Promise<Raster> {
  const pipeline = `-q pipewiresrc path=${node} num-buffers=1 always-copy=true ! video/x-raw ! videoconvert ! videoscale ! video/x-raw,format=BGRx,width=${extent.width},height=${extent.height} ! fdsink`;
  const size = extent.width * extent.height * 4;
  const options = {
    env,
    encoding: "buffer" as const,
    maxBuffer: size * 2,
    timeout: FRAME_MS,
    killSignal: "SIGKILL" as const,
  };
  const { stdout } = await promisify(execFile)("gst-launch-1.0", pipeline.split(" "), options).catch((error) => {
    if (error.code === "ENOENT" || /no element/.test(error.stderr))
      throw new CommandError("unsupported", NEEDS_GSTREAMER);
    throw new CommandError(
      "failed",
      `PipeWire gave no picture of the screen: ${`${error.stderr}`.split("\n")[0] || "is wireplumber running?"}`,
    );
  });
  if (stdout.length < size) throw new CommandError("failed", "PipeWire gave no picture of the screen");
  const { width, height } = region;
  const data = new Uint8Array(width * height * 4);
  for (let y = 0; y < height; y++) {
    const from = ((region.y + y) * extent.width + region.x) * 4;
    stdout.copy(data, y * width * 4, from, from + width * 4);
  }
  return { data, width, height, order: "bgrx" };
}
