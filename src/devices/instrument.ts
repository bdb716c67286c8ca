import type { Resolved } from "../language/commands.ts";
import type { Context } from "../runtime/context.ts";
import { pause } from "../runtime/timing.ts";
import { BEND, CONTROL, NOTE_OFF, NOTE_ON, PROGRAM, soundOf } from "./midi-messages.ts";
import type { Port } from "./ports.ts";

const DEFAULT_VELOCITY = 100;

function toMessage(command: Resolved<"M">): number[] {
  const { action, note = 0, velocity = DEFAULT_VELOCITY, controller = 0, amount = 0, program = 0, ch = 1 } = command;
  const [kind = 0, ...data] = {
    on: [NOTE_ON, note, velocity],
    off: [NOTE_OFF, note, 0],
    cc: [CONTROL, controller, amount],
    pb: [BEND, amount & 0x7f, amount >> 7],
    pc: [PROGRAM, program],
  }[action];
  return [kind | (ch - 1), ...data];
}

/** One MIDI port, and the `M` verb on it. */
export class Instrument {
  readonly port: Port<number[]>;
  readonly #name: string;
  /** A tune that nothing hears says so once, not with every note. */
  #remark: string | undefined;

  constructor(name: string, port: Port<number[]>) {
    this.#name = name;
    this.port = port;
  }

  async run(command: Resolved<"M">, context: Context): Promise<void> {
    if (command.duration !== undefined) context.schedule.due ??= context.world.clock.now();
    await this.#send(toMessage(command), context);
    if (command.duration === undefined) return;
    await pause(context, command.duration);
    await this.#send(toMessage({ ...command, action: "off" }), context);
  }

  async #send(message: number[], context: Context): Promise<void> {
    const { world, queue, schedule, signal } = context;
    signal.throwIfAborted();
    const sound = soundOf(message);
    const id = `${this.#name} ${sound?.id}`;
    if (sound?.sounding) world.held.hold(id, queue, () => this.port.send(sound.end), schedule);
    else if (sound) world.held.forget(id);
    const remark = await this.port.send(message);
    if (remark && remark !== this.#remark) context.note(remark);
    this.#remark = remark;
  }
}
