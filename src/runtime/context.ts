import type { Command, CustomCommand, Resolved, Target, Verb } from "../language/commands.ts";
import type { Clock } from "./clock.ts";
import type { Held } from "./held.ts";
import type { Policy } from "./policy.ts";
import type { Queue, Schedule } from "./queue.ts";
import type { Secrets } from "./secrets.ts";
import type { Sight } from "./sight.ts";
import type { Picture, Surface } from "./surface.ts";

/** What finds targets and acts on them. */
export type Finder = Pick<Surface, "find" | "until" | "act">;

/** What all of a bus's statements share. */
export interface World {
  surface: Surface;
  /** The surface, or what the senses have put around it to find targets in its pixels too. */
  finder: Finder;
  clock: Clock;
  policy: Policy;
  secrets: Secrets;
  held: Held;
  sight: Sight;
  vars: Record<string, unknown>;
  /** Results carry durable targets. */
  durable: boolean;
  /** When the last input ended. */
  lastInput: number;
  /** The last image given out, which `m @img` positions are read off. */
  picture?: Picture;
}

/** What a handler is given beside its command. */
export interface Context {
  world: World;
  queue: Queue;
  schedule: Schedule;
  /** Aborts when the statement is to stop. */
  signal: AbortSignal;
  /** The statement, before its variables were replaced. */
  written: Command;
  source: string;
  /** The speed of animations. Absent when the run is silent. */
  speed?: number;
  /** The secrets that went into each of the command's texts, by that text. */
  secretsIn(text: string): string[];
  /** Tells the producer something beside the value. */
  note(text: string): void;
  /** Echoes a statement that types, which otherwise waits for its result: where it lands is now known. */
  echo(): void;
  /** The lasting form of each target that the command has found, in the order of its fields. */
  durables: (Target<number> | undefined)[];
  /** How many of its fields a `fill` had set when it failed. */
  filled?: number;
}

/** Runs a command. What it returns is the command's value; to fail, it throws. */
export type Handler<C = CustomCommand> = (command: C, context: Context) => unknown;
export type Handlers = { [V in Verb]?: Handler<Resolved<V>> };
