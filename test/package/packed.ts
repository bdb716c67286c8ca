import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../playwright/project.ts";

export const MANIFEST = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

/** Every entry point that is a module, as a user imports it. */
export const ENTRIES = Object.entries(MANIFEST.exports).flatMap(([path, { types }]) =>
  types ? [`clx-agent${path.slice(1)}`] : [],
);

/** The entries that need an optional peer as soon as they load, or for their types. */
export const NEED_PEERS = ["clx-agent/react", "clx-agent/playwright"];

/** Makes the tarball in a folder, from a copy with no `prepare`, which would rebuild dist/ under the other tests. */
export function pack(folder): string {
  const copy = join(folder, "copy");
  mkdirSync(copy);
  for (const name of [...MANIFEST.files, "README.md", "LICENSE"])
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  writeFileSync(join(copy, "package.json"), JSON.stringify({ ...MANIFEST, scripts: {} }));
  return join(copy, execFileSync("npm", ["pack", "--silent"], { cwd: copy, encoding: "utf8" }).trim());
}

/** Imports each entry, and has two mistakes that only real types can find. */
export function typesProbe(entries) {
  return `${entries.map((entry, index) => `export * as entry${index} from "${entry}";`).join("\n")}
import { runAgent } from "clx-agent/agent";
import { openBrowser } from "clx-agent/browser";
const bus = await openBrowser({ url: "about:blank" });
// @ts-expect-error
await bus.run(1);
// @ts-expect-error
export const status: number = (await runAgent({ bus, model: "openai:gpt-5", task: "Go" })).status;
`;
}

/** As a strict Node project has it. Faults in other packages' own declarations are theirs. */
export const STRICT_NODE = { module: "nodenext", moduleResolution: "nodenext", allowJs: false, skipLibCheck: false };
export const ours = (errors) => errors.filter((line) => !/^[^(]*node_modules\/(?!clx-agent)/.test(line));
