import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { PEER_ENV } from "../support/peers.ts";
import { scratch } from "../support/web-peers.ts";

/** The installed command's file. */
export const CLX: string = join(import.meta.dirname, "../../dist/clx.cjs");

// Reading extra certificates adds tens of milliseconds to the start of every Node process, and nothing here uses TLS.
const env = { ...PEER_ENV, XDG_RUNTIME_DIR: scratch(), CLX_SESSION: "", NODE_EXTRA_CA_CERTS: undefined };

/** Runs Node to its end, and gives all that it printed. */
export async function node(...args: string[]): Promise<string> {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { env });
  return stdout + stderr;
}

export function clx(...args: string[]): Promise<string> {
  return node(CLX, ...args);
}
