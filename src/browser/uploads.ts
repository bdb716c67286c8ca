import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { show } from "../language/strings.ts";
import { CommandError } from "../runtime/errors.ts";
import { ignore } from "./cdp.ts";
import type { RemoteFrame } from "./remote-frame.ts";
import type { Tab } from "./tab.ts";

type Chooser = NonNullable<Tab["chooser"]>;

/** How long after the click a page may take to ask for a file. */
const ASKING_MS = 2000;

const SPARE_FIELD = `Object.assign(document.createElementNS("http://www.w3.org/1999/xhtml","input"),{type:"file",multiple:true})`;
const READ_SIZES =
  "function(){return Promise.all([...this.files].map(file=>(file.size?file.slice(0,1):file).arrayBuffer().then(()=>file.size,()=>-1)))}";

/** The browser takes any path for a file. A field that is in no page shows whether it can read one, and its size. */
async function sizesSeenBy({ session, context }: RemoteFrame, files: string[]): Promise<number[]> {
  const field = await session.send("Runtime.evaluate", { expression: SPARE_FIELD, uniqueContextId: context.uniqueId });
  const { objectId = "" } = field.result;
  await session.send("DOM.setFileInputFiles", { files, objectId });
  const { result } = await session.send("Runtime.callFunctionOn", {
    ...{ objectId, functionDeclaration: READ_SIZES },
    ...{ awaitPromise: true, returnByValue: true },
  });
  session.send("Runtime.releaseObject", { objectId }).catch(ignore);
  return result.value;
}

/** The files' whole paths, if the browser finds there what we do. */
export async function readableFiles(names: string[], tab: Tab): Promise<string[]> {
  const files = names.map((name) => resolve(name));
  const stats = await Promise.all(files.map((file) => stat(file).catch(ignore)));
  const missing = files.find((_, index) => !stats[index]?.isFile());
  if (missing) throw new CommandError("failed", `there is no file ${show(missing, 200)}`);
  const [top] = await tab.frames();
  const sizes = await tab.interruptions.race(sizesSeenBy(top as RemoteFrame, files));
  const unseen = files.find((_, index) => sizes[index] !== stats[index]?.size);
  if (unseen) {
    const why = "it lacks permission, is on another machine or is in a sandbox, or the file is still being written";
    throw new CommandError("failed", `the browser cannot read ${show(unseen, 200)}: ${why}`);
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
