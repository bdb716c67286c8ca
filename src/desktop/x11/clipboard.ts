import x11 from "x11";
import { CommandError } from "../../runtime/errors.ts";
import { MASK } from "../../runtime/secrets.ts";
import { HUNG_MS } from "../window-system.ts";
import type { Connection, XEvent } from "./connection.ts";

const INPUT_ONLY = 2;
const NEW_VALUE = 0;
const MAX_BYTES = 1 << 18;
const ATOMS = ["CLIPBOARD", "TARGETS", "UTF8_STRING", "STRING", "INCR", "x-kde-passwordManagerHint"];

/** The clipboard's text. What a password manager has marked as a secret is not read. */
export async function readClipboard(x: Connection): Promise<string> {
  const { client } = x;
  const [clipboard = 0, targets = 0, utf8 = 0, latin1 = 0, inParts, secret = 0] = await Promise.all(
    ATOMS.map((name) => x.atom(name)),
  );
  // A window for each reading, so that a late answer to one is never taken for another's.
  const window = client.AllocID();
  client.CreateWindow(window, x.root, 0, 0, 1, 1, 0, 0, INPUT_ONLY, 0, { eventMask: x11.eventMask.PropertyChange });

  /** Does `ask`, and gives the owner's answer to it. */
  const answer = async (wanted: (event: XEvent) => boolean, ask: () => unknown): Promise<void> => {
    const answered = x.event(wanted, HUNG_MS);
    await ask();
    if (!(await answered)) throw new CommandError("failed", "the app that holds the clipboard is not responding");
  };
  const get = (remove: boolean): Promise<{ type: number; data: Buffer }> =>
    x.ask((done) => client.GetProperty(Number(remove), window, clipboard, 0, 0, MAX_BYTES / 4, done));
  const convert = async (target: number): Promise<Buffer> => {
    await answer(
      ({ name, requestor }) => name === "SelectionNotify" && requestor === window,
      () => client.ConvertSelection(window, clipboard, target, clipboard, 0),
    );
    let { type, data } = await get(false);
    const next = (): unknown => client.DeleteProperty(window, clipboard);
    if (type !== inParts) next();
    // The owner of a large text sends a part each time the last is deleted. It must be heard to the end, or it stalls.
    for (let first = true, more = type === inParts; more; first = false) {
      await answer(({ name, wid, state }) => name === "PropertyNotify" && wid === window && state === NEW_VALUE, next);
      const { data: part } = await get(false);
      if (first || data.length < MAX_BYTES) data = first ? part : Buffer.concat([data, part]);
      more = part.length > 0;
      if (!more) next();
    }
    return data;
  };

  try {
    const list = await convert(targets);
    const offered = Array.from({ length: list.length >> 2 }, (_, index) => list.readUInt32LE(index * 4));
    if (offered.includes(secret)) return MASK;
    const target = [utf8, latin1].find((one) => offered.includes(one));
    return target ? (await convert(target)).toString(target === utf8 ? "utf8" : "latin1") : "";
  } finally {
    if (!x.ended) client.DestroyWindow(window);
    client.ReleaseID(window);
  }
}
