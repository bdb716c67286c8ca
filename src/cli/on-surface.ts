import type { Socket } from "node:net";
import type { Command } from "commander";
import type { OpenOptions } from "../entries/node/open-bus.ts";
import type { Bus } from "../runtime/bus.ts";
import { SetupError } from "../runtime/errors.ts";
import { findSession } from "./session/client.ts";
import { namesSurface, openSurface, type SurfaceFlags } from "./surface-flags.ts";
import { withBus } from "./with-bus.ts";

/** A surface that a session or the repl holds, as one command gets it. */
export interface HeldSurface {
  bus: Bus;
  /** Aborts when the command is to stop. */
  signal: AbortSignal;
  /** The `--out` that it was opened with. */
  out?: string;
  stdin(): AsyncIterable<string>;
}

export interface SessionFlags extends SurfaceFlags {
  session?: string;
}

export function addSessionFlag(command: Command): Command {
  return command.option("--session <name>", "the session's name (default: $CLX_SESSION, or default)");
}

/** The session that a command is for: there is one if its flags name no surface, and `clx open` holds one. */
export async function sessionFor(command: Command): Promise<Socket | undefined> {
  const flags = command.opts<SessionFlags>();
  if (namesSurface(flags) && flags.session !== undefined)
    throw new SetupError("--session uses a surface that is open already. Leave out either it or the surface");
  const socket = namesSurface(flags) ? undefined : await findSession(flags.session);
  const fixed = command.options.find(
    (option) =>
      /^(Surface|Policy):/.test(option.helpGroupHeading ?? "") &&
      command.getOptionValueSource(option.attributeName()) === "cli",
  );
  if (!socket || !fixed) return socket;
  socket.destroy();
  throw new SetupError(`a session's ${fixed.long} is set when it opens. Give it to clx open, or add --url URL`);
}

/** Does a command's work on the held surface, or on the one that its flags name. Gives the exit code. */
export async function onSurface(
  held: HeldSurface | undefined,
  flags: SurfaceFlags,
  options: OpenOptions,
  work: (bus: Bus, signal: AbortSignal) => Promise<number>,
): Promise<number> {
  if (held) {
    Object.assign(held.bus.vars, options.vars);
    return work(held.bus, held.signal);
  }
  await withBus(() => openSurface(flags, options), work);
  return Number(process.exitCode);
}
