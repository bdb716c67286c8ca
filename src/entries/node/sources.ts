import { systemSource } from "../../devices/system-state.ts";
import { LocalVision } from "../../recognisers/vision/local-vision.ts";
import { ScreenSource } from "../../senses/screen/screen-source.ts";
import type { Sources } from "../../senses/source.ts";
import { hearingSources } from "./hearing.ts";
import type { OpenOptions } from "./open-bus.ts";

/** What this machine senses, whichever surface is open. A source costs nothing until it is started or asked. */
export function machineSources(options: OpenOptions): Sources {
  return { ...hearingSources(options), sys: systemSource, screen: new ScreenSource(new LocalVision(options)) };
}
