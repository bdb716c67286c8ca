import { execFile } from "node:child_process";
import { CommandError, messageOf } from "../runtime/errors.ts";
import { MASK } from "../runtime/secrets.ts";
import { type Environment, HUNG_MS } from "./window-system.ts";

const MAX_BYTES = 1 << 18;
const POWERSHELL = "[Console]::OutputEncoding = [Text.UTF8Encoding]::new(); [Console]::Write((Get-Clipboard -Raw))";

function output([program = "", ...args]: string[], env: Environment): Promise<string> {
  const options = { env, maxBuffer: MAX_BYTES, timeout: HUNG_MS, windowsHide: true };
  return new Promise((resolve, reject) => {
    execFile(program, args, options, (error, stdout, stderr) => {
      const empty = /no selection|nothing is copied/i.test(stderr);
      if (!error || empty || error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") return resolve(stdout);
      const fix = error.code === "ENOENT" && program === "wl-paste" && "install wl-clipboard";
      const cause = fix || (error.killed ? "its owner is not responding" : stderr.trim() || messageOf(error));
      reject(new CommandError("failed", `the clipboard cannot be read: ${cause}`));
    });
  });
}

/** The clipboard's text through the system's own tool, where we have no connection that can read it. */
export async function readClipboardByTool(env: Environment): Promise<string> {
  if (process.platform === "darwin") return output(["pbpaste"], { ...env, LC_CTYPE: "UTF-8" });
  if (process.platform === "win32") return output(["powershell", "-NoProfile", "-Command", POWERSHELL], env);
  const types = await output(["wl-paste", "--list-types"], env);
  if (types.includes("x-kde-passwordManagerHint")) return MASK;
  return /^text\/plain/m.test(types) ? output(["wl-paste", "--no-newline", "--type", "text"], env) : "";
}
