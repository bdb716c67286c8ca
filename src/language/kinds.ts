import type { Arguments } from "./arguments.ts";
import type { Condition, Field, Fields, Target } from "./commands.ts";
import { keyWord, NAMED_KEYS, parseChord } from "./keys.ts";
import { parseDuration, printDuration, readNumber } from "./numbers.ts";
import { asText, NAME, quote, show, VARIABLE } from "./strings.ts";
import { isPlainWord, printCondition, printTarget, readCondition, readTarget } from "./targets.ts";

/** One sort of argument: how it is read and how it is printed. */
export interface Kind {
  /** The slot's value, or nothing if the arguments do not start with one. A kind with `spreads` gives fields. */
  read(args: Arguments, command: Fields): unknown;
  /** Nothing if the value is not one of this kind's. */
  print(value: unknown, command: Fields): string | undefined;
  /** The fields that it fills, where that is more than the slot's own. */
  spreads?: string[];
  /** What a variable in its place must hold. */
  holds?: "number" | "time";
}

const MAX_PIXELS = 100_000;
const DEFAULT_GLIDE_MS = 200;
const PRESSES: Record<string, string> = { c: "click", d: "down", u: "up" };
const BUTTONS: Record<string, string> = { l: "left", r: "right", m: "middle" };

/** A `~` asks for a glide. A duration after it replaces the default. */
function readGlide(args: Arguments, command: Fields): void {
  if (args.acceptPrefix("~")) command.duration = DEFAULT_GLIDE_MS;
}

function glideMark(command: Fields): string {
  return command.duration === undefined ? "" : "~";
}

/** A number with no unit is milliseconds, if it is at least `leastBare`. */
function time(leastBare: number): Kind {
  return {
    holds: "time",
    print: printDuration,
    read(args: Arguments): unknown {
      const word = args.word();
      const value = VARIABLE.test(word)
        ? word
        : Number(word) >= leastBare || /\D$/.test(word)
          ? parseDuration(word)
          : undefined;
      if (value === undefined) return args.miss("a duration such as 200ms or 2s");
      args.take();
      return value;
    },
  };
}

function readPoint(args: Arguments, command: Fields): Fields | undefined {
  readGlide(args, command);
  if (args.accept("@last")) return { last: true };
  const image = args.accept("@img");
  const relative = !image && (/^[-+]/.test(args.word()) || /^[-+]/.test(args.word(1)));
  const point: Fields = image ? { image } : relative ? { relative } : {};
  for (const axis of ["x", "y"]) {
    if (args.word().startsWith("+$")) args.skip++;
    point[axis] = readNumber(args, relative ? -MAX_PIXELS : 0, MAX_PIXELS, false);
    if (point[axis] === undefined) return undefined;
  }
  return point;
}

function printPoint(_x: unknown, command: Fields): string | undefined {
  if (command.last) return `${glideMark(command)}@last`;
  if (command.x === undefined) return undefined;
  const axes = [command.x, command.y].map((value) => (command.relative && !(Number(value) < 0) ? `+${value}` : value));
  return `${glideMark(command)}${command.image ? "@img " : ""}${axes.join(" ")}`;
}

function readFields(args: Arguments): Fields | undefined {
  const fields: Field[] = [];
  do {
    const target = readTarget(args, true);
    if (target === undefined) return undefined;
    if (!args.left)
      return args.miss(`a value for ${show(typeof target === "string" ? target : printTarget(target), 40)}`);
    fields.push({ target, value: args.take() });
    // One argument left over is a time limit only if it has a unit: `fill a 1 b 2 3` has lost a target.
  } while (args.left > 1 || (args.left && !(/\D$/.test(args.word()) && parseDuration(args.word()) !== undefined)));
  return fields.length > 1 ? { fields } : { ...fields[0] };
}

function printText(value: unknown): string {
  return isPlainWord(asText(value)) ? asText(value) : quote(asText(value));
}

/** The rest of the arguments, but for a last one that is a time limit. */
function texts(limit?: RegExp): Kind {
  return {
    read(args: Arguments): unknown {
      const texts: string[] = [];
      while (args.left > 1 || (args.left && !(texts.length && limit?.test(args.word())))) texts.push(args.take());
      return texts.length ? texts : args.miss("a value");
    },
    print: (value) => [value].flat().map(printText).join(" "),
  };
}

function name(pattern: RegExp): Kind {
  return {
    read: (args) =>
      pattern.test(args.word().replace(/^[$@:]/, ""))
        ? args.take().replace(/^\W/, "")
        : args.miss("a name such as my_1"),
    print: String,
  };
}

const KINDS: Record<string, Kind> = {
  time: time(0),
  // After a click, a small number is a count that is out of range.
  limit: time(100),
  span: time(Infinity),
  text: { read: (args) => (args.left ? args.take() : args.miss("a value")), print: printText },
  string: {
    read: (args) => (args.isString() || VARIABLE.test(args.word()) ? args.take() : args.miss("quoted text")),
    print: (value) => quote(`${value}`),
  },
  texts: texts(),
  files: texts(/^[\d.]+(m?s|f)$/),
  name: name(NAME),
  identifier: name(/^[A-Za-z_]\w*$/),
  target: { read: (args) => readTarget(args), print: (value) => printTarget(value as Target) },
  condition: {
    spreads: ["target", "not", "op", "value"],
    read: readCondition,
    print: (target, command) => (target === undefined ? undefined : printCondition(command as unknown as Condition)),
  },
  fields: {
    spreads: ["target", "value", "fields"],
    read: readFields,
    print(fields: unknown, command: Fields): string | undefined {
      const pairs = [fields ?? command].flat() as Field[];
      if (pairs.some((pair) => pair?.target === undefined || pair.value === undefined)) return undefined;
      return pairs.map(({ target, value }) => `${printTarget(target)} ${quote(`${value}`)}`).join(" ");
    },
  },
  key: {
    read: (args) => (parseChord(args.word()) ? keyWord(args.take()) : args.miss("a key", NAMED_KEYS)),
    print: String,
  },
  hold: {
    read: (args) => (args.acceptPrefix("d:") ? "down" : args.acceptPrefix("u:") ? "up" : undefined),
    print: (value) => `${`${value}`[0]}:`,
  },
  press: {
    spreads: ["action", "button"],
    read(args: Arguments): unknown {
      const [, press, button] = /^([cdu])(?::([lrm]))?$/.exec(args.word()) ?? [];
      if (!press) return args.miss("c, d, u");
      args.take();
      return { action: PRESSES[press], ...(button && { button: BUTTONS[button] }) };
    },
    print: (action, { button }) => (action ? `${`${action}`[0]}${button ? `:${`${button}`[0]}` : ""}` : undefined),
  },
  point: { spreads: ["x", "y", "relative", "image", "last"], holds: "number", read: readPoint, print: printPoint },
  region: {
    holds: "number",
    read(args: Arguments): unknown {
      const region = [0, 0, 1, 1].map((min) => readNumber(args, min, MAX_PIXELS, true));
      return region.includes(undefined) ? undefined : region;
    },
    print: (value) => [value].flat().join(" "),
  },
  // The printer adds the statements.
  block: { read: (args) => (args.left ? undefined : args.body) ?? args.miss("a block in { }"), print: () => "" },
};

function range(glides: boolean, min: string, max: string): Kind {
  return {
    holds: "number",
    read(args: Arguments, command: Fields): unknown {
      if (glides) readGlide(args, command);
      return readNumber(args, Number(min), Number(max), !max.includes("."));
    },
    print: (value, command) => `${glides ? glideMark(command) : ""}${value}`,
  };
}

function choice(spec: string): Kind {
  const pairs = spec.split("|").map((option) => option.split("="));
  const words = pairs.map(([word]) => word as string);
  return {
    read(args: Arguments): unknown {
      const found = pairs.find(([word]) => args.accept(word as string));
      return found ? found.at(-1) : args.miss(undefined, words);
    },
    print: (value) => pairs.find((pair) => pair.at(-1) === value)?.[0],
  };
}

/** The kind that a slot of the verb table names. */
export function kindOf(spec: string): Kind {
  const [, glides, min, max] = /^(~?)(.+?)\.\.(.+)$/.exec(spec) ?? [];
  return KINDS[spec] ?? (min && max ? range(!!glides, min, max) : choice(spec));
}
