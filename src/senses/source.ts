import type { Box } from "../elements/geometry.ts";
import type { Context, Finder, World } from "../runtime/context.ts";
import { CommandError } from "../runtime/errors.ts";
import type { Sound } from "../runtime/senses.ts";
import type { Picture } from "../runtime/surface.ts";

export type SensorName =
  "screen" | "key" | "mouse" | "pad" | "midi" | "voice" | "audio" | "app" | "clip" | "time" | "sys" | "console" | "net";

export interface Settings {
  /** Absent for a sensor that has no modes. */
  mode?: string;
  /** The most readings of one state in a second. */
  rate: number;
  /** The most pixels on an image's longer side, if `S` has set it. */
  res?: number;
  region?: Box;
}

export interface Reading {
  /** One terse line, without the sensor's name. Text from outside must be quoted, with `show`. */
  text?: string;
  /**
   * Names the state that the text gives, such as `ls` for a stick. The hub passes a state on only when it has changed,
   * at most at the sensor's rate, and a newer one replaces one that is still waiting. Without it, the text is an
   * event, and each counts.
   */
  state?: string;
  /** The state is no more. That is sent only to a producer that had been told of it. */
  gone?: boolean;
  /** Typed characters, in place of `text`. A run of them becomes one quoted string. */
  typed?: string;
  picture?: Picture;
  sound?: Sound;
}

export interface Watch {
  world: World;
  /** Aborts when the sensor is turned off or its settings change. The source must then let go of all it holds. */
  signal: AbortSignal;
  /** Cheap: call it for every event. Our own input must not be reported. */
  report(reading: Reading): void;
  /** The device went away. The producer is told, and the sensor is off. */
  fail(error: unknown): void;
}

/** Takes the readings of what has changed since its last call. `listing` asks for the listing's changes too. */
export type Sampler = (options: { listing: boolean; signal: AbortSignal }) => Promise<Reading[]>;

/** Where one sensor's readings come from. It must cost nothing until one of these is called. */
export interface Source {
  /**
   * Resolves once it is watching, and throws if it cannot. It is called anew after each change of settings. A source
   * that has to be asked gives a sampler, which the hub calls at the sensor's rate or at the end of a turn.
   */
  // biome-ignore lint/suspicious/noConfusingVoidType: most sources return nothing
  start?(settings: Settings, watch: Watch): Sampler | void | Promise<Sampler | void>;
  /** The value of `?`, whether the sensor is on or not. `settings.mode` is the mode that the query names, if any. */
  query?(settings: Settings, context: Context): unknown;
  /** Of the screen: a picture for the host. */
  picture?(size: number, world: World): Promise<Picture> | undefined;
  /** Of the screen: what finds targets in place of the surface. It is called once, as the bus is made. */
  finder?(world: World): Finder;
  /** The bus is closing. For what outlives a watch, such as a worker. */
  close?(): unknown;
}

export type Sources = Partial<Record<SensorName, Source>>;

export function unsupported(what: string, { surface }: World): CommandError {
  return new CommandError("unsupported", `${what} is not available on the ${surface.kind} surface`);
}
