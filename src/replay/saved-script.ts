import { oneLine } from "../agent/feedback.ts";
import type { Command, Target } from "../language/commands.ts";
import { stringifyScript } from "../language/printer.ts";
import { fillTemplate } from "../language/strings.ts";
import { MASK } from "../runtime/secrets.ts";
import { CHECKS, everyCommand, mapFields } from "./targets.ts";

export interface Saved {
  commands: Command[];
  /** Ends the script, unless it ends with a check of its own. */
  closing?: Command;
  task?: string;
  /** The start page. */
  url?: string;
  desktop?: boolean;
  /** The names that were given as secrets, and as plain variables. */
  secrets: string[];
  vars: string[];
}

/** A password that was typed is named after its field: `$PASSWORD`, `$NEW_PASSWORD`. */
function nameFor(target: Target | undefined): string {
  const label = (typeof target === "string" ? target : target?.name) ?? "";
  const name = label.toUpperCase().match(/[A-Z][A-Z0-9]*/g) ?? [];
  // The shell keeps its working folder in PWD.
  return name.slice(0, 4).join("_").replace(/^PWD$/, "") || "PASSWORD";
}

/** Whether the last thing that the commands do is to check the screen. */
export function endsWithCheck(commands: Command[]): boolean {
  const last = commands.findLast(({ type, as, out }) => !/^(done|stop|w|wait)$/.test(type) && !as && !out);
  return !!last && CHECKS.test(last.type) && "target" in last && !last.try && !last.channel;
}

function close(commands: Command[], closing: Command | undefined): Command[] {
  if (endsWithCheck(commands)) {
    const last = commands.findLast(({ type }) => CHECKS.test(type)) as Command;
    // A later statement may use what the wait matched.
    return last.as || last.out || last !== commands.findLast(({ type }) => type !== "done")
      ? commands
      : commands.map((command) => (command === last ? ({ ...last, type: "expect" } as Command) : command));
  }
  if (!closing) return commands;
  return commands.toSpliced(commands.at(-1)?.type === "done" ? -1 : commands.length, 0, closing);
}

/** The start page without what may be private in its address. */
function plainUrl(url: string): string {
  return url
    .replace(/(?<=\/\/)[^/@]*@/, "")
    .replace(/\?[^#]*/, "?…")
    .replace(/#.*=.*/, "#…");
}

/** A script's text. Its first line gives the language's version, and its comments say what a replay needs. */
export function savedScript({ commands, closing, task, url, desktop, secrets, vars }: Saved): string {
  const hidden = new Set(secrets);
  const typesHidden = (command?: Command): boolean => command?.type === "k" && command.text === MASK;
  const named = commands
    // A password that was typed key by key is typed once.
    .filter((command, index) => !typesHidden(command) || !typesHidden(commands[index - 1]))
    .filter((command) => !CHECKS.test(command.type) || !JSON.stringify(command).includes(MASK))
    .map((command) =>
      mapFields(command, (key, value, { target }) => {
        if (!/^(value|text)$/.test(key) || typeof value !== "string" || !value.includes(MASK)) return value;
        const name = nameFor(target as Target | undefined);
        hidden.add(name);
        return value.replaceAll(MASK, () => `$${name}`);
      }),
    );
  const all = close(named, closing);
  const used = new Set<string>();
  const note = (name: string): undefined => void used.add(name);
  for (const command of all)
    mapFields(command, (_key, value) => (typeof value === "string" ? fillTemplate(value, note) : value));
  const set = all.flatMap(everyCommand).map((command) => (command.type === "set" ? command.name : command.as));
  const flags = [
    ...(url === undefined ? [] : [`--url ${plainUrl(url)}`]),
    ...(desktop ? ["--desktop"] : []),
    ...(all.flatMap(everyCommand).some(({ type }) => type === "launch") ? ["--allow apps"] : []),
    ...[...hidden].filter((name) => used.has(name)).map((name) => `--secret ${name}`),
    ...vars.filter((name) => used.has(name) && !set.includes(name)).map((name) => `--var ${name}=…`),
  ];
  const comments = [
    "clx: 1",
    task && `Task: ${oneLine(task, 500)}`,
    flags.length > 0 && `Run with: ${oneLine(flags.join(" "), 1000)}`,
  ];
  return `${comments.flatMap((line) => (line ? [`# ${line}\n`] : [])).join("")}${stringifyScript(all)}`;
}
