import { mkdir, mkdtemp, readdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { type OpenOptions, openBus } from "../../../src/entries/node/open-bus.ts";
import { MemorySurface } from "../../support/memory-surface.ts";

let root: string;
const at = (...path: string[]) => join(root, ...path);
const open = (options: OpenOptions) => openBus(new MemorySurface([{ id: "total", children: ["42"] }]), options);

beforeEach(async () => {
  root = await mkdtemp(join(tmpdir(), "clx-"));
  await mkdir(at("in", "sub"), { recursive: true });
  await mkdir(at("other"));
  await symlink(at("other"), at("in", "link"));
  await symlink(at("other", "new.txt"), at("in", "dangling"));
  await writeFile(at("other", "a.script"), "set x outside");
});
afterEach(() => rm(root, { recursive: true }));

test("an include is found from the file that names it, as people save files", async () => {
  await writeFile(at("in", "sub", "a.script"), "\ufeffrun b\r\n");
  await writeFile(at("in", "sub", "b.script"), "$x = read total");
  const bus = await open({ scripts: at("in") });
  await bus.run("run sub/a.script");
  expect(bus.vars.x).toBe("42");
});

test("a reply cannot run a script outside the folder, or any without one", async () => {
  const bus = await open({ scripts: at("in") });
  for (const name of ["../other/a", "link/a", at("other", "a")])
    await expect(bus.run([{ type: "run", script: name }])).rejects.toThrow("outside the script folder");
  await expect((await open({})).run("run a")).rejects.toThrow("needs a script folder");
});

test("a script that is missing or not UTF-8 is named", async () => {
  await writeFile(at("in", "wide.script"), "\ufeffk a", "utf16le");
  const bus = await open({ scripts: at("in") });
  await expect(bus.run("run wide")).rejects.toThrow(/wide.script is not UTF-8/);
  await expect(bus.run("run none")).rejects.toThrow(/none.script: there is no such file/);
});

test(">> appends under the output folder, and nowhere else", async () => {
  const bus = await open({ out: at("in") });
  await bus.run("r 2 { read total >> new/t.txt }");
  expect(await readFile(at("in", "new", "t.txt"), "utf8")).toBe("42\n42\n");
  for (const out of ["../other/t.txt", "link/t.txt", "dangling", at("other", "t.txt")])
    await expect(bus.dispatch({ type: "read", target: "total", out })).rejects.toThrow("outside the output folder");
  expect(await readdir(at("other"))).toEqual(["a.script"]);
  await expect(bus.run("read total >> sub")).rejects.toThrow("cannot append to sub: it is a folder");
});

test("bad options close the surface", async () => {
  const surface = new MemorySurface();
  await expect(openBus(surface, { secrets: { PW: "" } })).rejects.toThrow("The secret PW is empty");
  expect(surface.closed).toBe(true);
});
