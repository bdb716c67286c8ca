import type { Command } from "commander";
import { systemPrompt } from "../../agent/prompt.ts";
import type { Port } from "../../devices/ports.ts";
import { openBus } from "../../entries/node/open-bus.ts";
import { gbnfGrammar } from "../../language/grammar.ts";
import type { Offer } from "../../runtime/bus.ts";
import type { Surface } from "../../runtime/surface.ts";
import { print } from "../output.ts";
import { addPolicyFlags, type PolicyFlags, policyOptions } from "../surface-flags.ts";

interface Flags extends PolicyFlags {
  desktop?: boolean;
  grammar?: boolean;
  raw?: boolean;
}

/** The verbs that each surface brings. A test holds these to what the real ones offer. */
const OWN_VERBS = {
  browser: ["navigate", "back", "reload", "tab", "dialog", "eval"],
  desktop: ["launch"],
};

/** What a surface would offer under these flags, found without opening it. */
export async function offerOf(flags: Flags): Promise<Offer> {
  const kind = flags.desktop ? "desktop" : "browser";
  const nothing = (): void => {};
  const handlers = Object.fromEntries(OWN_VERBS[kind].map((verb) => [verb, nothing]));
  const lacks = flags.desktop ? ["upload"] : [];
  const unopened = { kind, handlers, lacks, onEvent: () => nothing, close: nothing } as unknown as Surface;
  const unplugged = async (): Promise<Port<unknown>> => ({ send: (): undefined => {}, close: nothing });
  const site = { backend: { pad: unplugged, midi: unplugged }, watchMidi: async (): Promise<void> => {} };
  return (await openBus(unopened, policyOptions(flags), {}, site)).offer();
}

async function prompt(flags: Flags): Promise<void> {
  const offer = await offerOf(flags);
  print(flags.grammar ? gbnfGrammar().trimEnd() : systemPrompt(offer, flags));
}

export function define(command: Command): void {
  command
    .description("Print the system prompt that clx agent sends under these flags. Nothing is opened.")
    .option("--desktop", "the desktop's prompt, not the browser's")
    .option("--raw", "the prompt for --raw, where every line is a statement")
    .option("--grammar", "the whole language as GBNF, for servers that constrain a model's output");
  addPolicyFlags(command).action(prompt);
}
