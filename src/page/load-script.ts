import { show } from "../language/strings.ts";
import { CommandError, messageOf } from "../runtime/errors.ts";
import { textDecoder } from "../runtime/text-decoder.ts";

/** Path segments, none of which can climb out of the folder or start a query. */
const SCRIPT_NAME = /^(?!\.)[^/\\?#%:]+(\/(?!\.)[^/\\?#%:]+)*$/;

/** Fetches `NAME.script` from a folder of the app. Its id is its path. */
export async function fetchScript(folder: string, name: string): Promise<{ id: string; text: string }> {
  if (!SCRIPT_NAME.test(name)) throw new CommandError("refused", `${show(name)} is not a script's name`);
  const path = name.replace(/(\.script)?$/, ".script").replace(/[^/]+/g, encodeURIComponent);
  const id = folder.replace(/\/?$/, "/") + path;
  try {
    const response = await fetch(id, { cache: "no-cache" });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const text = textDecoder("it")(await response.arrayBuffer());
    // A single-page app's server answers every unknown path with the app. No statement begins with <.
    if (/^\s*</.test(text)) throw new Error("the server answered with a web page, so there is no such script");
    return { id, text };
  } catch (error) {
    throw new CommandError("missing", `cannot load ${id}: ${messageOf(error)}`);
  }
}
