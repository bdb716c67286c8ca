import { readFile } from "node:fs/promises";
import type { Protocol } from "devtools-protocol";
import { messageOf, SetupError } from "../runtime/errors.ts";
import { ignore, type Session } from "./cdp.ts";
import { writeWhole } from "./write-whole.ts";

const VERSION = 1;

interface OriginState {
  origin: string;
  localStorage: { name: string; value: string }[];
}

/** Cookies and local storage, in the shape of Playwright's `storageState`, so that either tool reads the other's file. */
export interface StorageState {
  version?: number;
  cookies: Protocol.Network.CookieParam[];
  origins: OriginState[];
}

export async function readStorageState(path: string): Promise<StorageState> {
  const refuse = (why: string): never => {
    throw new SetupError(`The storage state ${path} ${why}`);
  };
  const bytes = await readFile(path).catch((error) =>
    refuse(
      error.code === "ENOENT" ? "does not exist. Make it with --save-storage" : `cannot be read: ${error.message}`,
    ),
  );
  let json: { version?: unknown } | null = null;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    // The parser's message quotes the file, which holds credentials.
    refuse("is not JSON");
  }
  if (Number(json?.version) > VERSION) refuse("is from a newer release of CLX. Upgrade");
  const { z } = await import("zod");
  const pair = z.looseObject({ name: z.string(), value: z.string() });
  const origin = z.object({ origin: z.url({ protocol: /^https?$/ }), localStorage: z.array(pair).default([]) });
  const { data, error } = z.object({ cookies: z.array(pair), origins: z.array(origin).default([]) }).safeParse(json);
  const [issue] = error?.issues ?? [];
  return data ?? refuse(`is not valid at ${issue?.path.join(".") || "its top"}: ${issue?.message}`);
}

/** Runs code in an empty page of each origin. The pages are ours: no request leaves the browser. */
async function inOrigins(browser: Session, visits: [origin: string, code: string][]): Promise<unknown[]> {
  if (!visits.length) return [];
  const { targetId } = await browser.send("Target.createTarget", {
    url: "about:blank",
    hidden: true,
    background: true,
  });
  try {
    const page = browser.attached((await browser.send("Target.attachToTarget", { targetId, flatten: true })).sessionId);
    const responseHeaders = [{ name: "content-type", value: "text/html" }];
    page.on("Fetch.requestPaused", ({ requestId }) =>
      page.send("Fetch.fulfillRequest", { requestId, responseCode: 200, responseHeaders, body: "" }).catch(ignore),
    );
    await page.send("Network.enable", {});
    await page.send("Network.setBypassServiceWorker", { bypass: true });
    await page.send("Fetch.enable", {});
    const values: unknown[] = [];
    for (const [url, expression] of visits) {
      await page.send("Page.navigate", { url });
      const { result, exceptionDetails } = await page.send("Runtime.evaluate", { expression, returnByValue: true });
      if (exceptionDetails) throw new Error(`the local storage of ${url} cannot be used`);
      values.push(result.value);
    }
    return values;
  } finally {
    await browser.send("Target.closeTarget", { targetId }).catch(ignore);
  }
}

export async function loadStorageState(browser: Session, { cookies, origins }: StorageState): Promise<void> {
  // Playwright writes a partition as its site alone.
  const whole = cookies.map(({ partitionKey: key, ...cookie }) => ({
    ...cookie,
    partitionKey: typeof key === "string" ? { topLevelSite: key, hasCrossSiteAncestor: true } : key,
  }));
  await browser.send("Storage.setCookies", { cookies: whole });
  const setting = (items: unknown): string =>
    `for(const i of ${JSON.stringify(items)})localStorage.setItem(i.name,i.value)`;
  await inOrigins(
    browser,
    origins.map(({ origin, localStorage }) => [origin, setting(localStorage)]),
  );
}

/** The file is replaced whole or not at all, and only its owner can read it. */
export async function saveStorageState(browser: Session, visited: Iterable<string>, path: string): Promise<void> {
  try {
    const { cookies } = await browser.send("Storage.getCookies", {});
    const names = [...visited];
    const stores = await inOrigins(
      browser,
      names.map((origin) => [origin, "Object.keys(localStorage).map(name=>({name,value:localStorage.getItem(name)}))"]),
    );
    const state = {
      version: VERSION,
      cookies: cookies.map(
        ({ name, value, domain, path, expires, httpOnly, secure, sameSite = "Lax", partitionKey }) => ({
          ...{ name, value, domain, path, expires, httpOnly, secure, sameSite },
          partitionKey: partitionKey?.topLevelSite,
        }),
      ),
      origins: names
        .map((origin, index) => ({ origin, localStorage: stores[index] as OriginState["localStorage"] }))
        .filter(({ localStorage }) => localStorage.length),
    };
    await writeWhole(path, `${JSON.stringify(state, null, 2)}\n`);
  } catch (error) {
    throw new SetupError(`The storage state was not saved to ${path}: ${messageOf(error)}`);
  }
}
