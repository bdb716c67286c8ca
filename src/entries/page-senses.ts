import type { PageSurface } from "../page/page-surface.ts";
import { pageSources } from "../page/sensors.ts";
import type { SensesFactory } from "../runtime/senses.ts";
import { createSenses } from "../senses/senses.ts";
import type { Sources } from "../senses/source.ts";
import type { Transcriber } from "../senses/sources/dictation.ts";

export type { Transcriber };

export interface PageSensesOptions {
  /** Speech to text for the `voice` sensor. By default the browser's own, where that runs on the device. */
  transcribe?: Transcriber;
  /** Sensor sources, beside or in place of the built-in ones. */
  sources?: Sources;
}

/** The `senses` option of `createPageBus`. It has its own entry, so that an app that senses nothing ships none of it. */
export function pageSenses({ transcribe, sources }: PageSensesOptions = {}): SensesFactory {
  return (world) =>
    createSenses({ ...pageSources((world.surface as PageSurface).options, transcribe), ...sources })(world);
}
