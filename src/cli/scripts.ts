import { readText, scriptId, scriptLoader } from "../entries/node/files.ts";
import type { Fault } from "../language/errors.ts";
import { parseScript, type Script } from "../language/script.ts";
import { SetupError } from "../runtime/errors.ts";
import { Includes } from "../runtime/includes.ts";
import { textDecoder } from "../runtime/text-decoder.ts";

export const STDIN = "-";
/** Where `run NAME` looks, in text that came from no file. */
export const SCRIPT_FOLDER = ".";

export interface Checked {
  /** Absent for `-e` and stdin. */
  file?: string;
  text: string;
  script: Script;
  /** Its own and its includes'. */
  faults: Fault[];
}

export async function* stdinText(): AsyncGenerator<string> {
  const decode = textDecoder("the input");
  for await (const bytes of process.stdin) yield decode(bytes, { stream: true });
  yield decode();
}

/** Whether the statements come on stdin. Throws unless they come from exactly one kind of place. */
export function readsStdin(files: string[], inline: string[] | undefined): boolean {
  if ((inline && files.length) || (files.includes(STDIN) && files.length > 1))
    throw new SetupError("give files, - or -e, but only one of the three");
  if (!inline && !files.length && process.stdin.isTTY)
    throw new SetupError("there is no script. Give a file, -e TEXT, or - to read stdin");
  return !inline && (files[0] ?? STDIN) === STDIN;
}

export async function checkText(text: string, file?: string, verbs?: string[]): Promise<Checked> {
  const script = parseScript(text, { verbs });
  const faults = await new Includes(scriptLoader(SCRIPT_FOLDER), verbs).check(script, file ? [file] : []);
  return { file, text, script, faults };
}

export async function checkFile(path: string): Promise<Checked> {
  return checkText(await readText(path), scriptId(path));
}
