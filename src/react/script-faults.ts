import { ScriptError } from "../language/errors.ts";
import { parseScript } from "../language/script.ts";
import { CommandError, messageOf } from "../runtime/errors.ts";

export interface LineFault {
  /** The script that it is in, unless that is the pasted one. */
  file?: string;
  line?: number;
  /** That line's text. */
  text?: string;
  message: string;
}

/** Why a script did not parse or run, each cause at its line. */
export function faultsOf(error: unknown, text: string, verbs: string[], file?: string): LineFault[] {
  const lines = text.split(/\r\n?|\n/);
  if (error instanceof ScriptError) {
    return error.errors.map(({ file: where = file, line, cause, fix }) => ({
      file: where,
      line,
      text: where === file ? lines[line - 1] : undefined,
      message: `${cause}. ${fix}`,
    }));
  }
  const results = (error instanceof CommandError && error.report?.results) || [];
  const failed = results.findIndex(({ ok, tried, code }) => !ok && !tried && code !== "stopped");
  const result = results[failed];
  if (!result) return [{ file, message: messageOf(error) }];
  const statements = parseScript(text, { verbs }).statements.filter(({ command }) => command.type !== "label");
  const alike = statements.filter(({ source }) => source === result.source);
  const earlier = results.slice(0, failed).filter(({ source }) => source === result.source).length;
  // A masked password makes a source differ from what was written, and then only its place tells.
  const statement = alike[earlier % alike.length] ?? statements[failed];
  return [{ file, line: statement?.line, text: result.source, message: `${result.error}` }];
}
