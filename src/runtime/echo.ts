import { asText } from "../language/strings.ts";
import type { Result, Started } from "./events.ts";
import { isPicture } from "./surface.ts";

/** `[    250ms] > k w-p`, with the time at which the statement ran. */
export function echoLine({ atMs, source, depth }: Started): string {
  const line = source
    .slice(0, 2000)
    .replace(/\s*\n\s*/g, "; ")
    .replaceAll("{; ", "{ ")
    .replaceAll("; }", " }");
  return `[${`${Math.round(atMs)}`.padStart(7)}ms] > ${"  ".repeat(depth)}${line.length > 200 ? `${line.slice(0, 200)}…` : line}`;
}

/** A result's value as text, if it has one to show. A value that went into a variable has none. */
export function resultText({ ok, value, command }: Result): string | undefined {
  if (!ok || value === undefined || (command?.as && !command.out)) return undefined;
  if (command?.out) return `[${value} appended to ${command.out}]`;
  return isPicture(value) ? `[image ${value.width}x${value.height}]` : asText(value);
}

/** What outlasts a turn, for whoever takes the next. */
export function stillActive({ channels, held }: { channels: string[]; held: string[] }): string[] {
  return [
    ...(channels.length ? [`Still running: ${channels.map((name) => `@${name}`).join(" ")}`] : []),
    ...(held.length ? [`Still held: ${held.join(", ")}`] : []),
  ];
}
