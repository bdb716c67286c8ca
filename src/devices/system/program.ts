import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { onAbort } from "../../runtime/clock.ts";

export const MAX_OUTPUT_BYTES: number = 64 * 1024;
/** A program that it left in the background may hold its output open for good. */
const LINGER_MS = 100;

export interface Output {
  text: string;
  /** How many more bytes there were. */
  leftOut: number;
}

export interface Ran {
  /** The exit code, or the signal that ended it. */
  status: number | string;
  stdout: Output;
  stderr: Output;
}

/** The command line that gives PowerShell a script, with no quoting to go wrong. */
export function powerShell(script: string): string[] {
  const prelude = "$ProgressPreference='SilentlyContinue';[Console]::OutputEncoding=[Text.Encoding]::UTF8;";
  const encoded = Buffer.from(prelude + script, "utf16le").toString("base64");
  return ["powershell.exe", "-NoProfile", "-NonInteractive", "-OutputFormat", "Text", "-EncodedCommand", encoded];
}

function collect(stream: Socket): () => Output {
  const chunks: Buffer[] = [];
  let total = 0;
  stream.on("data", (chunk: Buffer) => {
    if (total < MAX_OUTPUT_BYTES) chunks.push(chunk.subarray(0, MAX_OUTPUT_BYTES - total));
    total += chunk.length;
  });
  return (): Output => {
    stream.unref();
    const leftOut = Math.max(0, total - MAX_OUTPUT_BYTES);
    // Streaming holds back a character that the limit has cut in two.
    const text = new TextDecoder().decode(Buffer.concat(chunks), { stream: leftOut > 0 });
    return { text: text.replace(/\r?\n$/, ""), leftOut };
  };
}

function killTree({ pid }: ChildProcess): void {
  if (!pid) return;
  try {
    if (process.platform === "win32") spawnSync("taskkill", ["/pid", `${pid}`, "/t", "/f"], { windowsHide: true });
    else process.kill(-pid, "SIGKILL");
  } catch {
    // It has just ended by itself.
  }
}

/** Has the program killed if this process ends first, however it does. Returns what calls that off. */
function tieToUs(child: ChildProcess): () => unknown {
  if (process.platform === "win32") {
    const kill = (): void => killTree(child);
    process.on("exit", kill);
    return () => process.off("exit", kill);
  }
  const watcher = spawn("/bin/sh", ["-c", `read _ || kill -s KILL -- -${child.pid}`], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watcher.on("error", () => {});
  return () => watcher.stdin.on("error", () => {}).end("\n");
}

/** Runs a program to its end. If `signal` aborts or this process ends, it is killed with all that it started. */
export async function runProgram(
  [program = "", ...args]: string[],
  { env, input, signal }: { env?: NodeJS.ProcessEnv; input?: string; signal: AbortSignal },
): Promise<Ran> {
  const child = spawn(program, args, { env, detached: process.platform !== "win32", windowsHide: true });
  await once(child, "spawn");
  const [stdout, stderr] = [collect(child.stdout as Socket), collect(child.stderr as Socket)];
  const closed = once(child, "close");
  const untie = tieToUs(child);
  child.stdin.on("error", () => {}).end(input);
  const unlink = onAbort(signal, () => killTree(child));
  const [code, cause] = await once(child, "exit");
  unlink();
  untie();
  await Promise.race([closed, sleep(LINGER_MS, undefined, { ref: false }).then(() => setImmediate())]);
  return { status: code ?? cause, stdout: stdout(), stderr: stderr() };
}
