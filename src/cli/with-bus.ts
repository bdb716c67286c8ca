import type { Bus } from "../runtime/bus.ts";
import { onAbort } from "../runtime/clock.ts";
import { EXIT, exitCodeOf } from "./exit.ts";
import { printError, showStatus, stdoutClosed, tell } from "./output.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * Opens a bus, does the work and sets the exit code that it gives. Whatever happens, held inputs are let go and the
 * surface is closed. A signal, a crash or a closed stdout stops the work; a second signal exits at once.
 * Where Ctrl+C means something else, `takesCtrlC` does that and gives true.
 */
export async function withBus<Held extends Pick<Bus, "stop" | "close"> & Partial<Pick<Bus, "on">>>(
  open: () => Promise<Held>,
  work: (bus: Held, signal: AbortSignal) => Promise<number>,
  takesCtrlC?: () => boolean,
): Promise<void> {
  const stop = new AbortController();
  const interrupt = (): void => (stop.signal.aborted ? process.exit(EXIT.interrupted) : stop.abort(EXIT.interrupted));
  for (const name of SIGNALS) process.on(name, () => (name === "SIGINT" && takesCtrlC?.()) || interrupt());
  process.on("uncaughtException", (error) => {
    printError(error);
    stop.abort(exitCodeOf(error));
  });
  onAbort(stdoutClosed, () => stop.abort(EXIT.failed));
  let bus: Held | undefined;
  try {
    bus = await open();
    onAbort(stop.signal, () => void bus?.stop());
    // Where Ctrl+C stops only a statement, so does a person's Esc, which the bus has seen to.
    if (!takesCtrlC)
      bus.on?.((event) => event.type === "surface" && event.kind === "stop" && stop.abort(EXIT.interrupted));
    if (!stop.signal.aborted) process.exitCode = await work(bus, stop.signal);
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  } finally {
    showStatus();
    await bus?.close();
  }
  if (stop.signal.reason === EXIT.interrupted) tell("interrupted");
  if (stop.signal.aborted) process.exitCode = stop.signal.reason;
}
