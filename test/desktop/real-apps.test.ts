import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { findBrowser } from "../../src/browser/find-browser.ts";
import { openDesktop } from "../../src/entries/desktop.ts";
import type { Bus } from "../../src/runtime/bus.ts";
import { Session, until } from "./support/session.ts";
import { value } from "./support/turns.ts";

let session: Session;
let bus: Bus;

beforeEach(async () => {
  session = await Session.x11();
  bus = await openDesktop({ env: session.env, allow: ["apps"] });
});

afterEach(async () => {
  await bus?.close();
  await session?.close();
});

/** Runs statements as a model's reply, which arrives a few characters at a time. */
async function reply(statements: string) {
  const report = await bus.stream(`On it.\n\`\`\`action\n${statements}\n\`\`\`\n`.match(/.{1,5}/gsu) as string[]);
  expect(report.error?.message).toBeUndefined();
  return report;
}

function install(name: string, exec: string) {
  const folder = join(session.home, ".local/share/applications");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.desktop`), `[Desktop Entry]\nType=Application\nName=${name}\nExec=${exec}\n`);
}

test("a reply types into Mousepad and saves through its file dialog", async () => {
  const file = join(session.home, "naïve note.txt");
  await reply(`launch mousepad
k "Dear Zoë,\\n\\t你好 😀 costs $5 (50%)\\n"
click File
click "Save As..."
fill field "Name" "${file}" 20s
click btn "Save" 20s
wf window "naïve note.txt" 20s`);
  expect(readFileSync(file)).toEqual(Buffer.from("Dear Zoë,\n\t你好 😀 costs $5 (50%)\n"));
});

test("a reply works out a sum in Galculator, and launch raises it rather than start another", async () => {
  const { ending } = await reply(`launch galculator
${[..."12*34+5="].map((name) => `click btn "${name}"`).join("\n")}
$sum = read field
launch Mousepad
launch Galculator
expect window "galculator" to_have_count 1
done "$sum"`);
  expect(ending).toEqual({ verb: "done", text: "413" });
  expect(await session.run("xdotool", "getactivewindow", "getwindowname")).toBe("galculator\n");
});

test("a reply renames files in Thunar", async () => {
  const folder = join(session.home, "papers");
  mkdirSync(folder);
  for (const name of ["a.txt", "b.txt", "c.txt"]) writeFileSync(join(folder, name), name);
  // The new names keep the order, since GTK misreports the rows of a list that has sorted itself again.
  const rename = (from, to) => `click row "${from}" right 20s
click "Rename..."
fill field "Enter the new name" "${to}" 20s
click btn "Rename"
wf !window "Rename" 20s
wf cell "${to}" 20s`;
  expect(await value(bus, "launch filemanager; look")).toContain("does not expose what its canvas shows");
  await reply(`k c-2
click "papers" 2 20s
wf window "papers" 20s
k c-2
${rename("a.txt", "a résumé.txt")}
${rename("c.txt", "报告.txt")}`);
  const contents = readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]);
  expect(Object.fromEntries(contents)).toEqual({ "a résumé.txt": "a.txt", "b.txt": "b.txt", "报告.txt": "c.txt" });
});

test("a reply fills a spreadsheet in Gnumeric", async () => {
  await reply(`launch gnumeric
k "Item\\tCost\\nCafé\\t12\\nTea\\t30\\nSum\\t=B2+B3\\n"
k c-s
fill field "Name" "${session.home}/costs.gnumeric" 20s
click btn "Save" in window "Save the current workbook as" 20s
wf title to_have_value "costs.gnumeric - Gnumeric" 20s`);
  await session.run("ssconvert", "costs.gnumeric", "costs.csv");
  expect(readFileSync(join(session.home, "costs.csv"), "utf8")).toBe("Item,Cost\nCafé,12\nTea,30\nSum,42\n");
});

test("a reply works a calculator of GTK 4, and its popover, whose positions the toolkit gets wrong", async () => {
  await reply(`launch gnome-calculator 50s
${[..."7×6="].map((name) => `click btn "${name}" 20s`).join("\n")}
wf field nth 1 to_have_value 42 20s
click "Primary menu"
wf Fixed 20s`);
  await expect(bus.run("click 7 100ms")).rejects.toThrow('btn "7" is covered by menu');
  await reply('click "About Calculator"; wf window "About" 20s');
  expect(await session.run("xdotool", "search", "--name", "About")).toMatch(/\d/);
}, 120_000);

test("a reply writes a file in an editor of Qt 5, which survives being read, and sets its preferences", async () => {
  const file = join(session.home, "qt.txt");
  const text = "Zoë 你好 😀 ".repeat(30);
  await reply(`launch featherpad 50s
k "${text}"
click File; click menuitem "Save As"
fill field "File name" "${file}" 20s
k ret
wf window "qt.txt" 20s
click Options; click Preferences
fill combobox "Tab position" West 20s
click btn "Close" in window "Preferences"
wf !window "Preferences" 20s
k c-q`);
  expect(readFileSync(file, "utf8").trimEnd()).toBe(text.trimEnd());
  const settings = join(session.home, ".config/featherpad/fp.conf");
  await until("the settings", () => readFileSync(settings, "utf8").includes("tabPosition=2"));
}, 120_000);

test("a form in Chromium is read and filled through its accessibility tree", async () => {
  writeFileSync(
    join(session.home, "form.html"),
    `<meta charset=utf-8><title>Form</title><h1>Sign up</h1><form><label>Name <input name=n></label>
<label>Plan <select name=p><option>Free<option>Pro</select></label><label><input type=checkbox name=a>Agree</label></form>
<table><tr><th>Item<th>Cost<tr><td>Tea<td>3</table><div style="height:3000px"></div>
<button onclick="document.title='Sent '+[...new FormData(document.forms[0]).values()]">Send</button>`,
  );
  const flags = `--disable-gpu --no-first-run --disable-background-networking --disable-component-update --disable-sync --password-store=basic "--host-resolver-rules=MAP * ~NOTFOUND"`;
  install(
    "Forms",
    `${findBrowser()} ${process.getuid?.() === 0 ? "--no-sandbox" : ""} ${flags} --class=Forms --user-data-dir=profile --app=file://${session.home}/form.html`,
  );
  expect(await value(bus, 'launch Forms 50s; wf heading "Sign up" 40s; read table rows')).toEqual([
    { Item: "Tea", Cost: "3" },
  ]);
  await reply('fill Name "Zoë 你" Plan Pro Agree on 20s\nclick Send 20s\nwf window "Sent" 20s');
  expect(await session.run("xdotool", "getactivewindow", "getwindowname")).toBe("Sent Zoë 你,Pro,on\n");
}, 120_000);

test("launch takes only installed apps, and says when one fails to start", async () => {
  install("Broken", 'sh -c "exit 3"');
  await expect(bus.run("launch mousepd")).rejects.toThrow(
    'no installed app is named "mousepd"; did you mean "Mousepad"?',
  );
  await expect(bus.run('launch "/bin/true"')).rejects.toThrow(/no installed app is named.*there are .*"Gnumeric"/);
  await expect(bus.run('launch "text editor"')).rejects.toThrow(/did you mean .*"FeatherPad".*\?/);
  await expect(bus.run("launch broken")).rejects.toThrow('"Broken" ended with code 3 before it showed a window');
});
