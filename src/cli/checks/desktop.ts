import { readClipboardByTool } from "../../desktop/clipboard-tools.ts";
import { detectSystem, openAccessibility, openSystem } from "../../desktop/connect.ts";
import { Desk, troubleWith } from "../../desktop/desk.ts";
import { Camera } from "../../desktop/pictures.ts";
import { showScreens } from "../../desktop/screens.ts";
import { NO_PERSON, type WindowSystem } from "../../desktop/window-system.ts";
import { messageOf } from "../../runtime/errors.ts";
import { raisePriority } from "../priority.ts";
import { attempt, type Finding } from "./finding.ts";

function nothing(): void {}

function lack(subject: string): (error: unknown) => Finding[] {
  return (error) => [{ subject, state: "missing", text: messageOf(error) }];
}

async function screenshots(system: WindowSystem): Promise<string> {
  const { region } = await new Camera(system).capture({ size: 64 });
  return `${region.width}x${region.height}`;
}

/** Nothing of what it holds is shown. */
async function clipboard(system: WindowSystem): Promise<string> {
  await (system.clipboard?.() ?? readClipboardByTool(process.env));
  return "it can be read, with --allow clip";
}

function person({ person }: WindowSystem): Finding {
  return person
    ? { subject: "key, mouse", state: "ok", text: "a person's input is seen" }
    : { subject: "key, mouse", state: "limit", text: NO_PERSON };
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
      await attempt("screenshots", () => screenshots(system)),
      ...(await accessibility(system).catch(lack("accessibility"))),
      person(system),
      await attempt("clipboard", () => clipboard(system)),
      priority(),
    ];
  } finally {
    await system.close();
  }
}

export function check(): Promise<Finding[]> {
  return session().catch(lack("desktop"));
}
