import { unlessAborted } from "../runtime/clock.ts";
import type { Context } from "../runtime/context.ts";
import { CommandError, messageOf, SetupError } from "../runtime/errors.ts";
import { numbered } from "./declarations.ts";
import type { DeviceSpec, Port } from "./ports.ts";

/** A bus's devices of one kind. Each is opened once: at the start if it was declared, and otherwise at its first use. */
export class Rack<Device extends { port: Pick<Port<never>, "news" | "close"> }> {
  readonly #kind: DeviceSpec["kind"];
  readonly #declared: DeviceSpec[];
  readonly #open: (spec: DeviceSpec) => Promise<Device>;
  readonly #opening = new Map<string, Promise<Device>>();
  readonly #ready = new Map<string, Device>();

  constructor(kind: DeviceSpec["kind"], declared: DeviceSpec[], open: (spec: DeviceSpec) => Promise<Device>) {
    this.#kind = kind;
    this.#declared = declared.filter((spec) => spec.kind === kind);
    this.#open = open;
  }

  /** In order, since games number pads as they arrive. */
  async plugIn(): Promise<void> {
    for (const spec of this.#declared)
      await this.#get(spec).catch((error) => {
        throw new SetupError(messageOf(error));
      });
  }

  /** The device that a statement's channel selects. */
  async select(context: Context): Promise<Device> {
    const spec = this.#specFor(context.queue.channel);
    const ready = this.#ready.get(spec.name);
    if (ready) return ready;
    const first = !this.#opening.has(spec.name);
    const device = await unlessAborted(this.#get(spec), context.signal);
    // The time that this took is not taken out of the waits that follow.
    context.schedule.due = undefined;
    if (first && device.port.news) context.note(device.port.news);
    return device;
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#opening.values()].map(async (device) => (await device).port.close()));
  }

  #specFor(channel: string = ""): DeviceSpec {
    const kind = this.#kind;
    const own = channel.startsWith(kind) ? numbered(channel) : undefined;
    const declared = (name: string): DeviceSpec | undefined => this.#declared.find((spec) => spec.name === name);
    return declared(own?.name ?? channel) ?? own ?? declared(`${kind}1`) ?? this.#byDefault();
  }

  /** A host that has named its only devices means the first of them. */
  #byDefault(): DeviceSpec {
    return this.#declared.find(({ name }) => !numbered(name)) ?? { kind: this.#kind, name: `${this.#kind}1` };
  }

  /** One that could not be opened is tried again next time: its driver may have been installed since. */
  #get(spec: DeviceSpec): Promise<Device> {
    const opening =
      this.#opening.get(spec.name) ??
      this.#open(spec).then(
        (device) => {
          this.#ready.set(spec.name, device);
          return device;
        },
        (error) => {
          this.#opening.delete(spec.name);
          throw error instanceof SetupError ? new CommandError("unsupported", error.message) : error;
        },
      );
    this.#opening.set(spec.name, opening);
    return opening;
  }
}
