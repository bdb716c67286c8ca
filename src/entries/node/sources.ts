import type { Sources } from "../../senses/source.ts";
import type { OpenOptions } from "./open-bus.ts";

/** What this machine senses, whichever surface is open. A source costs nothing until it is started or asked. */
export function machineSources(_options: OpenOptions): Sources {
  return {};
}
