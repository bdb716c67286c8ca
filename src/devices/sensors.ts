import type { Context } from "../runtime/context.ts";
import type { Reading, Settings, Source, Watch } from "../senses/source.ts";
import { BEND, CONTROL, describeMessage, soundOf } from "./midi-messages.ts";
import { DPAD, type MidiWatcher, PAD_BUTTONS, type PadState, type PadWatcher, padAtRest } from "./ports.ts";

/** A stick at rest wanders by about this much. */
const DEAD_ZONE = 0.08;

function position(value: number): number {
  return Math.abs(value) < DEAD_ZONE ? 0 : Math.round(value * 100) / 100;
}

/** The buttons that are down, as `p` names them. A trigger counts from half way. */
function pressed(state: PadState): string[] {
  const [vertical, horizontal] = DPAD.filter((direction) => state[direction]);
  const dpad = vertical && horizontal ? `${vertical[0]}${horizontal[0]}` : vertical;
  const buttons = [...PAD_BUTTONS, "lt", "rt"] as const;
  return [...buttons.filter((button) => state[button] > 0.5), ...(dpad ? [`dp ${dpad}`] : [])];
}

function sticks({ lx, ly, rx, ry }: PadState): string {
  return `ls ${position(lx)} ${position(ly)} rs ${position(rx)} ${position(ry)}`;
}

function axes(state: PadState): string {
  return `${sticks(state)} lt ${position(state.lt)} rt ${position(state.rt)}`;
}

function padReadings(mode: string | undefined, before: PadState, now: PadState): Reading[] {
  if (mode === "stick") return [{ state: "axes", text: sticks(now) }];
  const [was, is] = [pressed(before), pressed(now)];
  const edges = [
    ...was.flatMap((button) => (is.includes(button) ? [] : [{ text: `u:${button}` }])),
    ...is.flatMap((button) => (was.includes(button) ? [] : [{ text: `d:${button}` }])),
  ];
  return mode === "full" ? [...edges, { state: "axes", text: axes(now) }] : edges;
}

/** What we hold on devices of one kind, for a query. */
function ours(kind: RegExp, { world }: Context): string[] {
  const held = world.held.ids.filter((id) => kind.test(id));
  return held.length ? [`held by you: ${held.join(", ")}`] : [];
}

/** `S pad` and `? pad`. Pads after the first are told apart as `#2`, `#3`. */
export function padSource(watchPads: PadWatcher): Source {
  const numbers = new Map<string, number>();
  const label = (id: string): string => {
    const number = numbers.get(id) ?? numbers.size + 1;
    numbers.set(id, number);
    return number > 1 ? `#${number} ` : "";
  };
  return {
    start({ mode }: Settings, { signal, report }: Watch): Promise<void> {
      const states = new Map<string, PadState>();
      return watchPads((id, now) => {
        const [before, pad] = [states.get(id), label(id)];
        if (!before) report({ text: `${pad}connected` });
        for (const { text, state } of padReadings(mode, before ?? padAtRest(), now ?? padAtRest()))
          report({ text: `${pad}${text}`, state: state && `${pad}${state}` });
        if (now) states.set(id, { ...now });
        else {
          report({ text: `${pad}disconnected` });
          states.delete(id);
          if (!states.size) numbers.clear();
        }
      }, signal);
    },
    async query(_: Settings, context: Context): Promise<string> {
      const lines: string[] = [];
      const once = new AbortController();
      await watchPads((id, state) => {
        if (state) lines.push([`${label(id)}${axes(state)}`, ...pressed(state).map((each) => `d:${each}`)].join(" "));
      }, once.signal).finally(() => once.abort());
      const held = ours(/^(?!key |button )\S+ [a-z]+$/, context);
      return [...(lines.length ? lines : ["no other pad is connected"]), ...held].join("\n");
    },
  };
}

/** `S midi` and `? midi`. Wheels and knobs are states, so that a sweep costs a few lines; notes and pedals are events. */
export function midiSource(watchMidi: MidiWatcher): Source {
  let listening: { signal: AbortSignal; sounding: Set<string> } | undefined;
  return {
    async start(_: Settings, { signal, report }: Watch): Promise<void> {
      const sounding = new Set<string>();
      await watchMidi((message) => {
        const [status = 0, key] = message;
        const [text, sound] = [describeMessage(message), soundOf(message)];
        if (sound) sounding[sound.sounding ? "add" : "delete"](sound.id);
        const knob = (status & 0xf0) === CONTROL && !sound ? `${status} ${key}` : undefined;
        if (text) report({ text, state: (status & 0xf0) === BEND ? `${status}` : knob });
      }, signal);
      listening = { signal, sounding };
    },
    query(_: Settings, context: Context): string {
      const heard =
        listening && !listening.signal.aborted
          ? `sounding: ${[...listening.sounding].join(", ") || "nothing"}`
          : "not listening; S midi on starts to";
      return [heard, ...ours(/^\S+ (n|cc) \d/, context)].join("\n");
    },
  };
}
