import type { Command } from "commander";
import { addSessionFlag } from "../on-surface.ts";
import { tell } from "../output.ts";
import { sessionName, sessionNames, wordsFor } from "../session/address.ts";
import { ask, reach } from "../session/client.ts";

async function close({ session, all }: { session?: string; all?: boolean }): Promise<void> {
  for (const name of all ? sessionNames() : [sessionName(session)]) {
    const socket = await reach(name);
    if (typeof socket === "string") tell(`${wordsFor(name).session} ${socket === "dead" ? "had died" : "is not open"}`);
    else process.exitCode = (await ask(socket, { close: true })).code || process.exitCode;
  }
}

export function define(command: Command): void {
  addSessionFlag(command)
    .description("End a session, and whatever is running in it. It returns once the surface has closed.")
    .option("--all", "end every session")
    .action(close);
}
