import { Arguments } from "./arguments.ts";
import type { Command, Fields } from "./commands.ts";
import type { Fault, Position } from "./errors.ts";
import { END, readArguments } from "./forms.ts";
import type { Token } from "./lexer.ts";
import { nearest } from "./nearest.ts";
import { NAME, show, VARIABLE } from "./strings.ts";
import { builtInVerb, CUSTOM_VERB, VERBS, type VerbEntry } from "./verbs.ts";

/** `essential` marks a wait or an `expect`, which later statements rely on. */
export type Reading = { command: Command } | { fault: Fault; essential: boolean };

/** What models and people reach for, and what we call it. */
const MISTAKES: [RegExp, string][] = [
  [/^(type|input|write|enter|check|uncheck|clear)$/, "fill"],
  [/^(press|key|keys|hotkey)$/, "k"],
  [/^(go|goto|open|visit)$/, "navigate"],
  [/^(sleep|pause|delay)$/, "w"],
  [/^(assert|verify)$/, "expect"],
  [/^(tap|dblclick|doubleclick)$/, "click"],
  [/^(move|mouse)$/, "m"],
  [/^(repeat|loop|for)$/, "r"],
  [/^(screenshot|snapshot)$/, "look"],
  [/^else$/, "if"],
];
const ESSENTIAL = /^(w|wf|wait|wait_for|expect)$/;

function failed({ line, column }: Position, cause: string, fix: string, verb: string = ""): Reading {
  return { fault: { line, column, cause, fix }, essential: ESSENTIAL.test(verb) };
}

function unknownVerb(token: Token, custom: string[]): Reading {
  const word = token.text.toLowerCase();
  const meant =
    MISTAKES.find(([pattern]) => pattern.test(word))?.[1] ?? nearest(word, [...Object.keys(VERBS), ...custom])[0];
  const shape = { $: "$name = VALUE", "@": "@name: STATEMENT" }[word[0] as string];
  const fix = shape
    ? `Write: ${shape}, with a name such as my_1`
    : meant
      ? `Did you mean: ${builtInVerb(meant)?.usage ?? meant}`
      : "Start with a verb, or with # for a comment";
  return failed(token, `unknown verb ${show(token.text, 40)}`, fix, meant);
}

function badArguments(name: string, verb: VerbEntry, args: Arguments, end: Position): Reading {
  const token = args.tokens[args.furthest];
  const found = token ? show(token.text, 40) : args.body ? "{" : "nothing";
  const numeric = /^[-+.\d]/.test(token?.text ?? "");
  // Where the statement could have ended, all the options that it might have had would only bury the cause.
  const spare = args.expected.has(END);
  const expected = [...args.expected].filter((what) => !spare || what.includes(numeric ? "number" : "check"));
  const meant = token?.kind === "word" && nearest(token.text, args.choices)[0];
  const unquoted = token
    ? spare && !numeric && /target|text|string/.test(`${verb.forms}`)
    : /after|for/.test(`${expected}`);
  const hint = meant
    ? `Did you mean ${meant}? `
    : unquoted
      ? "Quote text that has spaces. "
      : /^w(ait)?$/.test(name) && token && !numeric && !spare
        ? "To wait for the screen, use wf. "
        : "";
  const listed = expected.join(", ").replace(/, (?=[^,]*$)/, " or ");
  const cause = listed ? `expected ${listed}, found ${found}` : `unexpected ${found}`;
  return failed(token ?? end, `${name}: ${cause}`, `${hint}Write: ${verb.usage}`, name);
}

/** Takes `@channel:`, `try` and `$name =` from the front, and `>> FILE` from the back. */
function takeModifiers(args: Arguments): Fields {
  const modifiers: Fields = {};
  for (;;) {
    const word = args.word();
    if (!modifiers.channel && /^@.+:$/.test(word) && NAME.test(word.slice(1, -1))) {
      modifiers.channel = args.take().slice(1, -1);
    } else if (!modifiers.try && args.accept("try")) modifiers.try = true;
    else if (!modifiers.as && VARIABLE.test(word) && args.word(1) === "=") {
      modifiers.as = args.take().slice(1);
      args.take();
    } else break;
  }
  const hasFile = args.word(args.left - 1) || args.isString(args.left - 1);
  if (args.left > 2 && hasFile && args.word(args.left - 2) === ">>") modifiers.out = args.tokens.splice(-2)[1]?.text;
  return modifiers;
}

/** Makes one command of its tokens and its block. `end` is where it stopped. */
export function readCommand(tokens: Token[], body: Command[] | undefined, end: Position, custom: string[]): Reading {
  const head = new Arguments(tokens, body);
  const modifiers = takeModifiers(head);
  const first = tokens[head.index];
  const name = head.word();
  const make = (fields: Fields): Reading => ({ command: { ...fields, ...modifiers } as unknown as Command });

  for (const token of tokens) {
    if (token.kind === "open") {
      return failed(
        token,
        "this string has no closing quote",
        "Close it on the same line; write a line break as \\n",
        name,
      );
    }
    if (token.kind === "glued")
      return failed(token, "text follows a closing quote", 'Write a quote inside a string as \\"', name);
    if (token.kind === "word" && token.text === ">>" && tokens.at(-1)?.kind !== "open")
      return failed(token, ">> takes one file name", "Write: read T >> FILE", name);
  }
  if (body && modifiers.out !== undefined)
    return failed(end, "a block has no result for >> to save", "Put >> FILE after a statement inside it", name);
  if (!first) return body ? make({ type: "block", body }) : failed(end, "a command is missing here", "Add one");

  const verb = builtInVerb(name) ?? (custom.includes(name) ? CUSTOM_VERB : undefined);
  if (verb) {
    const args = new Arguments(tokens.slice(head.index + 1), body);
    const fields = readArguments(verb, args);
    return fields ? make({ type: name, ...fields }) : badArguments(name, verb, args, end);
  }
  if (head.left === 1 && !body && modifiers.as) {
    const variable = modifiers.as;
    delete modifiers.as;
    return make({ type: "set", name: variable, value: first.text });
  }
  if (name.startsWith(":") && !head.index) {
    const alone = tokens.length === 1 && !body && !modifiers.out && NAME.test(name.slice(1));
    return alone
      ? make({ type: "label", name: name.slice(1) })
      : failed(first, "a label is one name on its own", "Write: :loop");
  }
  return unknownVerb(first, custom);
}
