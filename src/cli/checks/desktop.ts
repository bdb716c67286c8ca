import { detectSystem, openAccessibility, openSystem } from "../../desktop/connect.ts";
import { Desk, troubleWith } from "../../desktop/desk.ts";
import { Camera } from "../../desktop/pictures.ts";
import { showScreens } from "../../desktop/screens.ts";
import type { WindowSystem } from "../../desktop/window-system.ts";
import { messageOf } from "../../runtime/errors.ts";
import { raisePriority } from "../priority.ts";
import type { Finding } from "./finding.ts";

function nothing(): void {}

function lack(subject: string): (error: unknown) => Finding[] {
  return (error) => [{ subject, state: "missing", text: messageOf(error) }];
}

async function screenshots(system: WindowSystem): Promise<Finding[]> {
  const { region } = await new Camera(system).capture({ size: 64 });
  return [{ subject: "screenshots", state: "ok", text: `${region.width}x${region.height}` }];
}

async function accessibility(system: WindowSystem): Promise<Finding[]> {
  const subject = "accessibility";
  const service = await openAccessibility(system.name, process.env, nothing);
  const windows = await new Desk(system, service).windows().finally(() => service.close());
  const troubles = new Set(windows.flatMap((window) => troubleWith(window) ?? []));
  return [
    {
      subject,
      state: "ok",
      text: `${windows.filter(({ own }) => own).length} of ${windows.length} windows expose a tree`,
    },
    ...[...troubles].map((text): Finding => ({ subject, state: "limit", text })),
  ];
}

function priority(): Finding {
  if (raisePriority()) return { subject: "priority", state: "ok", text: "raised priority is granted" };
  const fix =
    process.platform === "linux"
      ? `. To grant it, add "${process.env.USER ?? "*"} - nice -10" to /etc/security/limits.conf`
      : "";
  return {
    subject: "priority",
    state: "limit",
    text: `raised priority is not granted, so timing may slip on a busy machine${fix}`,
  };
}

async function session(): Promise<Finding[]> {
  const listener = {
    windowsChanged: nothing,
    escaped: nothing,
    lost: nothing,
    activeWindow: async (): Promise<void> => {},
  };
  const system = await openSystem(await detectSystem(process.env), process.env, listener);
  try {
    return [
      { subject: "desktop", state: "ok", text: `${system.name}, ${showScreens(await system.screens())}` },
      ...system.limits.map((text): Finding => ({ subject: "desktop", state: "limit", text })),
      ...(await screenshots(system).catch(lack("screenshots"))),
      ...(await accessibility(system).catch(lack("accessibility"))),
      priority(),
    ];
  } finally {
    await system.close();
  }
}

export function check(): Promise<Finding[]> {
  return session().catch(lack("desktop"));
}
