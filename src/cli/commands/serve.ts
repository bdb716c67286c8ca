import { once } from "node:events";
import type { Command } from "commander";
import { startRelay } from "../../socket/relay.ts";
import { list, port } from "../flags.ts";
import { print, tell } from "../output.ts";

const EXAMPLES = `
The URL goes to stdout. Whoever has it can operate the tab, so keep it as you would a password.

Examples:
  clx serve --origins https://app.example.com
  clx run --tab 'ws://127.0.0.1:9229/ui?token=…' -e 'click nav-resources; look'`;

async function serve(flags: { port: number; origins?: string[] }): Promise<void> {
  const relay = await startRelay({ ...flags, log: tell });
  const interrupted = Promise.race(["SIGINT", "SIGTERM"].map((name) => once(process, name)));
  print(relay.url);
  tell("Paste this URL into the app's settings, then pass it to clx run or clx agent as --tab. Ctrl+C ends it.");
  await interrupted;
  await relay.close();
}

export function define(command: Command): void {
  command
    .description("Wait for a tab of an app that uses clx-agent/socket, and let clx run and clx agent drive it.")
    .option("--port <n>", "the port on 127.0.0.1; 0 takes any free one", port, 9229)
    .option("--origins <list>", "the origins whose pages may connect (default: this machine's)", list)
    .addHelpText("after", EXAMPLES)
    .action(serve);
}
