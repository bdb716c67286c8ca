import { execFileSync, spawnSync } from "node:child_process";
import { openDesktop } from "../../src/entries/desktop.ts";
import { SceneApp } from "../../test/desktop/support/scene-app.ts";
import { Session } from "../../test/desktop/support/session.ts";
import { benchClick, benchTiming, benchTyping } from "./input.ts";
import { benchDialog, benchLook, benchScreenshot } from "./seeing.ts";
import type { Stage } from "./stage.ts";

/** The rig, the peers that Debian has, and the two apps to look at. */
const PACKAGES =
  "xvfb openbox dbus at-spi2-core x11-xserver-utils fonts-dejavu-core adwaita-icon-theme librsvg2-common python3-gi gir1.2-gtk-3.0 xdotool scrot python3-pyatspi gtk-3-examples python3.11-doc libxtst-dev libpng-dev";

export function installPackages(): void {
  const packages = PACKAGES.split(" ");
  if (spawnSync("dpkg", ["-s", ...packages]).status === 0) return;
  console.error(`Installing for the benchmark: ${PACKAGES}`);
  const root = process.getuid?.() === 0 ? "env" : "sudo";
  for (const step of [["update"], ["install", "-y", "--no-install-recommends", ...packages]])
    execFileSync(root, ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", ...step], {
      stdio: ["inherit", "ignore", "inherit"],
    });
}

/** X11, on a display of its own: 1920×1080 under Xvfb and openbox. */
export async function benchDesktop(): Promise<void> {
  if (spawnSync("apt-get", ["--version"]).error)
    return console.log(`\nThe desktop part needs Debian's packages: ${PACKAGES}`);
  installPackages();
  const session = await Session.x11({ size: "1920x1080" });
  const bus = await openDesktop({ env: session.env });
  const stage: Stage = { session, bus, app: new SceneApp(session) };
  try {
    for (const part of [benchClick, benchTyping, benchTiming, benchDialog, benchLook, benchScreenshot])
      await part(stage);
  } finally {
    await bus.close();
    await session.close();
  }
}
