import { readFile } from "node:fs/promises";
import { minify } from "@swc/core";
import { type BuildOptions, build, type Plugin } from "esbuild";

const STRING = String.raw`(?:"[^"\n]*"|'[^'\n]*')`;

/** By file, the source that a page can never reach, and what takes its place. A pattern that stops matching costs only bytes. */
const UNREACHABLE: Record<string, [pattern: RegExp, replacement: string]> = {
  // Only the browser's and the desktop's prompts show a verb's help.
  "language/verbs.ts": [new RegExp(String.raw`(\bverb\(\s*${STRING},\s*)${STRING}`, "g"), '$1""'],
  // A page has no pixels, so the watch never gets past saying so.
  "runtime/verbs/pixels.ts": [/if \(!surface\.pixels\)/, "if (true)"],
  // A page's `navigate` has its own rule: it stays on the origin.
  "runtime/policy.ts": [/^ {2}urlRefusal\(.*?^ {2}\}$/ms, ""],
};

const trim: Plugin = {
  name: "unreachable",
  setup({ onLoad }): void {
    for (const [file, [pattern, replacement]] of Object.entries(UNREACHABLE)) {
      onLoad({ filter: new RegExp(`${file.replaceAll("/", "[\\\\/]")}$`) }, async ({ path }) => ({
        contents: (await readFile(path, "utf8")).replace(pattern, replacement),
        loader: "ts",
      }));
    }
  },
};

/**
 * The text of dist/clx.global.js. Property names are not mangled: commands, results and options are all public JSON,
 * and gzip leaves little to gain.
 */
export async function scriptTag(options: BuildOptions): Promise<string> {
  const { outputFiles } = await build({ ...options, plugins: [trim], write: false });
  return (await minify(outputFiles[0]?.text as string, { ecma: 2022, compress: { passes: 3 }, mangle: true })).code;
}
