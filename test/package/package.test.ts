import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { publint } from "publint";
import { afterAll, beforeAll, expect, it } from "vitest";
import { folder, launch } from "../cli/clx.ts";
import { site } from "../cli/site.ts";
import { ROOT, typeCheck } from "../playwright/project.ts";
import { ENTRIES, MANIFEST, NEED_PEERS, ours, pack, STRICT_NODE, typesProbe } from "./packed.ts";

const DEPENDENCIES = Object.keys(MANIFEST.dependencies);
const home = mkdtempSync(join(tmpdir(), "clx-pack-"));
let tarball: string;

beforeAll(() => {
  tarball = pack(home);
});
afterAll(() => rmSync(home, { recursive: true }));

/** A project outside the checkout, with the tarball unpacked and only these other packages. */
function unpacked(packages, files = {}) {
  const cwd = folder({ "package.json": '{ "type": "module" }', ...files });
  const place = (name) => join(cwd, "node_modules", name);
  mkdirSync(place("clx-agent"), { recursive: true });
  execFileSync("tar", ["-xzf", tarball, "--strip-components=1", "-C", place("clx-agent")]);
  for (const name of packages) {
    mkdirSync(dirname(place(name)), { recursive: true });
    symlinkSync(join(ROOT, "node_modules", name), place(name));
  }
  return cwd;
}

it("passes publint, and ships the skill and the manual", async () => {
  const { messages } = await publint({
    pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer },
    level: "warning",
  });
  expect(messages).toEqual([]);
  const files = execFileSync("tar", ["-tzf", tarball], { encoding: "utf8" }).split("\n");
  expect(files).toEqual(expect.arrayContaining(["package/skills/clx/SKILL.md", "package/docs/language.md"]));
});

it("loads, with its types, from its dependencies alone", async () => {
  const entries = ENTRIES.filter((entry) => !NEED_PEERS.includes(entry));
  const cwd = unpacked([...DEPENDENCIES, "@types/node"], {
    "probe.ts": typesProbe(entries),
    "load.js": entries.map((entry) => `import "${entry}";`).join("\n"),
  });
  expect(await launch([process.execPath, "load.js"], { cwd }).ended).toMatchObject({ code: 0, stderr: "" });
  expect(ours(await typeCheck(cwd, STRICT_NODE))).toEqual([]);
});

it("has types for the entries that need a peer", async () => {
  const peers = ["@types/node", "@types/react", "react", "@playwright/test"];
  const cwd = unpacked([...DEPENDENCIES, ...peers], { "probe.ts": typesProbe(NEED_PEERS) });
  expect(ours(await typeCheck(cwd, STRICT_NODE))).toEqual([]);
});

it("operates a browser with no native, desktop, model or server package there to load", async () => {
  const { url, log } = await site();
  const cwd = unpacked(["fft.js"], {
    "main.js": `import { openBrowser } from "clx-agent/browser";
      const bus = await openBrowser({ url: "${url}" });
      await bus.run("look; fill Name Ada; click Save; read total");
      await bus.close();`,
  });
  expect(await launch([process.execPath, "main.js"], { cwd }).ended).toMatchObject({ code: 0, stderr: "" });
  expect(log).toEqual(["save Ada"]);
});

it("bundles for a page with no Node or native code", async () => {
  const forPages = ENTRIES.filter((entry) => /^clx-agent($|\/(page|react|agent|socket))/.test(entry));
  const cwd = unpacked([...DEPENDENCIES, "react", "react-dom"]);
  // Under this platform, an import of one of Node's modules or of an addon is an error.
  const { metafile } = await build({
    stdin: {
      contents: forPages.map((entry, index) => `export * as e${index} from "${entry}";`).join("\n"),
      resolveDir: cwd,
    },
    platform: "browser",
    format: "esm",
    bundle: true,
    write: false,
    metafile: true,
    logLevel: "silent",
  });
  const inputs = Object.keys(metafile.inputs);
  expect(inputs.filter((path) => /clx-agent\/dist\/[\w-]+\.js$/.test(path)).length).toBeGreaterThanOrEqual(
    forPages.length,
  );
  expect(
    inputs.filter((path) => /node_modules\/(sharp|x11|ws|dbus-native|commander|@crowecawcaw)\//.test(path)),
  ).toEqual([]);
});
