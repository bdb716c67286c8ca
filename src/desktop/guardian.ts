import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import { scratchFile } from "./scratch-file.ts";
import type { Environment, SystemName } from "./window-system.ts";

/**
 * A window system keeps keys down after their sender is killed. The guardian is a process that outlives this one,
 * and then undoes whatever is on record. The record is a file, so that keeping it wakes nobody.
 */
export class Guardian<Record> {
  readonly #file = scratchFile();
  readonly #child: ChildProcess;
  #open = true;
  #recorded = "";

  constructor(system: SystemName, env: Environment) {
    const script = createRequire(import.meta.url).resolve("#guardian");
    this.#child = spawn(process.execPath, [script, system], {
      env: { ...env, NODE_OPTIONS: undefined, ELECTRON_RUN_AS_NODE: "1" },
      stdio: ["pipe", "ignore", "ignore", this.#file],
      // A terminal's Ctrl+C goes to the whole group.
      detached: true,
      windowsHide: true,
    });
    this.#child.unref();
    (this.#child.stdin as Socket).on("error", () => {}).unref();
  }

  /** Call it before the change that it describes is made. */
  record(leftovers: Record): void {
    const line = `${JSON.stringify(leftovers)}\n`;
    if (this.#open && line !== this.#recorded) writeSync(this.#file, line, 0);
    this.#recorded = line;
  }

  /** Everything has been put back, unless that is now `leftToIt`. */
  dismiss(leftToIt: boolean = false): void {
    if (!this.#open) return;
    if (!leftToIt) writeSync(this.#file, "\n", 0);
    this.#open = false;
    closeSync(this.#file);
    this.#child.stdin?.end();
  }
}
