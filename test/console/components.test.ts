import axe from "axe-core";
import { describe, expect, test } from "vitest";
import { serve } from "../models/model-server.ts";
import { eventually, run } from "../page/chromium.ts";
import { localModel } from "../react/endpoint.ts";
import { PHONE, pathOf, reply, say, settings, useConsole } from "./console.ts";

const open = useConsole();
const stored = (page) => page.evaluate('localStorage["clx.settings"]');
const focused = (page) => page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent");
const press = async (page, ...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};

describe("the scripted assistant", () => {
  test("is labelled, survives leaving its own page, and takes a second turn to answer", async () => {
    const page = await open("/assistant");
    await page.getByText("Scripted demo, not a model").waitFor();
    await page.getByRole("button", { name: "What does Acme spend" }).click();
    expect(await reply(page)).toMatch(/Ran 3 actions.*\$619 a month.*acme-postgres\s+\$412/s);
    expect(pathOf(page)).toBe("/resources");
  });

  test("works a dialog and menus under its own panel on a phone, and the confirmation leaves the menu open", async () => {
    const page = await open("/", PHONE);
    await say(page, "Create a database called orders-db in Frankfurt");
    expect(await reply(page)).toContain("Ran 7 actions");
    await say(page, "Delete legacy-cache");
    await page.getByRole("alertdialog", { name: "Allow “Delete legacy-cache”?" }).getByText("Allow once").click();
    expect(await reply(page)).toContain("legacy-cache is gone");
    const rows = await page.locator("tbody").textContent();
    expect(rows).toContain("orders-dbAcmeDatabaseFrankfurt");
    expect(rows).not.toContain("legacy-cache");
  });
});

describe("settings", () => {
  test("a local server is tested, saved with a version, and then answers; it cannot move itself unasked", async () => {
    const model = await localModel([
      "```action\nfill settings-base-url http://localhost:1/v1\nclick settings-save\n```",
      "You declined.",
    ]);
    const { origin } = model;
    const page = await open("/settings");
    expect([
      await page.getByLabel("Context (tokens)").inputValue(),
      await page.getByLabel("Response (tokens)").inputValue(),
    ]).toEqual(["9000", "512"]);
    await page.getByLabel("Base URL").fill(` ${origin.replace("http://", "")}/ `);
    await page.getByLabel("Context (tokens)").fill("8,000");
    await page.getByText("Test connection").click();
    await page.getByText("1 models available").waitFor();
    await page.getByRole("button", { name: "Save", exact: true }).click();
    const saved = await stored(page);
    expect(JSON.parse(saved)).toEqual({ version: 1, baseURL: `${origin}/v1`, contextTokens: 8000 });
    await page.reload();
    await say(page, "Use another server");
    await page.getByRole("alertdialog", { name: "Allow “Base URL”?" }).getByText("Don’t allow").click();
    expect(await reply(page)).toMatch(/1 failed, 1 not run.*You declined/s);
    expect(model.requests[0].body).toMatchObject({ model: "tiny", max_tokens: 512 });
    expect(JSON.stringify(model.requests)).not.toMatch(/remote control|Socket URL/);
    expect(await stored(page)).toBe(saved);
  });

  test("bad values and a server without CORS are explained, and nothing is saved", async () => {
    const origin = await serve((_request, response) => response.end('{"data":[]}'));
    const page = await open("/settings");
    const attempt = async (text) => {
      await run(page, text);
      return page.locator(".clx-settings output").first().innerText();
    };
    expect(await attempt("fill settings-context lots; click settings-save")).toMatch(/whole numbers/);
    expect(await attempt("fill settings-context 600; click settings-save")).toMatch(/more than the response/);
    expect(await attempt("fill settings-context 9k settings-base-url ftp://x; click settings-save")).toMatch(
      /not an http/,
    );
    await run(page, `fill settings-base-url ${origin}; click settings-test`);
    await page.getByText(/CORS.*OLLAMA_ORIGINS/).waitFor();
    expect(await stored(page)).toBeUndefined();
  });

  test.each([
    ['{"version":1,"baseU', "they are not JSON"],
    ['{"version":2,"future":true}', "from a newer version"],
    ['{"version":1,"socketEnabled":"no"}', "socketEnabled is not a boolean"],
  ])("%s is reported, and kept until the person discards it", async (text, why) => {
    const page = await open("/settings", { storage: { "clx.settings": text } });
    expect(await page.getByRole("alert").innerText()).toContain(why);
    await run(page, "fill settings-model x; click settings-save");
    await page.getByText("Nothing was saved").waitFor();
    expect(await stored(page)).toBe(text);
    await page.getByText("Discard them").click();
    await run(page, "click settings-save");
    expect(await stored(page)).toBe('{"version":1,"model":"x"}');
  });
});

describe("by keyboard alone", () => {
  test("the scripts dialog shows errors at their line, and runs pasted and known scripts", async () => {
    const page = await open();
    const paste = async (text) => {
      await page.getByLabel("Paste a script").fill(text);
      await press(page, "Control+Enter");
    };
    await press(page, "Control+Shift+P");
    await paste("click nav-settings\n\nclik save-button");
    expect(await page.getByRole("alert").innerText()).toMatch(/^Line 3 clik save-button\s+unknown verb/);
    await press(page, "Tab", "Enter");
    expect(
      await page.evaluate(
        "(({ value, selectionStart, selectionEnd }) => value.slice(selectionStart, selectionEnd))(document.activeElement)",
      ),
    ).toBe("clik save-button");
    expect(pathOf(page)).toBe("/");
    await paste("# Fails late\nclick nav-settings\nclick nav-resorces 20ms");
    await eventually(() => page.getByRole("alert").innerText()).toMatch(/^Line 3 .*nearest: nav-resources/s);
    expect(pathOf(page)).toBe("/settings");
    await press(page, "Escape");
    await page.locator("dialog").waitFor({ state: "detached" });
    await press(page, "Meta+Shift+P", "Tab", "Tab");
    expect(await focused(page)).toMatch(/^demo-test/);
    await press(page, "Enter");
    await page.locator("tbody").getByText("test-db").waitFor();
  });

  test("the assistant, its switch and the confirmation", async () => {
    const page = await open("/resources");
    await press(page, "Shift+Tab");
    expect(await focused(page)).toBe("Open Assistant");
    await press(page, "Enter", "Tab", "Space");
    expect(await page.getByRole("switch").isChecked()).toBe(false);
    await press(page, "Space", "Shift+Tab");
    await page.keyboard.type("Delete legacy-cache\n");
    await eventually(() => focused(page)).toBe("Don’t allow");
    await press(page, "Tab", "Enter");
    expect(await reply(page)).toContain("is gone");
    expect(await page.locator("tbody").textContent()).not.toContain("legacy-cache");
    await page.getByLabel("Message").press("Escape");
    await eventually(() => focused(page)).toBe("Open Assistant");
  });

  test("the settings", async () => {
    const page = await open("/settings");
    await page.getByLabel("Base URL").focus();
    await press(page, "Tab", "m", "Tab", "Tab", "Tab", "Enter", "Tab", "Tab", "Space");
    expect(JSON.parse(await stored(page))).toMatchObject({ model: "m", socketEnabled: true });
    await page.getByText("is not a WebSocket URL").waitFor();
  });
});

test.each([
  ["light", {}],
  ["dark", PHONE],
])("axe finds nothing serious, in %s", async (colorScheme, size) => {
  const page = await open("/", { colorScheme, ...size, ...settings({ contextTokens: 1600 }) });
  await page.addScriptTag({ content: axe.source });
  const check = async (where) => {
    const { violations } = await page.evaluate(
      (where) => window.axe.run(where, { resultTypes: ["violations"] }),
      where,
    );
    const serious = violations.filter(({ impact }) => /serious|critical/.test(impact));
    expect(
      serious.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`)),
    ).toEqual([]);
  };
  await check("html");
  await page.getByLabel("Open Assistant").click();
  await check(".clx-assistant");
  await say(page, "Delete legacy-cache");
  await page.getByRole("alertdialog").waitFor();
  await check("dialog");
  await page.getByText("Don’t allow").click();
  await reply(page);
  await run(page, "k esc; navigate /settings; click settings-test");
  await check("html");
  await page.getByLabel("Scripts").click();
  await page.getByLabel("Paste a script").fill("clik");
  await press(page, "Control+Enter");
  await page.getByRole("alert").waitFor();
  await check("dialog");
});
