/** The samples that need nothing but the reader's app and a model that stand-in.ts can play. */
import { APP, CODE, SHELL } from "./samples.ts";

const stoodIn = (model) => /^(openai|anthropic):/.test(model);
const NEED_NOTHING_MORE =
  /^(-[qce]+|--(url|model|var|secret|save|trace|json|changes|quiet|keep-going|session|viewport))$/;
const canRun = ({ args: [name, ...args], alone }, _index, all) => {
  const value = (flag) => (args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined);
  const inSession = all[0].args[0] === "open" && all[0].args.includes(APP);
  return (
    alone &&
    /^(run|agent|open|close)$/.test(name) &&
    args.every((arg) => (arg.startsWith("-") ? NEED_NOTHING_MORE.test(arg) : !/\/.*\.script$/.test(arg))) &&
    stoodIn(value("--model") ?? "openai:") &&
    (value("--url") === undefined ? inSession : value("--url") === APP)
  );
};
export const RUNNABLE_SHELL = SHELL.map((sample) => ({ ...sample, commands: sample.commands.filter(canRun) })).filter(
  ({ commands }) => commands.length,
);

export const PROGRAMS = CODE.filter(({ text }) => {
  const entries = [...text.matchAll(/from "([^"]+)"/g)].map(([, entry]) => entry);
  const addresses = text.match(/\b(https?|wss?):\/\/[^\s"'`/]+/g) ?? [];
  return (
    /await (openBrowser|drivePage)\(/.test(text) &&
    entries.length > 0 &&
    entries.every((entry) =>
      /^(clx-agent(\/(agent|browser|mcp|playwright))?|ai|@ai-sdk\/(openai|anthropic)|@playwright\/test)$/.test(entry),
    ) &&
    addresses.length > 0 &&
    addresses.every((address) => address === APP) &&
    [...text.matchAll(/model: "([^"]*)"/g)].every(([, model]) => stoodIn(model)) &&
    text.includes(".close()")
  );
});
