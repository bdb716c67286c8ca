import type { Found } from "../elements/queries.ts";
import type { Command, Fields } from "../language/commands.ts";
import { printCommand } from "../language/printer.ts";
import { literal, show, VARIABLE } from "../language/strings.ts";
import { CommandError, SetupError } from "./errors.ts";
import { type PolicyOptions, toOrigin } from "./policy.ts";
import { isPicture } from "./surface.ts";

export const MASK = "•••";
const MAX_PASSWORDS = 100;
const LIKE_A_PASSWORD = /pas+w|passphrase|passcode|pwd|\bp(ass|w)\b/i;
const AFTER_PASSWORD = new RegExp(`((?:${LIKE_A_PASSWORD.source})\\S{0,40}[ \\t]).+`, "gi");
const FILLED_PASSWORD = new RegExp(
  `(\\bfill [^\\n]{0,500}?(?<!\\$)(?:${LIKE_A_PASSWORD.source})\\S{0,40}[ \\t]+)(?!"?\\$)(?:"[^"\\n]*"?|\\S+)`,
  "gi",
);

/** The forms in which a value turns up: as it is, in a URL, in a form's body, in JSON and in a listing. */
function spellings(value: string): string[] {
  const form = new URLSearchParams({ v: value }).toString().slice(2);
  const whole = decodeURIComponent(form.replaceAll("+", " "));
  const encoded = [form, encodeURIComponent(whole), encodeURI(whole)];
  const lower = encoded.map((text) => text.replace(/%../g, (code) => code.toLowerCase()));
  return [value, ...encoded, ...lower, JSON.stringify(value).slice(1, -1), value.replace(/\s+/g, " ").trim()].filter(
    Boolean,
  );
}

/** A field that was never found cannot say whether it takes a password, so its name decides, as a variable's does. */
function namesPassword({ target, name, op = "to_have_value", value }: Fields): boolean {
  return op === "to_have_value" && !VARIABLE.test(`${value}`) && LIKE_A_PASSWORD.test(JSON.stringify([target, name]));
}

/** Keeps secrets and typed passwords out of everything that the runtime gives out. */
export class Secrets {
  readonly #secrets = new Map<string, { value: string; origin?: string }>();
  readonly #masks = new Map<string, string>();
  /** Text that was written into statements and typed into password fields. */
  readonly #passwords = new Set<string>();
  #pattern: RegExp | undefined;

  constructor(secrets: PolicyOptions["secrets"] = {}, home?: string) {
    for (const [name, given] of Object.entries(secrets)) {
      const { value, origin = home } = typeof given === "string" ? { value: given } : given;
      if (!value) throw new SetupError(`The secret ${name} is empty. Give it a value`);
      this.#secrets.set(name, { value, origin });
      this.#addMask(value, `$${name}`);
    }
  }

  get names(): string[] {
    return [...this.#secrets.keys()];
  }

  /** Whether `mask` has anything to hide. */
  get any(): boolean {
    return !!this.#pattern;
  }

  valueFor(name: string): string | undefined {
    return this.#secrets.get(name)?.value;
  }

  /** Throws unless each of these secrets may be typed into this element. */
  checkField(names: string[], field: Found): void {
    for (const name of names) {
      const bound = this.#secrets.get(name)?.origin;
      const web = /^https?:/.test(field.origin);
      if (!field.facts.secret) throw new CommandError("refused", `$${name} may be typed only into a password field`);
      if (!bound || field.origin.toLowerCase() !== (web ? toOrigin(bound) : bound.toLowerCase())) {
        throw new CommandError(
          "refused",
          `$${name} is for ${bound ?? "no origin yet"}, and this field is on ${field.origin}`,
        );
      }
    }
  }

  /** Text was typed into a password field. A short word is masked only in statements: elsewhere it is just a word. */
  notePassword(text: string): void {
    if (!text || this.#passwords.has(text) || this.#masks.has(text)) return;
    if (this.#passwords.size >= MAX_PASSWORDS) this.#passwords.delete([...this.#passwords][0] as string);
    this.#passwords.add(text).add(literal(text));
    if (text.length >= (/[^a-z]/i.test(text) ? 6 : 10) && this.#masks.size < MAX_PASSWORDS * 8)
      this.#addMask(text, MASK);
  }

  /** A message without the passwords that it quotes, however short they are. */
  maskQuoted(message: string): string {
    return [...this.#passwords].reduce((text, password) => text.replaceAll(show(password), MASK), message);
  }

  /** A copy of any value with the secrets in its text replaced. */
  mask<T>(value: T): T {
    if (!this.#pattern || !value || isPicture(value)) return value;
    if (typeof value === "string")
      return value.replace(this.#pattern, (found) => this.#masks.get(found) as string) as T;
    if (Array.isArray(value)) return value.map((item) => this.mask(item)) as T;
    if (Object.getPrototypeOf(value) !== Object.prototype) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [this.mask(key), this.mask(item)])) as T;
  }

  /** A statement as it may be shown. With `guess`, a value that goes by a password's name is hidden too. */
  redact(command: Command, source: string, guess: boolean = true): { command: Command; source: string } {
    const passwords = this.#passwords;
    const guessing = guess && LIKE_A_PASSWORD.test(source);
    let hidden = false;
    function hide(this: Fields, key: string, value: string): unknown {
      if (!/^(value|text)$/.test(key) || !(passwords.has(value) || (guessing && namesPassword(this)))) return value;
      hidden = true;
      return MASK;
    }
    const json = passwords.size || guessing ? JSON.stringify(command, hide) : "";
    const shown: Command = hidden ? JSON.parse(json) : command;
    return { command: this.mask(shown), source: this.mask(hidden ? printCommand(shown) : source) };
  }

  /** Text that is no command, and the error that quotes it, without what follows a password's name. */
  redactUnparsed(text: string, error: string): { source: string; error: string } {
    const source = text.replace(AFTER_PASSWORD, `$1${MASK}`);
    const said = source === text ? error : error.replace(/(?<=(found|for|unexpected) )"(\\.|[^"\\])*"/g, MASK);
    return { source: this.mask(this.maskQuoted(source)), error: this.mask(said) };
  }

  /** Any text without the passwords that have been typed, or the value that a `fill` gives after a password's name. */
  redactText(text: string): string {
    const typed = [...this.#passwords].map((password) => password.replace(/[^\w]/g, "\\$&"));
    const known = typed.length ? text.replace(new RegExp(`(?<!\\w)(${typed.join("|")})(?!\\w)`, "g"), MASK) : text;
    return this.mask(known).replace(FILLED_PASSWORD, `$1${MASK}`);
  }

  #addMask(value: string, mask: string): void {
    for (const spelling of spellings(value)) this.#masks.set(spelling, mask);
    const longestFirst = [...this.#masks.keys()].sort((a, b) => b.length - a.length);
    this.#pattern = new RegExp(longestFirst.map((text) => text.replace(/[^\w]/g, "\\$&")).join("|"), "g");
  }
}
