import type { Command } from "commander";
import { wholeText } from "../../entries/node/files.ts";
import { describeFault } from "../../language/errors.ts";
import { messageOf } from "../../runtime/errors.ts";
import { EXIT } from "../exit.ts";
import { each } from "../flags.ts";
import { print, printError, tell } from "../output.ts";
import { type Checked, checkFile, checkText, readsStdin, STDIN } from "../scripts.ts";

interface Flags {
  e?: string[];
  json?: boolean;
}

function report(file: string, { script: { options, commands }, faults }: Checked, json?: boolean): void {
  for (const fault of faults) tell(describeFault(fault));
  if (json) print(JSON.stringify({ file, ok: !faults.length, options, commands, errors: faults }));
  else if (!faults.length) print(`${file}: ok, ${commands.length} statement${commands.length === 1 ? "" : "s"}`);
}

export async function check(files: string[], { e: inline, json }: Flags): Promise<void> {
  const stdin = readsStdin(files, inline);
  for (const file of inline ? ["-e"] : stdin ? [STDIN] : files) {
    try {
      const text = stdin ? await wholeText("the input", process.stdin) : inline?.join("\n");
      const checked = await (text === undefined ? checkFile(file) : checkText(text));
      report(file, checked, json);
      if (checked.faults.length) process.exitCode = EXIT.usage;
    } catch (error) {
      printError(error);
      if (json) print(JSON.stringify({ file, ok: false, error: messageOf(error) }));
      process.exitCode = EXIT.usage;
    }
  }
}

export function define(command: Command): void {
  command
    .description("Parse scripts and their includes, and run nothing. Each error has its line, column and likely fix.")
    .argument("[files...]", "script files, or - for stdin")
    .option("-e <text>", "check this text", each)
    .option("--json", "one line a script, with its commands as JSON and its errors")
    .action(check);
}
