import { pagePrompt } from "../agent/page-prompt.ts";
import { commandBus, PageBus, type PageBusOptions } from "../page/page-bus.ts";

export { estimateTokens } from "../agent/tokens.ts";
export { trimMessages } from "../agent/trim-messages.ts";
export { ScriptError } from "../language/errors.ts";
export { stringifyScript } from "../language/printer.ts";
export { extractActionBlocks } from "../language/reply-reader.ts";
export { parseLine, parseScript } from "../language/script.ts";
export type { BlocksResult, Confirmer, PageBus, PageBusOptions, PageRunOptions } from "../page/page-bus.ts";
export type { PageOptions } from "../page/page-host.ts";
export type { ListedAction } from "../page/tagged.ts";
export { CommandError } from "../runtime/errors.ts";
export { commandBus };

export interface SystemPromptOptions {
  /** Replaces the first sentence, which says who the model is. */
  preface?: string;
  /** The current route. By default the page's path. */
  path?: string;
  /** List every visible `data-action`. Default true. */
  includeActions?: boolean;
  bus?: PageBus;
}

/** A bus of its own, with its own policy, variables and handlers. Most apps need only `commandBus`. */
export function createPageBus(options?: PageBusOptions): PageBus {
  return new PageBus(options);
}

export const runScript: PageBus["runScript"] = (...args) => commandBus.runScript(...args);
export const runScriptText: PageBus["runScriptText"] = (...args) => commandBus.runScriptText(...args);
export const runActionBlocks: PageBus["runActionBlocks"] = (...args) => commandBus.runActionBlocks(...args);

/** The system prompt for the page as it is now. Build it again for each message. */
export function buildSystemPrompt(options: SystemPromptOptions = {}): string {
  const { preface, path = globalThis.location?.pathname ?? "/", includeActions = true, bus = commandBus } = options;
  const actions = includeActions && globalThis.document ? bus.listActions() : undefined;
  return pagePrompt({ preface, custom: bus.offer().custom, page: { path: bus.mask(path), actions } });
}
