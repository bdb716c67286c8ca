import { messageOf } from "../../runtime/errors.ts";
import type { Finding } from "./finding.ts";

/** Opens a blank page, since a browser that is installed may still not start. */
export async function check(): Promise<Finding[]> {
  const [{ openBrowser }, { findBrowser }] = await Promise.all([
    import("../../entries/browser.ts"),
    import("../../browser/find-browser.ts"),
  ]);
  try {
    await (await openBrowser({ url: "about:blank" })).close();
    return [{ subject: "browser", state: "ok", text: `${findBrowser()}` }];
  } catch (error) {
    return [{ subject: "browser", state: "missing", text: messageOf(error) }];
  }
}
