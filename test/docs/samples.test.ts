/**
 * Every sample in the README, docs/ and skills/ is checked as far as its language allows, and those that need only the
 * reader's app and a model are run, on stand-ins for both. A new page needs no change here, unless a sample operates a
 * control that stand-in.ts lacks. Samples that run inside a page are run by the tests of the page, React and the socket.
 */
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Command } from "commander";
import { transformSync } from "esbuild";
import { describe, expect, it } from "vitest";
import { findBrowser } from "../../src/browser/find-browser.ts";
import { clx, folder, jsonLines, launch } from "../cli/clx.ts";
import { playwright, project, ROOT, typeCheck } from "../playwright/project.ts";
import { shell } from "../session/shell.ts";
import { PROGRAMS, RUNNABLE_SHELL } from "./runnable.ts";
import { APP, CODE, PAGES, SHELL, samplesIn } from "./samples.ts";
import { standIn } from "./stand-in.ts";

const fileOf = ({ where }, extension) => `${where.replace(/\W/g, "_")}.${extension}`;

describe("every page", () => {
  it("has scripts that clx check passes", async () => {
    const inline = SHELL.flatMap(({ where, commands }) =>
      commands.flatMap(({ args }) =>
        args.filter((_, at) => /^-[a-z]*e$/.test(args[at - 1])).map((text) => ({ where, text })),
      ),
    );
    const scripts = [...samplesIn("clx", "action"), ...inline];
    const files = Object.fromEntries(scripts.map((each, index) => [`${index}_${fileOf(each, "script")}`, each.text]));
    const reports = jsonLines((await clx(["check", "--json", ...Object.keys(files)], { cwd: folder(files) })).stdout);
    expect(reports).toHaveLength(scripts.length);
    expect(scripts.length).toBeGreaterThan(10);
    const faults = reports.flatMap(({ file, errors }) => errors.map(({ cause }) => `${file}: ${cause}`));
    // A sample may include a script of the reader's.
    expect(faults.filter((fault) => !fault.includes("no such file"))).toEqual([]);
  });

  it("has JSON that parses, whole or line by line", () => {
    for (const { where, text } of samplesIn("json"))
      for (const value of text.split(/(?<=[}\]])\n(?=[{[])/)) expect(() => JSON.parse(value), where).not.toThrow();
  });

  it("gives clx only flags and values that it takes", async () => {
    const calls = SHELL.flatMap(({ where, commands }) => commands.map(({ args }) => ({ where, args })));
    expect(calls.length).toBeGreaterThan(20);
    for (const { where, args } of calls.filter(({ args }) => /^[a-z]+$/.test(args[0]) && !args.includes("--help"))) {
      const command = new Command().exitOverride().configureOutput({ writeErr() {} });
      (await import(`../../src/cli/commands/${args[0]}.ts`)).define(command);
      expect(() => command.action(() => {}).parse(args.slice(1), { from: "user" }), where).not.toThrow();
    }
  });

  it("links only to files and headings that exist", () => {
    const anchorsOf = (path) =>
      PAGES.find(({ page }) => page === path)?.tokens.flatMap(({ type, text }) =>
        type === "heading"
          ? [
              text
                .toLowerCase()
                .replace(/[^\w\s-]/g, "")
                .replaceAll(" ", "-"),
            ]
          : [],
      );
    const broken = PAGES.flatMap(({ page, tokens }) =>
      tokens.flatMap(({ href }) => {
        if (!href || URL.canParse(href)) return [];
        const [file, anchor] = href.split("#");
        const path = file ? join(dirname(page), file) : page;
        return existsSync(join(ROOT, path)) && (!anchor || anchorsOf(path)?.includes(anchor))
          ? []
          : [`${page}: ${href}`];
      }),
    );
    expect(broken).toEqual([]);
  });

  it("has code that fits the package's types", async () => {
    // A fragment may use a bus, or anything that the package exports, without showing where it got it.
    const { exports } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
    const exported = Object.entries(exports).flatMap(([entry, { default: file }]) => {
      const names = (file && /^export \{([^}]*)\};\s*$/m.exec(readFileSync(join(ROOT, file), "utf8"))?.[1]) ?? "";
      return (names.match(/\w+(?=,|\s*$)/g) ?? []).map((name) => [
        name,
        `import("clx-agent${entry.slice(1)}").${name}`,
      ]);
    });
    const globals = [...new Map(exported)].map(([name, source]) => `declare const ${name}: typeof ${source};`);
    const cwd = project({
      "globals.d.ts": ['declare const bus: import("clx-agent").Bus;', ...globals].join("\n"),
      "control.ts": "openBrowser({ url: 1 });",
      ...Object.fromEntries(CODE.map((sample) => [fileOf(sample, sample.lang), `${sample.text}\nexport {};`])),
    });
    const errors = await typeCheck(cwd, { checkJs: true, noImplicitAny: false, skipLibCheck: true });
    // Names and modules of the reader's own, and values that JavaScript need not narrow.
    const readersOwn = /\.jsx?\(.*'unknown'|TS(2304|2552|18004):|TS(2307|2882): [^']*'(?!clx-agent)/;
    expect(errors.filter((line) => !readersOwn.test(line))).toEqual([expect.stringMatching(/^control.ts.*TS2322/)]);
  });
});

describe("on the reader's app", () => {
  it.each(RUNNABLE_SHELL)(
    "runs the commands at $where",
    async ({ commands }) => {
      const { url, env } = await standIn();
      const { clx } = shell(env);
      const scripts = commands.flatMap(({ args }) => args.filter((arg) => arg.endsWith(".script")));
      const cwd = folder(Object.fromEntries(scripts.map((name) => [name, "fill Search acme"])));
      try {
        for (const { args } of commands) {
          const { code, stderr } = await clx(
            args.map((arg) => arg.replace(APP, url)),
            { cwd },
          );
          expect(code, `clx ${args.join(" ")}\n${stderr}`).toBe(0);
        }
      } finally {
        await clx(["close", "--all"]);
      }
    },
    180_000,
  );

  it.each(PROGRAMS)(
    "runs the program at $where",
    async ({ text }) => {
      const { url, env } = await standIn();
      const cwd = project({ "main.js": transformSync(text.replaceAll(APP, url), { loader: "ts" }).code });
      const { code, stderr } = await launch([process.execPath, "main.js"], {
        cwd,
        env: { ...env, CLX_BROWSER: findBrowser() },
      }).ended;
      expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    },
    120_000,
  );

  it("runs the Playwright tests, with the manual's configuration", async () => {
    const { url } = await standIn();
    const config = CODE.find(({ text }) => text.includes("defineConfig<ClxFixtures>")).text.replace(APP, url);
    const specs = CODE.filter(({ text }) => /import .*\btest(Scripts)?\b.* from "clx-agent\/playwright"/.test(text));
    const cwd = project({
      "playwright.config.ts": config.replace(
        "use: {",
        "use: { launchOptions: { executablePath: process.env.CLX_BROWSER },",
      ),
      "flows/search.script": "fill Search acme; k ret; expect Results",
      ...Object.fromEntries(specs.map((sample) => [fileOf(sample, "spec.ts"), sample.text])),
    });
    const { stdout } = await playwright(["test", "--workers=1", "--timeout=90000", "--reporter=line"], cwd);
    expect(stdout).toContain(`${specs.length} passed`);
  }, 180_000);
});
