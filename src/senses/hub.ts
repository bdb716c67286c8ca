import type { Resolved } from "../language/commands.ts";
import { unlessAborted } from "../runtime/clock.ts";
import type { Context, Handlers, World } from "../runtime/context.ts";
import { CommandError, messageOf } from "../runtime/errors.ts";
import type { ListenOptions, Readings, Senses } from "../runtime/senses.ts";
import type { Picture } from "../runtime/surface.ts";
import { Inbox } from "./inbox.ts";
import { PRESETS } from "./presets.ts";
import { Sensor } from "./sensor.ts";
import { type Reading, type SensorName, type Settings, type Sources, unsupported } from "./source.ts";
import { Subscription } from "./subscription.ts";

interface Slot {
  settings: Settings;
  /** Absent until `S` decides: the sensor is then on if it is by default, and a producer wants the defaults. */
  on?: boolean;
  running?: Sensor;
}

const NAMES = Object.keys(PRESETS) as SensorName[];

/** `S` and `?` over a set of sources, and the way from those to each producer that listens. */
export class Hub implements Senses {
  readonly handlers: Handlers = {
    S: (command: Resolved<"S">, context: Context): Promise<void> =>
      command.sensor === "all" ? this.#setAll(command.state, context) : this.#set(command),
    "?": (command: Resolved<"?">, context: Context): unknown => this.#query(command, context),
  };
  readonly #world: World;
  readonly #sources: Sources;
  readonly #slots: Record<SensorName, Slot>;
  readonly #subscriptions = new Set<Subscription>();
  /** What is reported while nobody listens, as between two commands of a session, waits for the next who does. */
  #unheard: Inbox | undefined;
  #closed = false;

  constructor(world: World, sources: Sources) {
    this.#world = world;
    this.#sources = sources;
    world.finder = sources.screen?.finder?.(world) ?? world.finder;
    this.#unheard = this.#newInbox();
    const slots = NAMES.map((name) => [name, { settings: PRESETS[name].low }]);
    this.#slots = Object.fromEntries(slots);
  }

  listen(options: ListenOptions = {}): Readings {
    const subscription: Subscription = new Subscription(this.#world, options, this.#unheard ?? this.#newInbox(), {
      sample: async (signal = new AbortController().signal): Promise<void> => {
        // A source that is slow to start, as speech is, has nothing to sample and must not hold up a turn.
        const screen = this.#slots.screen.running?.started.catch(() => {});
        const sampled = Promise.resolve(screen).then(() =>
          Promise.all(NAMES.map((name) => this.#slots[name].running?.sample())),
        );
        await unlessAborted(sampled, signal);
      },
      leave: (): void => {
        this.#subscriptions.delete(subscription);
        // A copy, since the one that leaves may still read what it has.
        if (!this.#subscriptions.size) this.#unheard = subscription.inbox.successor();
        this.#followListeners();
      },
    });
    this.#unheard = undefined;
    this.#subscriptions.add(subscription);
    if (this.#closed) subscription.close();
    else this.#followListeners();
    return subscription;
  }

  async picture(size: number): Promise<Picture | undefined> {
    return this.#sources.screen?.picture?.(size, this.#world);
  }

  isOn(sensor: string): boolean {
    return !!this.#slots[sensor as SensorName]?.running;
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const subscription of this.#subscriptions) subscription.close();
    this.#followListeners();
    await Promise.allSettled(Object.values(this.#sources).map(async (source) => source?.close?.()));
  }

  #query({ sensor, mode }: Resolved<"?">, context: Context): unknown {
    const source = this.#sources[sensor as SensorName];
    if (!source?.query) throw unsupported(`? ${sensor}`, this.#world);
    return source.query({ ...this.#slots[sensor as SensorName].settings, mode }, context);
  }

  /** If the sensor cannot start as asked, it goes on as it was. */
  async #set({ sensor, state, mode, rate, fps, res, region }: Resolved<"S">): Promise<void> {
    const name = sensor as SensorName;
    const slot = this.#slots[name];
    const before = { settings: slot.settings, on: slot.on };
    const on = state ? state === "on" : mode ? true : slot.on;
    if (on && !this.#sources[name]?.start) throw unsupported(`the ${name} sensor`, this.#world);
    const [x = 0, y = 0, width = 0, height = 0] = region ?? [];
    slot.on = on;
    slot.settings = {
      mode: mode ?? slot.settings.mode,
      rate: rate ?? fps ?? slot.settings.rate,
      res: res ?? slot.settings.res,
      region: region ? { x, y, width, height } : slot.settings.region,
    };
    try {
      await this.#apply(name);
    } catch (error) {
      Object.assign(slot, before);
      this.#followListeners();
      throw error;
    }
  }

  /** Passes over the sensors that this surface or the policy does not offer, and notes those that fail to start. */
  async #setAll(state: Resolved<"S">["state"], context: Context): Promise<void> {
    const change = async (name: SensorName): Promise<void> => {
      const { on = false, low, high } = PRESETS[name];
      const slot = this.#slots[name];
      const raised = state === "high" && (name !== "key" || this.#world.policy.allows("keys")) && high;
      if (state !== "off") slot.settings = raised || low;
      slot.on = state !== "off" && this.#offers(name) && (state === "high" ? !!high : on);
      await this.#apply(name).catch((error) => {
        slot.on = false;
        if (!isUnsupported(error)) context.note(`${name} is off: ${messageOf(error)}`);
      });
    };
    await Promise.all(NAMES.map(change));
  }

  #offers(name: SensorName): boolean {
    const { needs } = PRESETS[name];
    return !!this.#sources[name]?.start && (!needs || this.#world.policy.allows(needs));
  }

  #some(test: (options: ListenOptions) => unknown): boolean {
    return [...this.#subscriptions].some(({ options }) => test(options));
  }

  #followListeners(): void {
    for (const name of NAMES) {
      const slot = this.#slots[name];
      const { running } = slot;
      const started = this.#apply(name);
      const isNew = slot.running !== running;
      started.catch((error) => {
        if (!isNew) return;
        slot.on = false;
        if (!isUnsupported(error)) this.#publish(name, { text: `off: ${messageOf(error)}` });
      });
    }
  }

  /** Starts, restarts or stops a sensor, to match its slot. */
  async #apply(name: SensorName): Promise<void> {
    const slot = this.#slots[name];
    const source = this.#sources[name];
    const starts = PRESETS[name].on && this.#world.surface.kind !== "page";
    const byDefault = starts && this.#offers(name) && this.#some(({ defaults }) => defaults);
    const wanted = !this.#closed && (slot.on ?? byDefault);
    if (!wanted || JSON.stringify(slot.running?.settings) !== JSON.stringify(slot.settings)) {
      slot.running?.stop();
      slot.running = undefined;
    }
    if (!wanted || !source) return;
    if (!slot.running) {
      this.#unheard?.forget(name);
      for (const { inbox } of this.#subscriptions) inbox.forget(name);
    }
    slot.running ??= new Sensor(source, slot.settings, {
      world: this.#world,
      publish: (reading: Reading): void => this.#publish(name, reading),
      wantsListing: (): boolean => this.#subscriptions.size > 0 && !this.#some(({ observes }) => observes),
      lost: (): void => void Object.assign(slot, { on: false, running: undefined }),
    });
    const { running } = slot;
    running.pace(this.#some(({ live }) => live));
    try {
      await running.started;
    } catch (error) {
      if (slot.running === running) slot.running = undefined;
      throw error;
    }
  }

  #newInbox(): Inbox {
    return new Inbox((text) => this.#world.secrets.mask(text));
  }

  #publish(name: SensorName, reading: Reading): void {
    this.#unheard?.add(name, { ...reading, sound: undefined });
    for (const subscription of this.#subscriptions) subscription.add(name, reading);
  }
}

function isUnsupported(error: unknown): boolean {
  return error instanceof CommandError && error.code === "unsupported";
}
