/** The command bus's documented samples, scripts and recipes, against the demo. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { eventually, run } from "../page/chromium.ts";
import { PHONE, pathOf, useConsole } from "./console.ts";

const open = useConsole();
const TAG = readFileSync(new URL("../../dist/clx.global.js", import.meta.url), "utf8");
const names = (page) => page.locator("tbody .name").allInnerTexts();
const TOUR = `# Comfy Cloud: the sidebar
# speed: 0.9

click sidebar-toggle
wait 500

click nav-resources
wait_for nav-resources
wait 500

click nav-assistant
wait 700

# Variables
$id = read row-1
click $id

# Assertions
fill appbar-search "acme"
expect resources-table to_contain "Acme"
`;

test("the tour survives parseScript and stringifyScript, and runs", async () => {
  const page = await open();
  await page.addScriptTag({ content: TAG });
  const again = await page.evaluate(async (text) => {
    const { options, commands } = parseScript(text);
    const dsl = stringifyScript(commands, options);
    await runScriptText(dsl);
    return [
      parseScript(dsl).options,
      JSON.stringify(parseScript(dsl).commands) === JSON.stringify(commands),
      parseLine("click a"),
    ];
  }, TOUR);
  expect(again).toEqual([{ speed: 0.9 }, true, { type: "click", target: "a" }]);
  expect(pathOf(page)).toBe("/resources/acme-api");
  expect(await names(page)).toEqual(["acme-api", "acme-postgres", "acme-assets"]);
});

test("the console API", async () => {
  const page = await open();
  expect(await page.evaluate('commandBus.listActions().filter(a => a.id.startsWith("nav-"))')).toEqual(
    ["Overview", "Resources", "Assistant", "Settings"].map((label) => ({ id: `nav-${label.toLowerCase()}`, label })),
  );
  const ids = await page.evaluate("commandBus.listActions().map(a => a.id)");
  expect(ids).toEqual(expect.arrayContaining(["appbar-search", "appbar-notifications", "home-tile-resources"]));
  expect(ids.filter((id) => /^(avatar|nav-mobile|run-script)-/.test(id))).toEqual([]);
  expect(await page.evaluate("commandBus.readState()")).toContain("Pinned resources");
  await page.evaluate("runScriptText('click sidebar-toggle\\nwait 500\\nclick nav-assistant')");
  expect(pathOf(page)).toBe("/assistant");
  await run(page, "click assistant-clear; click nowhere 10ms");
  expect(await page.evaluate("commandBus.history.slice(-2)")).toMatchObject([
    { source: "click assistant-clear", ok: true },
    { ok: false, error: expect.stringContaining("not found") },
  ]);
  await page.evaluate('runScript("demo-tour")');
  expect(await page.inputValue("[data-action=appbar-search]")).toBe("acme");
  await expect(page.evaluate('runScript("no-such")')).rejects.toThrow(/no such script/);
});

test("each built-in command, as JSON, with variables", async () => {
  const page = await open();
  const dispatch = (command) => page.evaluate((command) => commandBus.dispatch(command, { silent: true }), command);
  await dispatch({ type: "navigate", path: "/resources" });
  await dispatch({ type: "wait_for", target: "resources-table", timeout: 30_000 });
  // Not awaited, as in a console: they run in order all the same.
  await page.evaluate(`commandBus.dispatch({ type: "read", target: "row-1", as: "id" })
    commandBus.dispatch({ type: "click", target: "$id" })`);
  expect([pathOf(page), await page.evaluate("commandBus.vars.id")]).toEqual(["/resources/acme-api", "acme-api"]);
  await dispatch({ type: "set", name: "db", value: "orders" });
  await dispatch({ type: "click", target: "resources-new" });
  await dispatch({ type: "fill", target: "new-name", value: "$db-db" });
  await dispatch({ type: "expect", target: "new-name", op: "to_have_value", value: "orders-db" });
  await dispatch({ type: "select", target: "new-kind", value: "Cache" });
  await dispatch({ type: "submit", target: "new-name" });
  await dispatch({ type: "wait", ms: 1 });
  await dispatch({ type: "expect", target: "orders-db", op: "to_be_visible" });
  expect(await page.locator("tbody tr").last().innerText()).toMatch(/orders-db.*Cache/s);
  await dispatch({ type: "scroll" });
  expect(await page.evaluate("scrollY")).toBeGreaterThan(0);
  await dispatch({ type: "scroll", target: "resources-new" });
  expect(await page.evaluate("scrollY")).toBe(0);
  expect(await dispatch({ type: "read" })).toContain("8 of 8 resources");
});

test("custom handlers and beforeCommand", async () => {
  const page = await open();
  await page.evaluate(`window.unregister = commandBus.register("ring", async (cmd) => {
    document.querySelector(\`[data-action="\${cmd.target}"]\`)?.classList.add("animate-ring")
  }); commandBus.dispatch({ type: "ring", target: "save-button" })`);
  expect(await run(page, 'ring nav-settings; notify "From a hook"; wf "From a hook"')).toMatch(/OK wf/);
  expect(await page.locator(".animate-ring").count()).toBe(2);
  await page.evaluate("unregister(); commandBus.beforeCommand((cmd) => cmd.target !== 'nav-settings'); 0");
  expect(await run(page, "ring save-button")).toMatch(/^ScriptError: .*unknown verb/);
  expect(await run(page, "click nav-settings")).toMatch(/^refused/);
  expect(pathOf(page)).toBe("/");
});

test("sub-scripts, and the phone's sheet", async () => {
  const page = await open("/", PHONE);
  expect(await run(page, "run other-script\nrun setup-fixtures\nrun actual-test")).toBe("ok");
  expect(await names(page)).toEqual(["test-db"]);
  expect(await run(page, "run demo-test\nrun demo-mobile")).toBe("ok");
  expect(await names(page)).toHaveLength(4);
});

test("the prompt, and a reply's action block", async () => {
  const page = await open();
  await page.addScriptTag({ content: TAG });
  const prompt = await page.evaluate(
    `buildSystemPrompt({ preface: "You are the support agent.", path: window.location.pathname })`,
  );
  expect(prompt).toMatch(
    /^You are the support agent\..*Current route: \/\nAvailable actions:\n- nav-overview: "Overview"/s,
  );
  const text =
    "I'll take you to resources.\n\n```action\nnavigate /resources\nwait_for nav-resources\n```\n\nDone — anything else?";
  expect(await page.evaluate((text) => runActionBlocks(text), text)).toEqual({ ran: 2, errors: [] });
  await eventually(() => names(page)).toHaveLength(7);
});

test("the recipe that tests a flow", async () => {
  const page = await open();
  // Answered here, so that nothing goes to whatever has this port.
  await page.route("http://localhost:1234/v1/models", (route) =>
    route.fulfill({ json: { data: [{ id: "a" }, { id: "b" }] } }),
  );
  const recipe = `navigate /settings
fill settings-base-url "http://localhost:1234/v1"
click settings-test
wait 1500
expect settings-test to_contain "models available"`;
  expect(await run(page, recipe)).toBe("ok");
  expect(await page.innerText("[data-action=settings-test]")).toBe("2 models available");
  expect(await run(page, "run demo-connection")).toBe("ok");
});

test("delete-account needs the person, whose answer neither the bus nor a script can give", async () => {
  const page = await open("/settings");
  const dialog = page.getByRole("alertdialog");
  const declined = run(page, "click delete-account");
  const allow = await dialog.getByText("Allow once").boundingBox();
  await page.addScriptTag({
    content: `{ const kept = { commandBus, runScriptText }; ${TAG}; Object.assign(window, kept) }`,
  });
  const attempts = `try click "Allow once" 50ms; try m ${Math.round(allow.x + 9)} ${Math.round(allow.y + 9)} c; try k tab; try k ret; try k space; try k esc`;
  await page.evaluate((text) => createPageBus().run(text), attempts);
  await dialog.getByText("Allow once").dispatchEvent("click");
  await dialog.getByText("Don’t allow").click();
  expect(await declined).toMatch(/the user declined/);
  expect(await page.getByText("Deleted the account").count()).toBe(0);
  const allowed = run(page, "click delete-account; navigate /resources");
  await dialog.getByText("Allow once").click();
  expect(await allowed).toBe("ok");
  await page.getByText("0 of 0 resources").waitFor();
});
