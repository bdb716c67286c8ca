export const NOTE_OFF = 0x80;
export const NOTE_ON = 0x90;
export const CONTROL = 0xb0;
export const PROGRAM = 0xc0;
export const BEND = 0xe0;

/** Sustain and sostenuto: notes sound for as long as one of them is down. */
const PEDALS = [64, 66];

/** What a message starts or ends that would otherwise sound on, and the message that ends it. */
export function soundOf([status = 0, key = 0, amount = 0]: number[]):
  | { id: string; sounding: boolean; end: number[] }
  | undefined {
  const [kind, channel] = [status & 0xf0, status & 0x0f];
  const on = channel ? ` ch ${channel + 1}` : "";
  if (kind === NOTE_ON || kind === NOTE_OFF)
    return { id: `n ${key}${on}`, sounding: kind === NOTE_ON && amount > 0, end: [NOTE_OFF | channel, key, 0] };
  if (kind !== CONTROL || !PEDALS.includes(key)) return undefined;
  return { id: `cc ${key}${on}`, sounding: amount > 0, end: [status, key, 0] };
}

/** A message as `M` would write it. Clock, system and pressure messages have no such form. */
export function describeMessage([status = 0, first = 0, second = 0]: number[]): string | undefined {
  const texts: Record<number, string> = {
    [NOTE_OFF]: `o ${first}`,
    [NOTE_ON]: second ? `n ${first} ${second}` : `o ${first}`,
    [CONTROL]: `cc ${first} ${second}`,
    [PROGRAM]: `pc ${first}`,
    [BEND]: `pb ${first | (second << 7)}`,
  };
  const text = texts[status & 0xf0];
  return text && status & 0x0f ? `${text} ch ${(status & 0x0f) + 1}` : text;
}
