import type { Found, Selector } from "../../elements/queries.ts";
import { formatFault } from "../../elements/values.ts";
import type { Field, Resolved } from "../../language/commands.ts";
import { printTarget } from "../../language/targets.ts";
import type { Context } from "../context.ts";
import { asCommandError, CommandError, orThrow } from "../errors.ts";
import { actOn, clear, ONCE, selectorOf } from "../targeting.ts";

/** Throws if a field must not, or by its kind cannot, take a value. */
function checkValue({ target, value }: Field<number>, field: Found, context: Context): void {
  const { secrets } = context.world;
  if (field.facts.secret) secrets.notePassword(value);
  secrets.checkField(context.secretsIn(value), field);
  const fault = formatFault(field.role, field.facts, value);
  if (fault) throw new CommandError("failed", `${printTarget(target)} ${fault}`);
}

/**
 * Fails on a fault that is already plain: a name that is ambiguous, a stale ref, a value in the wrong format, a secret
 * for the wrong field. A field that is missing or disabled is none, since an earlier one may bring it. Gives the first
 * field, if it is ready.
 */
async function checkFields(
  fields: Field<number>[],
  selectors: Selector[],
  context: Context,
): Promise<Found | undefined> {
  const { surface, durable } = context.world;
  await surface.settle("requests", context.signal);
  const found = await Promise.all(
    selectors.map((selector, index) =>
      surface.find(selector, "fill", ONCE, {
        explain: false,
        ...(index ? { glance: true } : { acting: true, durable }),
      }),
    ),
  );
  found.forEach((field, index) => {
    if (!("problem" in field)) checkValue(fields[index] as Field<number>, field, context);
    else if (field.code === "ambiguous" || field.code === "stale") orThrow(field);
  });
  return found[0] && "key" in found[0] ? found[0] : undefined;
}

export async function fill(command: Resolved<"fill" | "select">, context: Context): Promise<void> {
  const { secrets, durable } = context.world;
  const fields = "fields" in command ? command.fields : [command];
  let filled = 0;
  let checked = fields.length === 1;
  try {
    const selectors = fields.map(({ target }) => selectorOf(target, context));
    let ready = checked ? undefined : await checkFields(fields, selectors, context);
    checked = true;
    for (const field of fields) {
      const [selector = {}, next] = selectors.slice(filled, filled + 2);
      const cleared = await clear(context, selector, "fill", command.timeout, { acting: true }, ready);
      checkValue(field, cleared.found, context);
      const action = {
        kind: "fill",
        value: field.value,
        choose: command.type === "select",
        next: durable ? undefined : next,
      } as const;
      ready = (await actOn(context, cleared, action)).next;
      context.world.sight.noteFilled(cleared.found, field.value);
      filled++;
    }
  } catch (thrown) {
    const { code, message } = asCommandError(thrown);
    context.filled = filled;
    const done =
      filled > 1 ? `the ${filled} fields before it were` : filled ? "the field before it was" : "nothing was";
    throw new CommandError(code, secrets.maskQuoted(message) + (checked && !filled ? "" : `; ${done} filled`));
  }
}
