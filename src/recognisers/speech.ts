import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { getPriority, setPriority, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { CommandError, SetupError } from "../runtime/errors.ts";
import type { Transcriber } from "../senses/sources/dictation.ts";

const ENGINE = "pocketsphinx_continuous";
/** One pass and a narrower beam, which take a third less time than its defaults. */
const SEARCH = ["-fwdflat", "no", "-maxhmmpf", "3000"];
const FIX = "Run: apt install pocketsphinx pocketsphinx-en-us, or set CLX_STT to a provider's model";

/** PocketSphinx, in a process for each utterance: it takes no memory between them, and never the executor's time. */
export async function localTranscriber(env: Record<string, string | undefined>): Promise<Transcriber> {
  const run = (args: string[], signal?: AbortSignal): Promise<{ stdout: string }> => {
    const running = promisify(execFile)(ENGINE, args, { env, signal });
    if (running.child.pid && getPriority() < 0) setPriority(running.child.pid, 0);
    return running;
  };
  // With no arguments it prints its usage and fails, which shows that it is there.
  await run([]).catch(({ code }) => {
    if (code === "ENOENT") throw new SetupError(`Speech to text needs PocketSphinx. ${FIX}`);
  });
  return async (wav, signal) => {
    const folder = await mkdtemp(join(tmpdir(), "clx-speech-"));
    try {
      const file = join(folder, "said.wav");
      await writeFile(file, wav);
      const { stdout } = await run(["-infile", file, ...SEARCH], signal).catch(({ stderr = "" }) => {
        signal.throwIfAborted();
        const cause = /^(?:ERROR|FATAL).*?line \d+: (.*)/m.exec(stderr)?.[1] ?? "it gave no reason";
        throw new CommandError("failed", `PocketSphinx failed (${cause}). ${FIX}`);
      });
      return stdout.replace(/\s+/g, " ");
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  };
}
