import type { Found } from "../elements/queries.ts";
import { type Command, type Fields, nestedCommands } from "../language/commands.ts";
import { parseChord } from "../language/keys.ts";
import { printCommand } from "../language/printer.ts";
import { literal, show, VARIABLE } from "../language/strings.ts";
import { CommandError, SetupError } from "./errors.ts";
import { type PolicyOptions, toOrigin } from "./policy.ts";
import { escapeRegExp, spellings } from "./spellings.ts";
import { isPicture } from "./surface.ts";

export const MASK = "•••";
const MAX_PASSWORDS = 100;
const MAX_TYPED = 200;
const LIKE_A_PASSWORD = /pas+w|passphrase|passcode|pwd|\bp(ass|w)\b/i;
const AFTER_PASSWORD = new RegExp(`((?:${LIKE_A_PASSWORD.source})\\S{0,40}[ \\t]).+`, "gi");
const FILLED_PASSWORD = new RegExp(
  `(\\bfill [^\\n]{0,500}?(?<!\\$)(?:${LIKE_A_PASSWORD.source})\\S{0,40}[ \\t]+)(?!"?\\$)(?:"[^"\\n]*"?|\\S+)`,
  "gi",
);

/** A statement that types one character. */
const KEY_STATEMENT = /(?<=(?:^|[\s;{:])k )(?:[du]:)?(?:s-|shift[-+])?(?:\S|space|plus|minus|d?quote)(?=[\s;}]|$)/gimu;

/** A field that was never found cannot say whether it takes a password, so its name decides, as a variable's does. */
function namesPassword({ target, name, op = "to_have_value", value }: Fields): boolean {
  return op === "to_have_value" && !VARIABLE.test(`${value}`) && LIKE_A_PASSWORD.test(JSON.stringify([target, name]));
}

/** Whether a statement types text or a character, which is known to be of a password only once it has landed. */
export function typesCharacters(command: Command): boolean {
  if (command.type !== "k") return false;
  const { modifiers = [], key = "" } = parseChord(command.key ?? "") ?? {};
  return modifiers.every((each) => each === "shift") && /^(.?|space)$/u.test(key);
}

/** A short value, such as a PIN, may be part of a path by chance. */
function holds(text: string | undefined, value: string): boolean {
  return text === value || (value.length > 5 && !!text?.includes(value));
}

/** Keeps secrets and typed passwords out of everything that the runtime gives out. */
export class Secrets {
  readonly #secrets = new Map<string, { value: string; origin?: string }>();
  /** What stands in for each value that is masked wherever it turns up. */
  readonly #masks = new Map<string, string>();
  /** Text that was written into statements and typed into password fields. */
  readonly #passwords = new Set<string>();
  /** The `k` statements that typed into a password field, or look as if they were to. */
  readonly #typing = new WeakSet<Command>();
  /** What they have typed since other input last came between, once there has been any. */
  #typed: string | undefined;
  #replace: ((text: string) => string) | undefined;

  constructor(secrets: PolicyOptions["secrets"] = {}, home?: string) {
    for (const [name, given] of Object.entries(secrets)) {
      const { value, origin = home } = typeof given === "string" ? { value: given } : given;
      if (!value) throw new SetupError(`The secret ${name} is empty. Give it a value`);
      this.#secrets.set(name, { value, origin });
      this.#masks.set(value, `$${name}`);
    }
  }

  get names(): string[] {
    return [...this.#secrets.keys()];
  }

  /** Whether there is anything for `mask` to find. */
  get any(): boolean {
    return this.#masks.size > 0;
  }

  /** Whether the last that was typed went into a password field. */
  get typing(): boolean {
    return !!this.#typed;
  }

  /** An environment for another program. Secrets come from ours, and it could print one in a form that is not masked. */
  withheldFrom(env: Record<string, string | undefined>): Record<string, string | undefined> {
    const values = [...this.#secrets.values()].map(({ value }) => value);
    return Object.fromEntries(Object.entries(env).filter(([, text]) => !values.some((value) => holds(text, value))));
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
    this.#addMask(text);
  }

  /** A `k` statement typed this into a password field, or with no `text` was meant to. A password may come in pieces. */
  noteTyping(statement: Command, text: string = ""): void {
    const before = this.#typed ?? "";
    if (!("text" in statement && VARIABLE.test(`${statement.text}`))) this.#typing.add(statement);
    this.#typed = (before + text).slice(0, MAX_TYPED);
    if (!this.#passwords.has(before) && this.#masks.get(before) === MASK) this.#masks.delete(before);
    this.#addMask(this.#typed);
  }

  /** Other input has come, so the next piece begins another password. */
  endTyping(): void {
    this.#typed &&= "";
  }

  /** A statement is shown that did not run. A `k` that follows a target named like a password was meant for that field. */
  redactSkipped(command: Command, source: string, aimedAt: { target?: unknown }): string {
    const visit = (each: Command): void => {
      if ("target" in each) aimedAt.target = each.target;
      const aimed = LIKE_A_PASSWORD.test(JSON.stringify(aimedAt.target) ?? "");
      if (aimed && typesCharacters(each)) this.noteTyping(each);
      nestedCommands(each).forEach(visit);
    };
    visit(command);
    return this.redact(command, source).source;
  }

  /** A message without the passwords that it quotes, however short they are. */
  maskQuoted(message: string): string {
    return [...this.#passwords].reduce((text, password) => text.replaceAll(show(password), MASK), message);
  }

  /** A copy of any value with the secrets in its text replaced. */
  mask<T>(value: T): T {
    if (!this.any || !value) return value;
    if (typeof value === "string") {
      this.#replace ??= this.#replacer();
      return this.#replace(value) as T;
    }
    if (typeof value !== "object" || isPicture(value)) return value;
    if (Array.isArray(value)) return value.map((item) => this.mask(item)) as T;
    if (Object.getPrototypeOf(value) !== Object.prototype) return this.#maskInstance(value);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [this.mask(key), this.mask(item)])) as T;
  }

  /** A statement as it may be shown. With `guess`, a value that goes by a password's name is hidden too. */
  redact(command: Command, source: string, guess: boolean = true): { command: Command; source: string } {
    const passwords = this.#passwords;
    const guessing = guess && LIKE_A_PASSWORD.test(source);
    const typing = this.#typing;
    let hidden = false;
    function hide(this: Fields, key: string, value: string): unknown {
      if (typing.has(value as unknown as Command)) {
        hidden = true;
        return { ...(value as unknown as Fields), key: undefined, action: undefined, text: MASK };
      }
      if (!/^(value|text)$/.test(key) || !(passwords.has(value) || (guessing && namesPassword(this)))) return value;
      hidden = true;
      return MASK;
    }
    const json = passwords.size || guessing || this.#typed !== undefined ? JSON.stringify(command, hide) : "";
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
    const typed = [...this.#passwords].map((password) => escapeRegExp(password));
    const known = typed.length ? text.replace(new RegExp(`(?<!\\w)(${typed.join("|")})(?!\\w)`, "g"), MASK) : text;
    const keyless = this.#typed === undefined ? known : known.replace(KEY_STATEMENT, MASK);
    return this.mask(keyless).replace(FILLED_PASSWORD, `$1${MASK}`);
  }

  #addMask(password: string): void {
    const telling = password.length >= (/[^a-z]/i.test(password) ? 6 : 10);
    if (telling && !this.#masks.has(password)) this.#masks.set(password, MASK);
    // The secrets come first, and stay.
    if (this.#masks.size > this.#secrets.size + MAX_PASSWORDS)
      this.#masks.delete([...this.#masks.keys()][this.#secrets.size] as string);
    this.#replace = undefined;
  }

  #replacer(): (text: string) => string {
    const masks = [...this.#masks].sort(([a], [b]) => b.length - a.length);
    const pattern = new RegExp(masks.map(([value]) => `(${spellings(value)})`).join("|"), "g");
    return (text): string =>
      text.replace(pattern, (_all, ...groups) => masks[groups.findIndex(Boolean)]?.[1] as string);
  }

  /** What a handler gives stays what it is, unless its JSON, which is all that a producer gets, holds a secret. */
  #maskInstance<T>(value: T): T {
    try {
      const json = JSON.stringify(value);
      return this.mask(json) === json ? value : this.mask(JSON.parse(json));
    } catch {
      return value;
    }
  }
}
