import { InvalidArgumentError } from "commander";

/** For a flag that may be given many times. */
export function each(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** For a flag that may be given many times, or once with commas. */
export function list(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(/[\s,]+/).filter(Boolean)];
}

export function count(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return Number(value);
}

/** `--var NAME=VALUE`, many times. */
export function variables(pair: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ""] = /^\$?([A-Za-z_]\w*)=(.*)$/s.exec(pair) ?? [];
  if (!name) throw new InvalidArgumentError("Write NAME=VALUE, with only letters, digits and _ in the name.");
  return { ...earlier, [name]: value };
}

export function port(value: string): number {
  if (!/^\d{1,5}$/.test(value) || Number(value) > 65_535)
    throw new InvalidArgumentError("Give a port, from 0 to 65535.");
  return Number(value);
}
