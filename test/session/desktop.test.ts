import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it } from "vitest";
import { block } from "../agent/scripted.ts";
import { until } from "../cli/clx.ts";
import { Session } from "../desktop/support/session.ts";
import { overStdio } from "../mcp/client.ts";
import { modelServer } from "../models/model-server.ts";
import { shell } from "./shell.ts";

let desktop: Session;
let file: string;
/** The editor is started here, so that it ends with the desktop. Its file is the judge. */
beforeEach(async () => {
  desktop = await Session.x11();
  file = join(desktop.home, "note.txt");
  await desktop.run("touch", file);
  desktop.start("mousepad", [file]);
});
afterEach(() => desktop.close());

const saved = (text) => until(() => readFileSync(file, "utf8") === text);

it("serves the desktop over MCP", async () => {
  const { client, run } = await overStdio(["--desktop"], desktop.env);
  expect((await client.listTools()).tools[0].description).toContain("desktop");
  const [, ref] = /^(\w+) field (focused )?@/m.exec((await run("wf field 40s")).text);
  const { text, content } = await run(`fill ${ref} "Dear Zoë"\nk c-s\n? screen`);
  expect(text).toMatch(/^All ran.*="Dear Zoë"/s);
  expect(content[1].type).toBe("image");
  await saved("Dear Zoë");
});

it("holds the desktop for run, the repl and the agent, whose script replays and is traced", async () => {
  const { clx, open, gone, home } = shell(desktop.env);
  expect((await open(["--desktop"])).code).toBe(0);
  const [, ref] = /(\w+) field/.exec((await clx(["run", "-c", "-e", "wf field 40s; look"])).stdout);
  expect(await clx(["repl"], { input: `fill ${ref} one\nk c-s\n` })).toMatchObject({ code: 0 });
  await saved("one");

  const { origin } = await modelServer([block(`fill ${ref} two\nk c-s\ndone`)]);
  const model = ["--model", "compatible:m", "--base-url", `${origin}/v1`];
  expect(await clx(["agent", "Write two", ...model, "--save", "a.script"])).toMatchObject({ code: 0 });
  await saved("two");
  expect(readFileSync(join(home, "a.script"), "utf8")).toMatch(/Run with: --desktop\n.*\nexpect /s);

  await clx(["run", "-e", `fill ${ref} three; k c-s; k d:shift`]);
  await saved("three");
  expect(await desktop.held()).toHaveLength(1);
  await clx(["close"]);
  await gone();
  expect(await desktop.held()).toEqual([]);

  expect(await clx(["run", "a.script", "--desktop", "--trace", "t.html"])).toMatchObject({ code: 0 });
  await saved("two");
  expect(readFileSync(join(home, "t.html"), "utf8")).toContain("data:image/jpeg");
}, 180_000);
