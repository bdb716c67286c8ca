import type { Resolved } from "../../language/commands.ts";
import { show } from "../../language/strings.ts";
import { within } from "../../runtime/clock.ts";
import type { Context } from "../../runtime/context.ts";
import { CommandError } from "../../runtime/errors.ts";
import { deadlineOf } from "../../runtime/timing.ts";
import { type Output, powerShell, runProgram } from "./program.ts";
import { shellScript } from "./shell-script.ts";

const LIMIT_MS = 30_000;
const SAID_CHARS = 800;

/** The `!` verb. Its value is what the command wrote to stdout. */
export async function shell({ timeout = LIMIT_MS }: Resolved<"!">, context: Context): Promise<string> {
  const { clock, vars, secrets } = context.world;
  const windows = process.platform === "win32";
  const { script, env } = shellScript((context.written as Resolved<"!">).text, vars, windows ? "powershell" : "sh");
  let late = false;
  const { status, stdout, stderr } = await within(
    clock,
    deadlineOf(context, timeout),
    context.signal,
    async (signal) => {
      const command = windows ? powerShell(script) : ["/bin/sh", "-c", "--", script];
      const ran = await runProgram(command, { env: { ...secrets.withheldFrom(process.env), ...env }, signal });
      late = signal.aborted && ran.status !== 0;
      return ran;
    },
  ).catch((error) => {
    if (error?.code !== "E2BIG") throw error;
    throw new CommandError("failed", "the command and its variables are more than the system lets a program be given");
  });
  // The end of a failed command's output says the most. It is masked before it is cut, which could halve a secret.
  const said = (...outputs: Output[]): string => {
    const text = secrets.mask(outputs.flatMap((output) => output.text || []).join("\n"));
    return text && `: ${show(text.length > SAID_CHARS ? `…${text.slice(-SAID_CHARS)}` : text, SAID_CHARS + 1)}`;
  };
  if (late)
    throw new CommandError(
      "timeout",
      `the command was killed after ${timeout / 1000}s (give it longer with ! "…" 120s)${said(stdout, stderr)}`,
    );
  if (status !== 0)
    throw new CommandError(
      "failed",
      `the command ${typeof status === "number" ? "exited with code" : "was ended by"} ${status}${said(stdout, stderr)}`,
    );
  if (stderr.text) context.note(`stderr${said(stderr)}`);
  if (stdout.leftOut) context.note(`${stdout.leftOut} more bytes of output are left out`);
  return stdout.text;
}
