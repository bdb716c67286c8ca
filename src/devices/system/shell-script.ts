import { asText, fillTemplate } from "../../language/strings.ts";
import { CommandError } from "../../runtime/errors.ts";

export type Dialect = "sh" | "powershell";

/** Stands for a variable while the quoting around it is worked out. No command can hold one. */
const SLOT = "\0";

/** What is put in a variable's place, by the quote that is open there: one word, whatever the value holds. */
function reference(name: string, open: string | undefined, dialect: Dialect): string {
  if (dialect === "sh") return open === "'" ? `'"$${name}"'` : `\${${name}+"$${name}"}`;
  if (open !== "'") return `\${env:${name}}`;
  throw new CommandError("failed", "PowerShell takes no variable between single quotes. Use double quotes");
}

/**
 * A command as a script for the shell, and the environment that carries its variables' values. No value is ever part of
 * the script, so a misjudged quote could at worst split a word.
 */
export function shellScript(
  template: string,
  vars: Record<string, unknown>,
  dialect: Dialect,
): { script: string; env: Record<string, string> } {
  if (template.includes(SLOT)) throw new CommandError("failed", "a command cannot hold a NUL character");
  const env: Record<string, string> = {};
  const names: string[] = [];
  const marked = fillTemplate(template, (name) => {
    if (!Object.hasOwn(vars, name) || vars[name] === undefined) return undefined;
    const value = asText(vars[name]);
    if (value.includes(SLOT))
      throw new CommandError("failed", `$${name} holds a NUL character, which no program can be given`);
    names.push(`CLX_VAR_${names.length}`);
    env[names.at(-1) as string] = value;
    return SLOT;
  });
  const escaper = dialect === "sh" ? "\\" : "`";
  const open: string[] = [];
  let script = "";
  for (let at = 0; at < marked.length; at++) {
    const [char = "", next = "", inner] = [marked[at], marked[at + 1], open.at(-1)];
    script += char === SLOT ? reference(names.shift() as string, inner, dialect) : char;
    if (char === inner) open.pop();
    else if (inner === "'") continue;
    else if (char === escaper) script += next === SLOT ? escaper : (marked[++at] ?? "");
    else if (char === "$" && next === SLOT) script = `${script.slice(0, -1)}${escaper}$`;
    else if (char === "(" && (inner !== '"' || marked[at - 1] === "$")) open.push(")");
    else if (char === '"' || char === "`" || (char === "'" && inner !== '"')) open.push(char);
  }
  return { script, env };
}
