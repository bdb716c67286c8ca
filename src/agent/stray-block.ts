import { parseScript } from "../language/script.ts";

const MARKED = /(?:```|~~~)[ \t]*(?:actions?|clx)\b|<actions?>/i;
const FENCED = /^[ \t]*(?:```|~~~).*\n([\s\S]*?)(?:^[ \t]*(?:```|~~~)|$(?![\s\S]))/gm;
/** Sentences such as "wait 5s" or "read on" parse too, so one line with no fence must be plainer than that. */
const PLAINLY_ONE = /^(click|fill|navigate|done|fail|ask|wf|k|m) |^look$/m;

function isStatements(text: string, verbs: string[]): boolean {
  const { commands, errors } = parseScript(text, { verbs });
  return commands.length > 0 && errors.length === 0;
}

/** Whether prose holds statements that the model meant to run: in a misplaced or mistagged fence, or in none. */
export function holdsStrayBlock(prose: string, verbs: string[]): boolean {
  if (MARKED.test(prose)) return true;
  if ([...prose.matchAll(FENCED)].some(([, body = ""]) => isStatements(body, verbs))) return true;
  return prose.split(/\n\s*\n|:\n/).some((paragraph) => PLAINLY_ONE.test(paragraph) && isStatements(paragraph, verbs));
}
