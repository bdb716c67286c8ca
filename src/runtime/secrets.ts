import type { Found } from "../elements/queries.ts";
import type { Command } from "../language/commands.ts";
import { printCommand } from "../language/printer.ts";
import { literal, VARIABLE } from "../language/strings.ts";
import { printTarget } from "../language/targets.ts";
import { CommandError, SetupError } from "./errors.ts";
import { type PolicyOptions, toOrigin } from "./policy.ts";
import { isPicture } from "./surface.ts";

export const MASK = "•••";
const MAX_PASSWORDS = 100;
const LIKE_A_PASSWORD = /pas+w|passphrase|passcode|pwd/i;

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

  /** Text was typed into a password field. A plain word is masked only in statements: elsewhere it is just a word. */
  notePassword(text: string): void {
    if (!text || this.#passwords.has(text) || this.#masks.has(text)) return;
    if (this.#passwords.size >= MAX_PASSWORDS) this.#passwords.delete([...this.#passwords][0] as string);
    this.#passwords.add(text).add(literal(text));
    if (text.length >= 6 && /[^a-z]/i.test(text) && this.#masks.size < MAX_PASSWORDS * 8) this.#addMask(text, MASK);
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

  /** A statement as it may be shown. */
  redact(command: Command, source: string): { command: Command; source: string } {
    if (!this.#passwords.size) return { command: this.mask(command), source: this.mask(source) };
    let hidden = false;
    const json = JSON.stringify(command, (key, value) => {
      if ((key !== "value" && key !== "text") || !this.#passwords.has(value)) return value;
      hidden = true;
      return MASK;
    });
    const shown: Command = hidden ? JSON.parse(json) : command;
    return { command: this.mask(shown), source: this.mask(hidden ? printCommand(shown) : source) };
  }

  /** A field that was never found cannot say whether it takes a password, so its name decides. */
  guessPasswords(command: Command): void {
    const fields = command.type !== "fill" ? [] : "fields" in command ? command.fields : [command];
    for (const { target, value } of fields) {
      if (LIKE_A_PASSWORD.test(printTarget(target)) && !VARIABLE.test(value)) this.notePassword(value);
    }
  }

  /** The text of a statement that did not run. */
  redactUnrun(command: Command, source: string): string {
    this.guessPasswords(command);
    return this.redact(command, source).source;
  }

  #addMask(value: string, mask: string): void {
    for (const spelling of spellings(value)) this.#masks.set(spelling, mask);
    const longestFirst = [...this.#masks.keys()].sort((a, b) => b.length - a.length);
    this.#pattern = new RegExp(longestFirst.map((text) => text.replace(/[^\w]/g, "\\$&")).join("|"), "g");
  }
}
