import { sleepUntil } from "../runtime/clock.ts";
import type { World } from "../runtime/context.ts";
import { messageOf } from "../runtime/errors.ts";
import type { Reading, Sampler, Settings, Source } from "./source.ts";

interface Throttle {
  text?: string;
  nextAt: number;
  waiting?: Reading;
  cancel?: () => void;
}

/** What a running sensor needs of the hub. */
export interface Outlet {
  world: World;
  publish(reading: Reading): void;
  /** Whether some producer wants the listing's changes from the screen sensor. */
  wantsListing(): boolean;
  /** The sensor has stopped by itself. */
  lost(): void;
}

/** One source while it runs with one set of settings. It holds states to their rate, and paces a sampler. */
export class Sensor {
  readonly settings: Settings;
  /** Rejects if the source cannot start. */
  readonly started: Promise<void>;
  readonly #outlet: Outlet;
  readonly #life = new AbortController();
  readonly #states = new Map<string, Throttle>();
  #sampler: Sampler | undefined;
  #sampling: Promise<void> = Promise.resolve();
  #pacing: AbortController | undefined;

  constructor(source: Source, settings: Settings, outlet: Outlet) {
    this.settings = settings;
    this.#outlet = outlet;
    this.started = this.#start(source);
  }

  /** Samples never overlap. A failed one is a state, so that it is told once, and the next may work again. */
  sample(): Promise<void> {
    const { signal } = this.#life;
    this.#sampling = this.#sampling.then(async () => {
      if (signal.aborted || !this.#sampler) return;
      const readings = await this.#sampler({ listing: this.#outlet.wantsListing(), signal }).catch((error) => [
        { state: "fault", text: `cannot be read: ${messageOf(error)}` },
      ]);
      for (const reading of readings) this.#report(reading);
    });
    return this.#sampling;
  }

  /** Whether to sample at the sensor's rate. When samples take longer than that, frames are skipped, never queued. */
  pace(on: boolean): void {
    if (on === !!this.#pacing || this.#life.signal.aborted) return;
    this.#pacing?.abort();
    this.#pacing = on ? new AbortController() : undefined;
    if (this.#pacing) this.#keepSampling(this.#pacing.signal).catch(() => {});
  }

  stop(): void {
    this.pace(false);
    this.#life.abort();
    for (const { cancel } of this.#states.values()) cancel?.();
  }

  async #start(source: Source): Promise<void> {
    const { signal } = this.#life;
    const fail = (error: unknown): void => {
      if (signal.aborted) return;
      this.#outlet.publish({ text: `off: ${messageOf(error)}` });
      this.stop();
      this.#outlet.lost();
    };
    try {
      const watch = { world: this.#outlet.world, signal, report: this.#report.bind(this), fail };
      this.#sampler = (await source.start?.(this.settings, watch)) ?? undefined;
    } catch (error) {
      if (signal.aborted) return;
      this.stop();
      throw error;
    }
  }

  async #keepSampling(signal: AbortSignal): Promise<void> {
    const { clock } = this.#outlet.world;
    for (await this.started; this.#sampler && !signal.aborted; ) {
      const next = clock.now() + 1000 / this.settings.rate;
      await this.sample();
      await sleepUntil(clock, next, signal);
    }
  }

  #report(reading: Reading): void {
    if (this.#life.signal.aborted) return;
    // A sampler has been paced already.
    if (!reading.state || this.#sampler) {
      this.#outlet.publish(reading);
      return;
    }
    const { clock } = this.#outlet.world;
    const throttle = this.#states.get(reading.state) ?? { nextAt: -Infinity };
    this.#states.set(reading.state, throttle);
    const pass = (): void => {
      const { waiting } = throttle;
      throttle.cancel = undefined;
      if (!waiting || waiting.text === throttle.text) return;
      throttle.text = waiting.text;
      throttle.nextAt = clock.now() + 1000 / this.settings.rate;
      this.#outlet.publish(waiting);
    };
    throttle.waiting = reading;
    if (throttle.cancel) return;
    if (clock.now() >= throttle.nextAt) pass();
    else throttle.cancel = clock.at(throttle.nextAt, pass);
  }
}
