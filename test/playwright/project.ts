import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findBrowser } from "../../src/browser/find-browser.ts";
import { folder, launch } from "../cli/clx.ts";

export const ROOT = join(import.meta.dirname, "../..");

/** A user's project, with the built package and the packages that its samples import. */
export function project(files) {
  const cwd = folder({ "package.json": '{ "type": "module" }', ...files });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/clx-agent"));
  for (const name of ["@playwright", "@ai-sdk", "@types", "ai", "react", "react-router"])
    symlinkSync(join(ROOT, "node_modules", name), join(cwd, "node_modules", name));
  return cwd;
}

export function playwright(args, cwd, env = {}) {
  const cli = join(ROOT, "node_modules/@playwright/test/cli.js");
  return launch([process.execPath, cli, ...args], { cwd, env: { CLX_BROWSER: findBrowser(), ...env } }).ended;
}

/** The errors that strict TypeScript finds in a project. */
export async function typeCheck(cwd, options = {}) {
  const modules = { module: "preserve", moduleResolution: "bundler", target: "es2023", jsx: "react-jsx" };
  const compilerOptions = { ...modules, strict: true, noEmit: true, allowJs: true, types: ["node"], ...options };
  writeFileSync(join(cwd, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  const { stdout } = await launch([process.execPath, tsc, "--pretty", "false"], { cwd }).ended;
  return stdout.split("\n").filter((line) => /error TS/.test(line));
}
