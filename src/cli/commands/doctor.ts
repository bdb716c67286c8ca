import { Argument, type Command } from "commander";
import type { Finding } from "../checks/finding.ts";
import { EXIT } from "../exit.ts";
import { print } from "../output.ts";

interface Flags {
  json?: boolean;
  yolo?: string;
}

/** Each part's file tries the real thing, and reports a lack rather than throw. */
const PARTS: Record<string, () => Promise<{ check(flags: Flags): Promise<Finding[]> }>> = {
  browser: () => import("../checks/browser.ts"),
  desktop: () => import("../checks/desktop.ts"),
  pad: () => import("../checks/devices.ts").then(({ checkPad }) => ({ check: checkPad })),
  midi: () => import("../checks/devices.ts").then(({ checkMidi }) => ({ check: checkMidi })),
  speech: () => import("../checks/devices.ts").then(({ checkSpeech }) => ({ check: checkSpeech })),
  sound: () => import("../checks/sound.ts"),
  vision: () => import("../checks/vision.ts"),
};

async function doctor(named: string[], flags: Flags): Promise<void> {
  const { json } = flags;
  let lacking = false;
  for (const [part, load] of Object.entries(PARTS)) {
    if (named.length && !named.includes(part)) continue;
    for (const { subject, state, text } of await (await load()).check(flags)) {
      print(json ? JSON.stringify({ part, subject, state, text }) : `${state.padEnd(8)}${subject.padEnd(15)}${text}`);
      lacking ||= state === "missing";
    }
  }
  process.exitCode = lacking && named.length ? EXIT.usage : EXIT.ok;
}

export function define(command: Command): void {
  command
    .description(
      "Try each part on this machine, and print the line that fixes each lack. Exits with 2 if a part that is named lacks something.",
    )
    .addArgument(new Argument("[parts...]", "the parts to try (default: all)").choices(Object.keys(PARTS)))
    .option("--json", "one JSON line for each finding")
    .option("--yolo <file>", "try this detector too")
    .action(doctor);
}
