import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { transformSync } from "esbuild";
import { expect, it } from "vitest";
import { installPeer } from "../../bench/support/peers.ts";
import { folder, launch } from "../cli/clx.ts";
import { PROGRAMS, RUNNABLE_SHELL } from "../docs/runnable.ts";
import { APP } from "../docs/samples.ts";
import { standIn } from "../docs/stand-in.ts";
import { ENTRIES, NEED_PEERS, ours, pack, STRICT_NODE, typesProbe } from "../package/packed.ts";
import { ROOT, typeCheck } from "../playwright/project.ts";

/** The git URL gives the last commit, which npm builds. */
const SOURCES = { tarball: () => pack(folder()), "git URL": () => `git+${pathToFileURL(ROOT)}` };
const inReadme = ({ page }) => page === "README.md";

it.each(Object.keys(SOURCES).flatMap((source) => ["20", "24"].map((major) => [source, major])))(
  "installs from the %s on Node %s, and does what the README says",
  async (source, major) => {
    const { url, env } = await standIn();
    const cwd = folder();
    const PATH = [join(installPeer(`node@${major}`), "bin"), process.env.PATH].join(delimiter);
    const own = { ...env, PATH, XDG_RUNTIME_DIR: folder() };
    const run = async (...command) => {
      const { code, stdout, stderr } = await launch(command, { cwd, env: own }).ended;
      expect(code, `${command.join(" ")}\n${stderr}`).toBe(0);
      return stdout;
    };
    const clx = (...args) => run("npx", "--no-install", "clx", ...args);
    expect(await run("node", "--version")).toMatch(`v${major}.`);
    // The prefix keeps npm from installing into a project further up.
    await run("npm", "install", "--prefix", cwd, "--no-audit", "--no-fund", SOURCES[source]());

    let printed = "";
    for (const { args } of RUNNABLE_SHELL.filter(inReadme).flatMap(({ commands }) => commands))
      printed += await clx(...args.map((arg) => arg.replace(APP, url)));
    expect(printed).toMatch(/Results for acme.*Found/s);
    const [program] = PROGRAMS.filter(inReadme);
    writeFileSync(join(cwd, "main.mjs"), transformSync(program.text.replaceAll(APP, url), { loader: "ts" }).code);
    expect(await run("node", "main.mjs")).toContain("Found");

    await clx("open", "--url", url, "--idle", "2m");
    expect(await clx("run", "-e", "read total; ? screen", "--json").finally(() => clx("close"))).toMatch(
      /"42".*\.jpeg/s,
    );

    await run("npm", "install", "--no-audit", "--no-fund", `@types/node@${major}`);
    writeFileSync(join(cwd, "probe.mts"), typesProbe(ENTRIES.filter((entry) => !NEED_PEERS.includes(entry))));
    expect(ours(await typeCheck(cwd, STRICT_NODE))).toEqual([]);
  },
);
