/** Builds dist/: a module for each entry point, the command, the script tag, the frame script and the types. */
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { scriptTag } from "./script-tag.ts";

process.chdir(join(import.meta.dirname, ".."));
rmSync("dist", { recursive: true, force: true });

const FOR_PAGES: BuildOptions = { bundle: true, minify: true, format: "iife", target: "es2022", charset: "utf8" };
const SCRIPT_TAG = "src/entries/global.ts";
const SENT_TO_FRAMES = { "frame-script": "src/browser/frame/main.ts", "device-script": "src/devices/web/main.ts" };
const GUARDIAN = "src/desktop/guardian-main.ts";
const LAUNCHER = "src/cli/launcher.ts";
const COMMAND = "src/cli/main.ts";

const entries = readdirSync("src/entries")
  .map((file) => `src/entries/${file}`)
  .filter((path) => /\.tsx?$/.test(path) && path !== SCRIPT_TAG);

await build({
  entryPoints: [
    { in: "src/devices/system/midi-keeper.ts", out: "midi-keeper" },
    ...entries.map((path) => ({ in: path, out: basename(path).split(".")[0] as string })),
    ...(existsSync(COMMAND) ? [{ in: COMMAND, out: "clx" }] : []),
    { in: GUARDIAN, out: "guardian" },
    { in: "src/recognisers/vision/worker-main.ts", out: "vision-worker" },
  ],
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  packages: "external",
  external: ["#frame-script", "#device-script"],
  target: "es2023",
});

await build({
  entryPoints: [LAUNCHER],
  outfile: "dist/clx.cjs",
  bundle: true,
  format: "cjs",
  platform: "node",
  target: "es2023",
  minifyWhitespace: true,
  define: { "import.meta.url": "__filename" },
  plugins: [
    {
      name: "only what is used",
      setup: (on): void =>
        on.onResolve({ filter: /^(commander|node:.*)$/ }, () => ({ external: true, sideEffects: false })),
    },
  ],
});

if (existsSync(SCRIPT_TAG))
  writeFileSync("dist/clx.global.js", await scriptTag({ ...FOR_PAGES, entryPoints: [SCRIPT_TAG] }));

// The browser surface sends these to each frame as text.
for (const [name, path] of Object.entries(SENT_TO_FRAMES)) {
  const { outputFiles } = await build({ ...FOR_PAGES, entryPoints: [path], write: false });
  writeFileSync(`dist/${name}.js`, `export default ${JSON.stringify(outputFiles?.[0]?.text)};\n`);
}

const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");
execFileSync(process.execPath, [tsc, "-p", "tsconfig.build.json", "--noCheck"], { stdio: "inherit" });
