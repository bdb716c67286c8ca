import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { marked } from "marked";
import { extractActionBlocks } from "../../src/language/reply-reader.ts";
import { ROOT } from "../playwright/project.ts";

/** Where the manual says that the reader's app is. */
export const APP = "http://localhost:3000";

const markdownIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `${folder}/${name}`);

export const PAGES = ["README.md", ...markdownIn("docs"), ...markdownIn("skills")].map((page) => {
  const source = readFileSync(join(ROOT, page), "utf8");
  const tokens = [];
  marked.walkTokens(marked.lexer(source), (token) => void tokens.push(token));
  return { page, source, tokens };
});

const SAMPLES = PAGES.flatMap(({ page, source, tokens }) =>
  tokens
    .filter(({ type }) => type === "code")
    .flatMap(({ lang, text, raw }) => {
      const where = `${page}:${source.slice(0, Math.max(0, source.indexOf(raw))).split("\n").length}`;
      const replies =
        lang === "text" ? extractActionBlocks(text).map((block) => ({ lang: "action", text: block })) : [];
      return [{ lang, text }, ...replies].map((sample) => ({ ...sample, page, where }));
    }),
);

/** The code blocks in these languages, each with `where` it is. */
export const samplesIn = (...languages) => SAMPLES.filter(({ lang }) => languages.includes(lang));

/** A shell sample's calls of `clx`. One is `alone` if its line has no pipe, redirection or variable. */
function commandsOf(text) {
  return text
    .replaceAll("\\\n", " ")
    .split("\n")
    .flatMap((line) => {
      const words = line.match(/#.*|[|&;<>]+|(?:'[^']*'|"(?:\\.|[^"\\])*"|[^\s'"|&;<>])+/g) ?? [];
      const code = words.filter((word) => !word.startsWith("#"));
      const start = code.findIndex(
        (word, at) => word === "clx" && /^(|npx|--no-install|[|&;]+)$/.test(code[at - 1] ?? ""),
      );
      if (start < 0) return [];
      const rest = code.slice(start + 1);
      const end = rest.findIndex((word) => /^[|&;<>]/.test(word));
      const own = end < 0 ? rest : rest.slice(0, end);
      const alone = end < 0 && start <= 1 && !own.some((word) => /^[^']*\$/.test(word));
      return [{ args: own.map((word) => word.replace(/'([^']*)'|"((?:\\.|[^"\\])*)"/g, "$1$2")), alone }];
    });
}

export const CODE = samplesIn("ts", "tsx", "js", "jsx");
export const SHELL = samplesIn("sh", "bash").map((sample) => ({ ...sample, commands: commandsOf(sample.text) }));
