import { CommandError } from "../runtime/errors.ts";
import { ignore, type Session } from "./cdp.ts";

/** A page that never touches the network, and that no site can be. */
const ORIGIN = "https://clipboard.clx.invalid";

/**
 * Reads the browser's clipboard, which in a headless one is its own. That takes a permission, which no site must be
 * given, so it is read from a hidden page of ours in a throwaway profile.
 */
export class Clipboard {
  readonly #browser: Session;
  #page: Promise<Session> | undefined;

  constructor(browser: Session) {
    this.#browser = browser;
  }

  async read(): Promise<string> {
    this.#page ??= this.#open();
    const page = await this.#page.catch((error) => {
      this.#page = undefined;
      throw error;
    });
    const { result, exceptionDetails } = await page.send("Runtime.evaluate", {
      expression: "navigator.clipboard.readText()",
      awaitPromise: true,
    });
    if (exceptionDetails) throw new CommandError("failed", `the clipboard cannot be read: ${result.description}`);
    return result.value;
  }

  async #open(): Promise<Session> {
    const browser = this.#browser;
    const { browserContextId } = await browser.send("Target.createBrowserContext", { disposeOnDetach: true });
    const [{ targetId }] = await Promise.all([
      browser.send("Target.createTarget", { url: "about:blank", browserContextId, hidden: true, background: true }),
      browser.send("Browser.grantPermissions", {
        permissions: ["clipboardReadWrite"],
        origin: ORIGIN,
        browserContextId,
      }),
    ]);
    const page = browser.attached((await browser.send("Target.attachToTarget", { targetId, flatten: true })).sessionId);
    page.on("Fetch.requestPaused", ({ requestId }) => {
      const responseHeaders = [{ name: "Content-Type", value: "text/html" }];
      page.send("Fetch.fulfillRequest", { requestId, responseCode: 200, responseHeaders, body: "" }).catch(ignore);
    });
    await page.send("Fetch.enable", {});
    await page.send("Page.navigate", { url: ORIGIN });
    await page.send("Emulation.setFocusEmulationEnabled", { enabled: true });
    return page;
  }
}
