/**
 * Text in a command is a template: `$name` in it stands for a variable. Backslashes are special only in front of
 * `$name`: each pair is one backslash, and one left over makes the `$name` plain text.
 */
const TEMPLATE_PART = /(?<!\\)(\\*)\$([A-Za-z_]\w*)/g;

export const VARIABLE: RegExp = /^\$[A-Za-z_]\w*$/;
export const NAME: RegExp = /^[A-Za-z_][\w-]*$/;

/** Replaces each `$name` for which `lookUp` has a value. What it puts in is never read again. */
export function fillTemplate(template: string, lookUp: (name: string) => string | undefined): string {
  return template.replace(TEMPLATE_PART, (_all, slashes: string, name: string) => {
    return slashes.slice(0, slashes.length >> 1) + ((slashes.length % 2 ? undefined : lookUp(name)) ?? `$${name}`);
  });
}

/** The template that stands for exactly this text, whatever variables are set. */
export function literal(text: string): string {
  return text.replace(TEMPLATE_PART, "$1$1\\$$$2");
}

const ESCAPES: Record<string, string> = { n: "\n", t: "\t" };

/** The template for what stands between double quotes. Escapes in front of `$name` mean the same in both. */
export function unquote(body: string): string {
  return body.replace(/(?<!\\)\\+\$[A-Za-z_]|\\([nt"\\$])/g, (all, char?: string) =>
    char ? (ESCAPES[char] ?? char) : all,
  );
}

/** A template as a string token. */
export function quote(template: string): string {
  const body = template.replace(/(?<!\\)\\+\$[A-Za-z_]|[\n\t"\\]/g, (all) =>
    all.length > 1 ? all : JSON.stringify(all).slice(1, -1),
  );
  // Without the `$`, a body such as C:\n would be read as a Windows path.
  return `${/^[a-z]:\\(?!\\)/i.test(body) ? "$" : ""}"${body}"`;
}

/** Text without the characters that JSON leaves as they are, yet which steer a terminal or turn a line round. */
export function inert(text: string): string {
  return text.replace(/[\x7f-\x9f\u202d\u202e]/g, "\ufffd");
}

/** Untrusted text as one quoted line of at most `max` characters, which cannot pose as anything but data. */
export function show(text: string, max: number = 80): string {
  return inert(
    JSON.stringify(text.length > max ? `${text.slice(0, max)}…` : text).replace(/[\u0085\u2028\u2029]/g, "\\n"),
  );
}

/** A value as it reads inside text. */
export function asText(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}
