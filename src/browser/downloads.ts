import { EventEmitter, once } from "node:events";
import { constants, mkdtempSync, rmSync } from "node:fs";
import { copyFile, mkdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, extname, join, resolve } from "node:path";
import { show } from "../language/strings.ts";
import { CommandError, messageOf } from "../runtime/errors.ts";
import type { SurfaceEvent } from "../runtime/surface.ts";
import { ignore, type Session } from "./cdp.ts";

/** How long closing the browser waits for downloads that are under way. */
const CLOSING_MS = 10_000;
const NO_FOLDER = "downloads need a folder; give one with --out";

/** Copies a file into a folder under this name or, if that is taken, as `name-2.ext` and so on. */
async function keep(file: string, folder: string, name: string): Promise<string> {
  await mkdir(folder, { recursive: true });
  const extension = extname(name);
  for (let number = 1; ; number++) {
    const path = join(folder, number > 1 ? `${basename(name, extension)}-${number}${extension}` : name);
    try {
      await copyFile(file, path, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
      return path;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
  }
}

/** The browser writes each download to a private folder. Only a whole file moves on to the output folder. */
export class Downloads {
  readonly #folder: string | undefined;
  readonly #emit: (event: SurfaceEvent) => void;
  /** The names of those under way, by the browser's id. */
  readonly #running = new Map<string, string>();
  readonly #unclaimed: (string | CommandError)[] = [];
  readonly #ended = new EventEmitter().setMaxListeners(0);
  #staging = "";

  constructor(folder: string | undefined, emit: (event: SurfaceEvent) => void) {
    this.#folder = folder === undefined ? undefined : resolve(folder);
    this.#emit = emit;
  }

  /** With no folder, downloads are refused. */
  async follow(browser: Session): Promise<void> {
    browser.on("Browser.downloadWillBegin", ({ guid, suggestedFilename }) => {
      const name = basename(suggestedFilename).replace(/^\.+/, "") || "download";
      if (this.#folder) this.#running.set(guid, name);
      else this.#emit({ kind: "download", text: `${show(name)} was not saved: ${NO_FOLDER}` });
    });
    browser.on("Browser.downloadProgress", ({ guid, state }) => {
      if (state !== "inProgress") void this.#finish(guid, state === "completed");
    });
    if (this.#folder) this.#staging = mkdtempSync(join(tmpdir(), "clx-downloads-"));
    await browser.send("Browser.setDownloadBehavior", {
      ...(this.#folder ? { behavior: "allowAndName", downloadPath: this.#staging } : { behavior: "deny" }),
      eventsEnabled: true,
    });
  }

  async next(signal: AbortSignal): Promise<string | undefined> {
    if (!this.#folder) throw new CommandError("unsupported", NO_FOLDER);
    while (!this.#unclaimed.length && !signal.aborted) await once(this.#ended, "end", { signal }).catch(ignore);
    const outcome = this.#unclaimed.shift();
    if (outcome instanceof CommandError) throw outcome;
    return outcome;
  }

  async close(): Promise<void> {
    const signal = AbortSignal.timeout(CLOSING_MS);
    while (this.#running.size && !signal.aborted) await once(this.#ended, "end", { signal }).catch(ignore);
    for (const name of this.#running.values())
      this.#emit({ kind: "download", text: `${show(name)} had not finished, and was dropped; wait with wf download` });
    this.#running.clear();
    if (this.#staging) rmSync(this.#staging, { recursive: true, force: true });
  }

  async #finish(guid: string, whole: boolean): Promise<void> {
    const name = this.#running.get(guid);
    if (!name) return;
    const staged = join(this.#staging, guid);
    try {
      if (!whole) throw new Error("it broke off");
      const path = await keep(staged, this.#folder as string, name);
      this.#unclaimed.push(path);
      this.#emit({ kind: "download", text: `downloaded ${show(path, 500)}` });
    } catch (error) {
      const remote = (error as NodeJS.ErrnoException).code === "ENOENT";
      const text = `the download of ${show(name)} failed: ${remote ? "the browser is on another machine" : messageOf(error)}`;
      this.#unclaimed.push(new CommandError("failed", text));
      this.#emit({ kind: "download", text });
    }
    this.#running.delete(guid);
    this.#ended.emit("end");
    await rm(staged, { force: true }).catch(ignore);
  }
}
