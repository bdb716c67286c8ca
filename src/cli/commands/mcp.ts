import type { Command } from "commander";
import { serveMcp } from "../../entries/mcp.ts";
import type { Bus, Offer } from "../../runtime/bus.ts";
import { onAbort } from "../../runtime/clock.ts";
import { EXIT } from "../exit.ts";
import { port, variables } from "../flags.ts";
import { print } from "../output.ts";
import { addSurfaceFlags, openSurface, orBlank, type SurfaceFlags } from "../surface-flags.ts";
import { withBus } from "../with-bus.ts";
import { offerOf } from "./prompt.ts";

interface Flags extends SurfaceFlags {
  http?: number | true;
  var?: Record<string, string>;
}

const EXAMPLES = `
The surface opens at the first call; with no --url, it is a blank browser. Over HTTP, the URL is printed
with its token, which is random unless CLX_TOKEN is set.

Examples:
  claude mcp add clx -- npx --no-install clx mcp
  clx mcp --url http://localhost:3000 --headed --http 8931`;

async function offerOfTab(bus: Bus): Promise<Offer> {
  const offer = bus.offer();
  await bus.close();
  return offer;
}

async function mcp(flags: Flags): Promise<void> {
  const open = (): Promise<Bus> => openSurface(orBlank(flags), { vars: flags.var });
  // Only a tab itself knows what it offers.
  const offer = flags.tab === undefined ? await offerOf(flags) : await offerOfTab(await open());
  const source = { offer, open };
  const options = { port: flags.http === true ? 0 : flags.http, token: process.env.CLX_TOKEN };
  await withBus(
    () => serveMcp(source, options),
    ({ url, failed }, signal) =>
      new Promise((resolve, reject) => {
        void failed?.then(reject);
        const end = (): void => resolve(EXIT.ok);
        onAbort(signal, end);
        if (url) print(url);
        else process.stdin.once("end", end).once("close", end);
      }),
  );
}

export function define(command: Command): void {
  command
    .description("Serve a surface to MCP clients, as one tool that takes statements.")
    .option("--http [port]", "serve streamable HTTP on 127.0.0.1, in place of stdio (default: a free port)", port)
    .option("--var <NAME=VALUE>", "set $NAME", variables);
  addSurfaceFlags(command).addHelpText("after", EXAMPLES).action(mcp);
}
