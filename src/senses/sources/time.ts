import type { Source } from "../source.ts";

/** As `2027-01-05T18:30:00+01:00 Tue Europe/Berlin`: the person's "tomorrow at nine" is in their own zone. */
function localTime(now: Date): string {
  const east = -now.getTimezoneOffset();
  const clock = (ms: number): string => new Date(ms).toISOString();
  const offset = `${east < 0 ? "-" : "+"}${clock(Math.abs(east) * 60_000).slice(11, 16)}`;
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return `${clock(now.getTime() + east * 60_000).slice(0, 19)}${offset} ${now.toDateString().slice(0, 3)} ${timeZone}`;
}

export const timeSource: Source = { query: (): string => localTime(new Date()) };
