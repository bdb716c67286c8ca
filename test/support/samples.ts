import { readFileSync } from "node:fs";

/** The text of each fenced block of a page in docs/ whose language matches. */
export function samplesOf(page: string, language: string): string[] {
  const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), "utf8").replaceAll("\r", "");
  return [...text.matchAll(new RegExp(`^\`\`\`(?:${language})\\n(.*?)^\`\`\`$`, "gms"))].map(([, sample]) => sample);
}

/** The samples that are whole files, by the path in their first line. */
export function filesOf(page: string): Record<string, string> {
  return Object.fromEntries(samplesOf(page, "tsx?").map((text) => [/^\/\/ (\S+)/.exec(text)?.[1], text]));
}
