import { formatFault } from "../../elements/values.ts";
import type { Field, Resolved } from "../../language/commands.ts";
import { printTarget } from "../../language/targets.ts";
import type { Context } from "../context.ts";
import { asCommandError, CommandError } from "../errors.ts";
import { actOn, clear, ONCE, selectorOf } from "../targeting.ts";

/**
 * Fails on a fault that is already plain: a name that is ambiguous, a stale ref, a value in the wrong format, a secret
 * for the wrong field. A field that is missing or disabled is none, since an earlier one may bring it.
 */
async function checkFields(fields: Field<number>[], context: Context): Promise<void> {
  const { surface, secrets } = context.world;
  await surface.settle("requests", context.signal);
  const selectors = fields.map(({ target }) => selectorOf(target, context));
  const found = await Promise.all(
    selectors.map((selector) => surface.find(selector, "fill", ONCE, { explain: false, glance: true })),
  );
  fields.forEach(({ target, value }, index) => {
    const field = found[index] as (typeof found)[number];
    if ("problem" in field) {
      if (field.code === "ambiguous" || field.code === "stale")
        throw new CommandError(field.code, `${field.problem}; nothing was filled`);
      return;
    }
    if (field.facts.secret) secrets.notePassword(value);
    secrets.checkField(context.secretsIn(value), field);
    const fault = formatFault(field.role, field.facts, value);
    if (fault) throw new CommandError("failed", `${printTarget(target)} ${fault}; nothing was filled`);
  });
}

export async function fill(command: Resolved<"fill" | "select">, context: Context): Promise<void> {
  const { secrets } = context.world;
  const fields = "fields" in command ? command.fields : [command];
  let filled = 0;
  try {
    if (fields.length > 1) await checkFields(fields, context);
    for (const { target, value } of fields) {
      const cleared = await clear(context, selectorOf(target, context), "fill", command.timeout, { acting: true });
      const { role, facts } = cleared.found;
      if (facts.secret) secrets.notePassword(value);
      secrets.checkField(context.secretsIn(value), cleared.found);
      const fault = formatFault(role, facts, value);
      if (fault) throw new CommandError("failed", `${printTarget(target)} ${fault}`);
      await actOn(context, cleared, { kind: "fill", value, choose: command.type === "select" });
      filled++;
    }
  } catch (thrown) {
    const { code, message } = asCommandError(thrown);
    const before = filled > 1 ? ` (the ${filled} fields before it were filled)` : " (the field before it was filled)";
    throw new CommandError(code, secrets.maskQuoted(message) + (filled ? before : ""));
  }
}
