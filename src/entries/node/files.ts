import { createReadStream } from "node:fs";
import { appendFile, mkdir, readlink, realpath } from "node:fs/promises";
import { basename, dirname, extname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { MAX_SCRIPT_CHARS } from "../../language/limits.ts";
import type { Appender } from "../../runtime/dispatcher.ts";
import { CommandError, SetupError } from "../../runtime/errors.ts";
import type { ScriptLoader } from "../../runtime/includes.ts";
import { textDecoder } from "../../runtime/text-decoder.ts";

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
};

/** A text file's content. Throws a `SetupError` that says why it cannot be had. */
export function readText(path: string): Promise<string> {
  return wholeText(path, createReadStream(path)).catch((error: NodeJS.ErrnoException) => {
    throw error instanceof SetupError ? error : new SetupError(`cannot read ${path}: ${reasonOf(error)}`);
  });
}

/** All of a stream's text. It reads no further than a script may be long. */
export async function wholeText(name: string, stream: AsyncIterable<Uint8Array>): Promise<string> {
  const decode = textDecoder(name);
  let text = "";
  for await (const bytes of stream) {
    text += decode(bytes, { stream: true });
    if (text.length > MAX_SCRIPT_CHARS)
      throw new SetupError(`${name} has more than ${MAX_SCRIPT_CHARS} characters. Split it`);
  }
  return text + decode();
}

/** A path with its links followed, also one to a file that does not exist yet. */
async function real(path: string): Promise<string> {
  return realpath(path).catch(async (error: NodeJS.ErrnoException) => {
    const folder = await real(dirname(path));
    const link = error.code === "ENOENT" && (await readlink(path).catch(() => undefined));
    return link ? real(resolve(folder, link)) : join(folder, basename(path));
  });
}

function reasonOf(error: NodeJS.ErrnoException): string {
  return REASONS[error.code ?? ""] ?? error.message;
}

async function isInside(folder: string, path: string): Promise<boolean> {
  const way = relative(await real(resolve(folder)), await real(path));
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** A script's id: its path from the working folder, as errors show it. */
export function scriptId(path: string): string {
  return relative(".", path);
}

/**
 * `run NAME` reads `NAME.script`. In a script file, it is found from that file's folder. In a run that began
 * anywhere else, a model may have written the name, a variable in it, or the script that holds it, so it must lie in `folder`.
 */
export function scriptLoader(folder: string | undefined): ScriptLoader {
  return async (
    name: string,
    from: string | undefined,
    confined: boolean = !from,
  ): Promise<{ id: string; text: string }> => {
    const base = from ? dirname(from) : folder;
    if (base === undefined) throw new CommandError("refused", "run needs a script folder, and none was given");
    const path = resolve(base, extname(name) === ".script" ? name : `${name}.script`);
    if (confined && !(await isInside(folder ?? base, path)))
      throw new CommandError("refused", `${name} is outside the script folder`);
    return { id: scriptId(path), text: await readText(scriptId(path)) };
  };
}

/** `>> FILE` appends under `folder`, and nowhere else. */
export function fileAppender(folder: string): Appender {
  return async (file: string, text: string): Promise<void> => {
    const path = resolve(folder, file);
    if (!(await isInside(folder, path))) throw new CommandError("refused", `${file} is outside the output folder`);
    await mkdir(dirname(path), { recursive: true })
      .then(() => appendFile(path, text))
      .catch((error) => {
        throw new CommandError("failed", `cannot append to ${file}: ${reasonOf(error)}`);
      });
  };
}
