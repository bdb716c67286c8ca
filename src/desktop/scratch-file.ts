import { randomUUID } from "node:crypto";
import { openSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Opens a file with no name, which is gone when its last descriptor is, whatever becomes of this process. */
export function scratchFile(folder: string = tmpdir()): number {
  const path = join(folder, `clx-${randomUUID()}`);
  const file = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  return file;
}
