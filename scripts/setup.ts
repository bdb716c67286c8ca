/**
 * Installs the system packages that a checkout needs: a browser, and with `--rigs` the Debian packages that the
 * `packages.txt` files under test/ list, and the npm packages of test folders that have their own.
 * Installing clx-agent itself never runs this.
 */
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { findBrowser } from "../src/browser/find-browser.ts";

const TESTS = join(import.meta.dirname, "../test");
/** How each package manager installs Chromium. */
const INSTALLERS: Record<string, string[]> = {
  "apt-get": ["install", "-y", "-qq", "--no-install-recommends", "chromium", "fonts-liberation"],
  dnf: ["install", "-y", "chromium"],
  pacman: ["-S", "--noconfirm", "chromium"],
  zypper: ["install", "-y", "chromium"],
  apk: ["add", "chromium"],
  brew: ["install", "--cask", "google-chrome"],
};

function has(command: string): boolean {
  return !spawnSync(command, ["--version"]).error;
}

function quit(message: string): never {
  console.error(message);
  process.exit(2);
}

function install(manager: string, args: string[]): void {
  const sudo = manager !== "brew" && process.getuid?.() !== 0 ? ["sudo"] : [];
  for (const step of manager === "apt-get" ? [["update", "-qq"], args] : [args]) {
    const [command = "", ...rest] = [...sudo, "env", "DEBIAN_FRONTEND=noninteractive", manager, ...step];
    const { status } = spawnSync(command, rest, { stdio: ["inherit", "ignore", "inherit"] });
    if (status !== 0 && step === args) quit(`That failed. Run it yourself: ${[...sudo, manager, ...args].join(" ")}`);
  }
}

function installBrowser(): void {
  if (process.env.CLX_BROWSER)
    quit(`CLX_BROWSER is ${process.env.CLX_BROWSER}, which cannot be run. Correct it or unset it.`);
  const [manager, args] = Object.entries(INSTALLERS).find(([name]) => has(name)) ?? [];
  if (!manager || !args) quit("No Chrome, Chromium or Edge was found. Install one, or set CLX_BROWSER to its path.");
  console.error(`No Chrome, Chromium or Edge was found, so one will be installed: ${manager} ${args.join(" ")}`);
  install(manager, args);
}

function filesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.name === "node_modules"
      ? []
      : entry.isDirectory()
        ? filesUnder(join(folder, entry.name))
        : [join(folder, entry.name)],
  );
}

/** A folder of tests with a lock file of its own gets those npm packages, unless it has them already. */
function installTestPackages(): void {
  for (const lock of filesUnder(TESTS).filter((file) => basename(file) === "package-lock.json")) {
    const installed = join(dirname(lock), "node_modules/.package-lock.json");
    if (existsSync(installed) && statSync(installed).mtimeMs >= statSync(lock).mtimeMs) continue;
    const command = "npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error";
    if (spawnSync(command, { cwd: dirname(lock), shell: true, stdio: "inherit" }).status !== 0)
      quit(`That failed. Run it yourself in ${dirname(lock)}: ${command}`);
  }
}

function installRigs(): void {
  const lists = filesUnder(TESTS).filter((file) => basename(file) === "packages.txt");
  const wanted = new Set(lists.flatMap((file) => readFileSync(file, "utf8").replace(/#.*/g, "").match(/\S+/g) ?? []));
  if (!wanted.size) return;
  if (!has("apt-get")) {
    console.error(`Some tests need these Debian packages, or their equals here: ${[...wanted].join(" ")}`);
    return;
  }
  // biome-ignore lint/suspicious/noTemplateCurlyInString: this is dpkg-query's format
  const listing = spawnSync("dpkg-query", ["-W", "-f", "${db:Status-Status} ${Package}\n", ...wanted], {
    encoding: "utf8",
  }).stdout;
  const missing = [...wanted].filter((name) => !listing.split("\n").includes(`installed ${name}`));
  if (!missing.length) return;
  console.error(`The tests need these system packages, which will be installed: ${missing.join(" ")}`);
  install("apt-get", ["install", "-y", "-qq", "--no-install-recommends", ...missing]);
}

if (!findBrowser()) installBrowser();
if (process.argv.includes("--rigs")) {
  installRigs();
  installTestPackages();
}
