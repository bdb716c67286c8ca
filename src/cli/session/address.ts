import { lstatSync, mkdirSync, readdirSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { show } from "../../language/strings.ts";
import { SetupError } from "../../runtime/errors.ts";

const DEFAULT_SESSION = "default";
/** The shortest of the systems' limits on a socket's path. A longer one is silently cut. */
const MAX_PATH_BYTES = 103;
const PIPES = "\\\\.\\pipe\\";
const WINDOWS = process.platform === "win32";

export function sessionName(given: string | undefined): string {
  const name = given ?? (process.env.CLX_SESSION || DEFAULT_SESSION);
  if (!/^\w[\w.-]{0,39}$/.test(name))
    throw new SetupError(`${show(name)} cannot name a session. Use up to 40 letters, digits, - and _`);
  return name;
}

/** How a message names the session, and how a command does. */
export function wordsFor(name: string): { session: string; flag: string } {
  return name === DEFAULT_SESSION
    ? { session: "the session", flag: "" }
    : { session: `the session ${name}`, flag: ` --session ${name}` };
}

/** Whoever reaches a session's socket operates its surface, so the folder must be ours alone. */
function socketFolder(): string {
  const uid = process.getuid?.();
  const folder = join(process.env.XDG_RUNTIME_DIR || tmpdir(), `clx-${uid}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const found = lstatSync(folder);
  if (!found.isDirectory() || found.uid !== uid || found.mode & 0o077)
    throw new SetupError(`${folder} is not a folder that only you can use. Remove it, or set XDG_RUNTIME_DIR`);
  return folder;
}

function pipePrefix(): string {
  return `clx-${userInfo().username}-`;
}

export function addressOf(name: string): string {
  if (WINDOWS) return `${PIPES}${pipePrefix()}${name}.sock`;
  const path = join(socketFolder(), `${name}.sock`);
  if (Buffer.byteLength(path) > MAX_PATH_BYTES)
    throw new SetupError(`${path} is too long for a socket. Set XDG_RUNTIME_DIR to a shorter folder`);
  return path;
}

/** The sessions that have a socket, whether or not they still answer. */
export function sessionNames(): string[] {
  const prefix = WINDOWS ? pipePrefix() : "";
  return readdirSync(WINDOWS ? PIPES : socketFolder())
    .filter((file) => file.startsWith(prefix) && file.endsWith(".sock"))
    .map((file) => file.slice(prefix.length, -".sock".length));
}
