import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { show } from "../language/strings.ts";
import { CommandError } from "../runtime/errors.ts";
import { ignore } from "./cdp.ts";
import type { Tab } from "./tab.ts";

type Chooser = NonNullable<Tab["chooser"]>;

/** How long after the click a page may take to ask for a file. */
const ASKING_MS = 2000;

export async function existingFiles(names: string[]): Promise<string[]> {
  const files = names.map((name) => resolve(name));
  for (const file of files) {
    if (!(await stat(file).catch(ignore))?.isFile())
      throw new CommandError("failed", `there is no file ${show(file, 200)}`);
  }
  return files;
}

/** The file chooser that a click opens. In a `shared` browser, choosers are ours only meanwhile. */
export async function chooserOpenedBy(click: () => Promise<unknown>, tab: Tab, shared: boolean): Promise<Chooser> {
  const intercept = (enabled: boolean): unknown =>
    shared &&
    Promise.allSettled([...tab.sessions].map((each) => each.send("Page.setInterceptFileChooserDialog", { enabled })));
  tab.chooser = undefined;
  await intercept(true);
  try {
    await click();
    for (const end = performance.now() + ASKING_MS; !tab.chooser && performance.now() < end; ) await sleep(2);
  } finally {
    await intercept(false);
  }
  if (!tab.chooser) throw new CommandError("failed", "it was clicked, but did not ask for a file");
  return tab.chooser;
}

export async function giveFiles({ session, backendNodeId, mode }: Chooser, files: string[]): Promise<void> {
  if (!backendNodeId) throw new CommandError("unsupported", "the page asks for a file by the File System Access API");
  if (files.length > 1 && mode !== "selectMultiple") throw new CommandError("failed", "this field takes one file");
  await session.send("DOM.setFileInputFiles", { files, backendNodeId });
}
