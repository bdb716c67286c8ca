import { type Command, type Fields, nestedCommands, type Target } from "../language/commands.ts";

/** Checks say whether a task worked. They are never repaired, and a script may end with one. */
export const CHECKS: RegExp = /^(expect|wf|wait_for)$/;

/** A command's own targets, in the order of its fields. */
export function targetsOf(command: Command): Target[] {
  if (command.type === "fill" && "fields" in command) return command.fields.map(({ target }) => target);
  const { target, to } = command as { target?: Target; to?: Target };
  return [target, to].filter((each) => each !== undefined);
}

/** The words in a target that could be refs: those with no role in front of them. */
export function bareNames(target: Target): string[] {
  if (typeof target === "string") return [target];
  const { role, name, in: scope } = target;
  return [...(name && !role ? [name] : []), ...(scope === undefined ? [] : bareNames(scope))];
}

/** A command and all the commands inside it. */
export function everyCommand(command: Command): Command[] {
  return [command, ...nestedCommands(command).flatMap(everyCommand)];
}

/** A copy in which `change` has seen each field of the command, and of the commands inside it. */
export function mapFields(command: Command, change: (key: string, value: unknown, holder: Fields) => unknown): Command {
  return JSON.parse(
    JSON.stringify(command, function (this: Fields, key: string, value: unknown): unknown {
      return change(key, value, this);
    }),
  );
}
