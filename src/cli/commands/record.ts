import { existsSync } from "node:fs";
import type { Command } from "commander";
import { Recording } from "../../replay/recording.ts";
import type { Bus } from "../../runtime/bus.ts";
import { onAbort } from "../../runtime/clock.ts";
import { SetupError } from "../../runtime/errors.ts";
import { EXIT } from "../exit.ts";
import { print, tell } from "../output.ts";
import { checkWritable, storeScript } from "../stored-files.ts";
import { addSurfaceFlags, openSurface, orBlank, type SurfaceFlags } from "../surface-flags.ts";
import { withBus } from "../with-bus.ts";

interface Flags extends SurfaceFlags {
  force?: boolean;
}

const EXAMPLES = `
Close the browser, or press Ctrl+C, to finish. A password is written as $NAME, and its value is never read.

Example:
  clx record checkout.script --url http://localhost:3000`;

async function record(file: string | undefined, flags: Flags): Promise<void> {
  if ("desktop" in flags || "tab" in flags) throw new SetupError("only a browser can be recorded. Give --url or --cdp");
  if (file !== undefined) checkWritable(file);
  if (file !== undefined && existsSync(file) && !flags.force)
    throw new SetupError(`${file} exists. Give another name, or add --force to replace it`);
  const recording = new Recording((line) => tell(line));
  const finish = new AbortController();
  const options = { onGesture: recording.take.bind(recording) };
  const open = (): Promise<Bus> => openSurface({ ...orBlank(flags), headed: flags.cdp === undefined }, options);
  const work = async (bus: Bus, signal: AbortSignal): Promise<number> => {
    bus.on((event) => event.type === "surface" && event.kind === "closed" && finish.abort());
    await recording.begin(bus);
    tell("recording. Close the browser, or press Ctrl+C, to finish");
    await new Promise<void>((resolve) => [signal, finish.signal].map((each) => onAbort(each, resolve)));
    const written = await recording.script();
    if (file === undefined) print(written.text.trimEnd());
    else await storeScript(file, written);
    return EXIT.ok;
  };
  await withBus(open, work, () => {
    const first = !finish.signal.aborted;
    finish.abort();
    return first;
  });
}

export function define(command: Command): void {
  command
    .description("Open a browser's window, and write what you do in it as a script.")
    .argument("[file]", "where the script goes (default: stdout)")
    .option("--force", "replace the file if it exists");
  addSurfaceFlags(command).addHelpText("after", EXAMPLES).action(record);
}
