import { mkdir, open, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";

/**
 * Writes a file whole or not at all. A new one is private to the user. With `keepMode`, one that is replaced keeps its
 * permissions. A link is followed.
 */
export async function writeWhole(path: string, text: string, keepMode: boolean = false): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const old = keepMode ? await stat(target).catch(() => undefined) : undefined;
  const draft = `${target}.${process.pid}.tmp`;
  await mkdir(dirname(target), { recursive: true });
  const file = await open(draft, "wx", 0o600);
  try {
    try {
      await file.writeFile(text);
      if (old) await file.chmod(old.mode);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}
