import type { Resolved } from "../language/commands.ts";
import { sleepUntil } from "../runtime/clock.ts";
import type { Context } from "../runtime/context.ts";
import { TAP_MS } from "../runtime/raw-input.ts";
import { glide, pause } from "../runtime/timing.ts";
import { type PadControl, type PadState, type Port, padAtRest } from "./ports.ts";

type Change = Partial<PadState>;

/** Games look at a pad once a frame, and would take two presses with less than two frames between them for one. */
const REST_MS = 34;

const DIAGONALS: Record<string, PadControl[]> = {
  ul: ["up", "left"],
  ur: ["up", "right"],
  dl: ["down", "left"],
  dr: ["down", "right"],
};
const OPPOSITES: Partial<Record<PadControl, PadControl>> = { up: "down", down: "up", left: "right", right: "left" };

function all(controls: PadControl[], value: number): Change {
  return Object.fromEntries(controls.map((control) => [control, value]));
}

/** One virtual pad, and the `p` verb on it. */
export class Pad {
  readonly port: Port<PadState>;
  readonly #name: string;
  readonly #state = padAtRest();
  readonly #releasedAt = new Map<PadControl, number>();

  constructor(name: string, port: Port<PadState>) {
    this.#name = name;
    this.port = port;
  }

  run(command: Resolved<"p">, context: Context): Promise<void> {
    const { stick, x, y, trigger, amount, duration } = command;
    if (stick) return this.#move(stick === "ls" ? { lx: x, ly: y } : { rx: x, ry: y }, duration, context);
    return trigger ? this.#move({ [trigger]: amount }, duration, context) : this.#press(command, context);
  }

  async #move(to: Change, duration: number | undefined, context: Context): Promise<void> {
    if (!duration) return this.#set(to, context);
    const from = { ...this.#state };
    const ends = Object.entries(to) as [PadControl, number][];
    await glide(context, duration, (share) =>
      this.#set(Object.fromEntries(ends.map(([axis, end]) => [axis, from[axis] * (1 - share) + end * share])), context),
    );
  }

  async #press({ button, dpad = "", action, duration }: Resolved<"p">, context: Context): Promise<void> {
    const { world, schedule, signal } = context;
    const controls = DIAGONALS[dpad] ?? [(button ?? dpad) as PadControl];
    if (action !== "up") {
      const rested = Math.max(...controls.map((control) => this.#releasedAt.get(control) ?? -Infinity)) + REST_MS;
      // A `w` before it says how long the rest is to be.
      if (rested > world.clock.now() && !this.#waited(controls, context)) {
        await sleepUntil(world.clock, rested, signal);
        schedule.due = undefined;
      }
      if (action !== "down" || duration !== undefined) schedule.due ??= world.clock.now();
      const opposites = controls.flatMap((control) => OPPOSITES[control] ?? []);
      await this.#set({ ...all(opposites, 0), ...all(controls, 1) }, context);
      if (action === "down" && duration === undefined) return;
      const ms = duration ?? TAP_MS;
      // A queue that has fallen behind catches up in its waits, never by a press too short to be seen.
      if (world.clock.now() - (schedule.due as number) > ms / 3) schedule.due = undefined;
      await pause(context, ms);
    }
    await this.#set(all(controls, 0), context);
    for (const control of controls) this.#releasedAt.set(control, world.clock.now());
    if (action === "up" && duration) await pause(context, duration);
  }

  #waited(controls: PadControl[], { schedule: { due = -Infinity } }: Context): boolean {
    return controls.every((control) => due > (this.#releasedAt.get(control) ?? -Infinity));
  }

  /** Whatever is off its rest is on record before it is sent, so that it is let go even if the sending fails. */
  async #set(change: Change, context: Context): Promise<void> {
    const { world, queue, schedule, signal } = context;
    signal.throwIfAborted();
    for (const [control, value] of Object.entries(change)) {
      const id = `${this.#name} ${control}`;
      if (value) world.held.hold(id, queue, () => this.#send({ [control]: 0 }), schedule);
      else world.held.forget(id);
    }
    const remark = await this.#send(change);
    if (remark) context.note(remark);
  }

  #send(change: Change): ReturnType<Port<PadState>["send"]> {
    return this.port.send(Object.assign(this.#state, change));
  }
}
