import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { writeWhole } from "../browser/write-whole.ts";
import type { Written } from "../replay/saver.ts";
import { messageOf, SetupError } from "../runtime/errors.ts";
import { tell } from "./output.ts";

/** Throws now if a file could not be written later, when the work that fills it would be lost. */
export function checkWritable(path: string): void {
  let folder = dirname(resolve(path));
  while (!existsSync(folder)) folder = dirname(folder);
  try {
    if (!statSync(folder).isDirectory()) throw new Error(`${folder} is not a folder`);
    const old = statSync(resolve(path), { throwIfNoEntry: false });
    if (/[\\/]$/.test(path) || old?.isFile() === false) throw new Error("it is not a file");
    for (const each of old ? [folder, path] : [folder]) accessSync(each, constants.W_OK);
  } catch (error) {
    throw new SetupError(`cannot write ${path}: ${messageOf(error)}`);
  }
}

export async function store(path: string, text: string): Promise<void> {
  await writeWhole(path, text, true).catch((error) => {
    throw new Error(`cannot write ${path}: ${messageOf(error)}`);
  });
}

export async function storeScript(path: string, { text, checked }: Written): Promise<void> {
  await store(path, text);
  tell(`saved ${path}`);
  if (!checked) tell("warning: the screen shows no sign of what was done, so the script ends with no expect. Add one");
}
