import { readdirSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { SetupError } from "../runtime/errors.ts";

/** The scripts in and under a folder, in the same order on every machine. Names that begin with `_` or `.` are left out. */
export function scriptFiles(folder: string | URL): { title: string; path: string }[] {
  const root = folder instanceof URL ? fileURLToPath(folder) : folder;
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) throw new SetupError(`there is no folder ${root}`);
  const titles = readdirSync(root, { recursive: true, encoding: "utf8" })
    .map((name) => name.replaceAll(sep, "/"))
    .filter((name) => name.endsWith(".script") && !/(^|\/)([_.]|node_modules\/)/.test(name))
    .sort();
  if (!titles.length) throw new SetupError(`there is no .script file in ${root}`);
  return titles.map((title) => ({ title, path: join(root, title) }));
}
