/** Writes the verb reference into docs/language.md, from the verb table. With `--check`, fails if it is out of date. */
import { readFileSync, writeFileSync } from "node:fs";
import { fieldsOf, formsOf, type Slot } from "../src/language/forms.ts";
import { VERBS } from "../src/language/verbs.ts";

const PAGE = new URL("../docs/language.md", import.meta.url);
const SECTION = /(?<=<!-- verbs -->\r?\n).*(?=<!-- \/verbs -->)/s;

/** The kinds of argument that are not shown by their field's name. */
const SHOWN: Record<string, string> = {
  target: "T",
  condition: "COND",
  fields: "T VALUE [T VALUE…]",
  files: "FILE…",
  string: '"TEXT"',
  time: "TIME",
  limit: "TIME",
  span: "TIME",
  hold: "d:|u:",
  press: "c|d|u[:l|r|m]",
  point: "POINT",
  region: "X Y W H",
  block: "{ … }",
};

function showValue({ field, spec }: NonNullable<Slot["value"]>): string {
  if (/^(text|name|identifier|key)$/.test(spec)) return field.toUpperCase();
  return SHOWN[spec] ?? spec.replace(/=\w+/g, "").replace("~", "[~]");
}

function showSlot({ keyword, value, optional }: Slot): string {
  const words = [keyword, value && showValue(value)].filter(Boolean).join(" ");
  return optional ? `[${words}]` : words;
}

function showForm(name: string, form: Slot[]): string {
  const fields = form.flatMap(fieldsOf).join(", ");
  return `  - \`${[name, ...form.map(showSlot)].join(" ")}\`${fields && ` → ${fields}`}\n`;
}

const entries = Object.entries(VERBS).map(([name, verb]) => {
  const forms = formsOf(verb).map((form) => showForm(name, form));
  return `- **\`${name}\`**${verb.help && `: ${verb.help}`}\n${forms.join("")}`;
});

const page = readFileSync(PAGE, "utf8").replaceAll("\r\n", "\n");
if (!SECTION.test(page)) throw new Error("docs/language.md has lost its <!-- verbs --> markers");
const current = page.replace(SECTION, () => `\n${entries.join("")}\n`);
if (!process.argv.includes("--check")) writeFileSync(PAGE, current);
else if (current !== page) throw new Error("docs/language.md is out of date. Run: npx tsx scripts/verb-reference.ts");
