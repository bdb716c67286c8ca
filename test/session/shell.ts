import { join } from "node:path";
import { onTestFinished } from "vitest";
import { clx, folder, start, until } from "../cli/clx.ts";
import { processesUnder } from "./processes.ts";

/** Commands that share their sessions, which end with the test. */
export function shell(shared = {}) {
  const home = folder();
  const env = { ...shared, XDG_RUNTIME_DIR: home, XDG_STATE_HOME: home, TMPDIR: home };
  const within = (options = {}) => ({ cwd: home, ...options, env: { ...env, ...options.env } });
  const own = {
    home,
    sockets: join(home, `clx-${process.getuid()}`),
    clx: (args, options) => clx(args, within(options)),
    start: (args, options) => start(args, within(options)),
    // The folder in `--out` tells this test's session from any other process.
    open: (args, options) => own.clx(["open", "--out", join(home, "out"), ...args], options),
    gone: () => until(() => !processesUnder(home).length),
  };
  onTestFinished(async () => {
    for (const id of processesUnder(join(home, "out"))) process.kill(id);
    await own.gone();
  });
  return own;
}
