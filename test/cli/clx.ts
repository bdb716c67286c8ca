import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";

export const CLX = join(import.meta.dirname, "../../dist/clx.cjs");

export const until = (condition) => vi.waitUntil(condition, { timeout: 45_000, interval: 10 });

/** A temporary folder with these files in it. */
export function folder(files = {}): string {
  const path = mkdtempSync(join(tmpdir(), "clx-test-"));
  onTestFinished(() => rmSync(path, { recursive: true, force: true, maxRetries: 5 }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), content);
  }
  return path;
}

/** Starts a program. What it has printed so far is in `stdout` and `stderr`. */
export function launch([program, ...args], { cwd = folder(), env = {} } = {}) {
  // No key or address of the developer's may reach a test.
  const clean = Object.entries(process.env).filter(([name]) => !/_API_KEY$|_BASE_URL$/.test(name));
  // Nor may a test reach the developer's sessions or history.
  const own = { XDG_RUNTIME_DIR: folder(), XDG_STATE_HOME: folder(), CLX_SESSION: "" };
  const child = spawn(program, args, { cwd, env: { ...Object.fromEntries(clean), ...own, ...env } });
  const run = {
    child,
    stdout: "",
    stderr: "",
    ended: once(child, "close").then(([code]) => ({ code, stdout: run.stdout, stderr: run.stderr })),
  };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (run[name] += text));
  child.stdin.on("error", () => {});
  onTestFinished(() => void child.kill());
  return run;
}

/** Starts the built command. With `terminal`, util-linux's `script` gives it one, and all output is in `stdout`. */
export function start(args, { terminal = false, ...options } = {}) {
  const command = [process.execPath, CLX, ...args];
  const line = command.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  // Without `exec`, dash stays in between, and after any Ctrl+C it ends with 130 whatever the command did.
  return launch(terminal ? ["script", "-qec", `exec ${line}`, "/dev/null"] : command, options);
}

/** Runs the built command to its end. */
export function clx(args, { input = "", ...options } = {}) {
  const run = start(args, options);
  run.child.stdin.end(input);
  return run.ended;
}

export const jsonLines = (stdout) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
