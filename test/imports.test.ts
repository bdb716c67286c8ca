import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import config from "../biome.json" with { type: "json" };

const BIOME = join(import.meta.dirname, "../node_modules/.bin/biome");

test("the linter refuses an import that points up or sideways, and Node in a folder that runs in a page", () => {
  const imports = {
    "language/up.ts": "../runtime/bus.ts",
    "runtime/verbs/deep.ts": "../../dom/nodes.ts",
    "page/sideways.ts": "../browser/cdp.ts",
    "elements/node.ts": "node:fs",
    "runtime/down.ts": "../language/verbs.ts",
    "browser/node.ts": "node:fs",
  };
  const folder = mkdtempSync(join(tmpdir(), "clx-lint-"));
  try {
    cpSync(join(import.meta.dirname, "../biome.json"), join(folder, "biome.json"));
    for (const [file, from] of Object.entries(imports)) {
      mkdirSync(dirname(join(folder, "src", file)), { recursive: true });
      writeFileSync(join(folder, "src", file), `import { a } from "${from}";\n\nexport const b: unknown = a;\n`);
    }
    const { stdout } = spawnSync(BIOME, ["lint", "--vcs-enabled=false", "--reporter=github", "src"], {
      cwd: folder,
      encoding: "utf8",
    });
    const refused = [...stdout.matchAll(/(?:noRestrictedImports|noNodejsModules),file=.*?src\/([^,]+)/g)].map(
      (match) => match[1],
    );
    expect(refused.sort()).toEqual(Object.keys(imports).slice(0, 4).sort());
  } finally {
    rmSync(folder, { recursive: true });
  }
});

test("every folder has its place in the order of imports", () => {
  const ruled = config.overrides
    .filter((each) => JSON.stringify(each).includes("noRestrictedImports"))
    .flatMap((each) => each.includes);
  const folders = readdirSync(join(import.meta.dirname, "../src")).filter((folder) => folder !== "cli");
  expect(ruled).toEqual(expect.arrayContaining(folders.map((folder) => `src/${folder}/**`)));
});
