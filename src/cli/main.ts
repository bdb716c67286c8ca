#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { VERSION } from "../entries/node/version.ts";
import { SetupError } from "../runtime/errors.ts";
import { EXIT } from "./exit.ts";
import { endIfStopped, failWith } from "./output.ts";

/** A subcommand's file gives it its flags and its action. The action sets `process.exitCode`, or throws. */
interface Subcommand {
  summary: string;
  load(): Promise<{ define(command: Command): void }>;
}

const SUBCOMMANDS: Record<string, Subcommand> = {
  run: { summary: "run scripts, or statements as they arrive on stdin", load: () => import("./commands/run.ts") },
  agent: { summary: "have a model do a task", load: () => import("./commands/agent.ts") },
  open: { summary: "hold a surface open for later commands", load: () => import("./commands/open.ts") },
  close: { summary: "end a session", load: () => import("./commands/close.ts") },
  repl: { summary: "type statements, with history and completion", load: () => import("./commands/repl.ts") },
  record: { summary: "write a script from what you do in a browser", load: () => import("./commands/record.ts") },
  mcp: { summary: "serve a browser or the desktop to an MCP client", load: () => import("./commands/mcp.ts") },
  serve: { summary: "let run and agent drive a tab that a person has open", load: () => import("./commands/serve.ts") },
  check: { summary: "parse scripts without running them", load: () => import("./commands/check.ts") },
  doctor: {
    summary: "check what this machine has, and say how to get the rest",
    load: () => import("./commands/doctor.ts"),
  },
  prompt: {
    summary: "print the system prompt, or the language as a grammar",
    load: () => import("./commands/prompt.ts"),
  },
};

const EXAMPLES = `
Examples:
  clx run --url http://localhost:3000 -e 'fill Search acme; k ret; look'
  clx agent "Add Ada to the team" --url http://localhost:3000 --model openai:gpt-5

Exit codes: 0 all ran, or the agent is done; 1 something failed or was skipped;
2 bad usage, a script that does not parse, or missing set-up; 130 interrupted.`;

async function main(args: string[]): Promise<void> {
  // Node has put this in place of each byte that it could not decode, and it would be typed.
  if (args.some((arg) => arg.includes("\ufffd")))
    throw new SetupError("an argument is not UTF-8 text; set the terminal, or save the calling script, as UTF-8");
  const program = new Command("clx")
    .description("Operate web apps, browsers and desktops in a terse language that runs as it is written.")
    .version(VERSION)
    .enablePositionalOptions()
    .addHelpText("after", EXAMPLES)
    .configureOutput({ outputError: (text, write) => write(text.replace("\n(", " (")) })
    .exitOverride();
  const wanted = args[0] === "help" ? args[1] : args[0];
  for (const [name, { summary, load }] of Object.entries(SUBCOMMANDS)) {
    const command = program.command(name).summary(summary);
    if (name === wanted) (await load()).define(command);
  }
  await program.parseAsync(args, { from: "user" });
}

try {
  await main(process.argv.slice(2));
} catch (error) {
  // Commander has printed its own message.
  if (error instanceof CommanderError) process.exitCode = error.exitCode && EXIT.usage;
  else failWith(error);
}
endIfStopped();
