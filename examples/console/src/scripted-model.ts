/** Stands in for a model, so that the demo needs no key. It knows a few requests; all that happens after its text is real. */
import type { ModelRequest } from "clx-agent/react";
import { KINDS, REGIONS } from "./account.tsx";

export const SUGGESTIONS: string[] = [
  "What does Acme spend a month?",
  "Create a database called orders-db in Frankfurt",
  "Delete legacy-cache",
  "Switch between light and dark",
];

const WORD_MS = 18;

function act(sentence: string, ...statements: string[]): string {
  return `${sentence}\n\n\`\`\`action\n${statements.join("\n")}\n\`\`\`\n`;
}

function among(names: readonly string[], request: string): string | undefined {
  return names.find((name) => request.toLowerCase().includes(name.toLowerCase()));
}

function plan(request: string): string {
  const [, created] = /\b(?:create|add)\b.*\b(?:called|named) ([\w-]+)/i.exec(request) ?? [];
  const [, deleted] = /\b(?:delete|remove) ([\w-]+)/i.exec(request) ?? [];
  const owner = among(["Acme", "Globex", "Initech"], request);
  const page = among(["resources", "settings", "overview"], request);
  if (created) {
    const kind = among(Object.keys(KINDS), request) ?? "Service";
    const region = among(REGIONS, request) ?? "Virginia";
    const form = [
      "click resources-new",
      `fill new-name ${created}`,
      `select new-kind ${kind}`,
      `select new-region ${region}`,
    ];
    return act(
      "I’ll fill in the form.",
      "navigate /resources",
      ...form,
      "click new-create",
      `wf "Created ${created}"`,
      `done "**${created}** is running in ${region}."`,
    );
  }
  if (deleted) {
    const menu = [`fill appbar-search ${deleted}`, `click "Actions for ${deleted}"`, "click resource-delete"];
    return act(
      "That is marked as dangerous, so the app will ask you first.",
      "navigate /resources",
      ...menu,
      'fill appbar-search ""',
      `done "**${deleted}** is gone."`,
    );
  }
  if (owner)
    return act(
      `I’ll look up ${owner}’s resources.`,
      "navigate /resources",
      `fill appbar-search ${owner}`,
      "read resources-table rows",
    );
  if (/dark|light|theme/i.test(request))
    return act("It’s in the account menu.", "click appbar-avatar", "click avatar-theme", 'done "Switched."');
  if (page)
    return act(
      `I’ll take you to ${page}.`,
      `navigate /${page === "overview" ? "" : page}`,
      'done "Here it is. Anything else?"',
    );
  return `I’m a **script, not a model**, so I know only requests like these:\n\n${SUGGESTIONS.map((text) => `- ${text}`).join("\n")}\n\nFor a real one, give a local server’s base URL in Settings.`;
}

/** The second turn: it is told what its statements gave. */
function conclude(results: string): string {
  const [, table] = /^read resources-table rows → (\[.*\])$/m.exec(results) ?? [];
  if (!table)
    return /declined/.test(results)
      ? "You didn’t allow it, so nothing was deleted."
      : "That didn’t work, and a script cannot improvise.";
  const rows: Record<string, string>[] = JSON.parse(table);
  const total = rows.reduce((sum, row) => sum + Number(row.Monthly?.slice(1)), 0);
  const lines = rows.map((row) => `| ${row.Name} | ${row.Monthly} |`);
  return `They spend **$${total} a month**:\n\n| Resource | Monthly |\n|---|--:|\n${lines.join("\n")}`;
}

export async function* scriptedModel({ system, messages, signal }: ModelRequest): AsyncGenerator<string> {
  const [beforeScreen = ""] = `${messages.at(-1)?.content}`.split(/\n\n(?:Screen|Changes)\b/);
  const said = beforeScreen.split("\n\n").at(-1) as string;
  let reply = /^(All ran|\d+ ran|FAILED)/.test(said) ? conclude(said) : plan(said);
  if (system.includes("UI Control is off") && reply.includes("```"))
    reply = "Turn on **UI Control**, and I can do that.";
  for (const word of reply.match(/\S+\s*/g) ?? []) {
    await new Promise((resolve) => setTimeout(resolve, WORD_MS));
    signal.throwIfAborted();
    yield word;
  }
}
