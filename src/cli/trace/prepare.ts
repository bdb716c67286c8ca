import type { Bus } from "../../runtime/bus.ts";
import { SetupError } from "../../runtime/errors.ts";
import type { Trace } from "./trace.ts";

/** For `--trace`: checks its file, and gives what starts a trace. Without the flag, nothing is loaded. */
export async function prepareTrace(path: string | undefined): Promise<((bus: Bus) => Trace) | undefined> {
  if (path === undefined) return undefined;
  // `clx run --trace login.script` must not replace the script.
  if (!/\.html?$/i.test(path)) throw new SetupError(`--trace writes a web page, so ${path} must end in .html`);
  const [{ Trace }, { checkWritable }] = await Promise.all([import("./trace.ts"), import("../stored-files.ts")]);
  checkWritable(path);
  return (bus: Bus): Trace => new Trace(bus, path);
}
